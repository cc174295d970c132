"""A browser."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from longtap.api.devices.spec import SHOW, DeviceSpec, Flag
from longtap.api.lending import Workplace
from longtap.core.device import Device
from longtap.core.errors import InputError
from longtap.core.sites import site_named


def _size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"([1-9]\d{2,3})x([1-9]\d{2,3})", text)):
        raise InputError(f'--viewport takes a size such as 1280x800, not "{text}".')
    return int(size[1]), int(size[2])


class Web(DeviceSpec, frozen=True):
    """A browser. It is headless unless `show` is set."""

    url: str = ""
    show: bool = False
    profile: str | None = None
    """A name under which logins are kept between runs."""
    cdp: str | None = None
    """The debugging address of a running browser to attach to."""
    viewport: tuple[int, int] = (1280, 800)

    chosen_by = (
        Flag("--web", "URL", "Use a browser, starting at this address.", field="url"),
        Flag("--cdp", "URL", "Attach to a running browser."),
    )
    tuned_by = (
        Flag("--profile", "NAME", "Keep the browser's logins under this name."),
        Flag("--viewport", "WxH", "The browser's size. Default: 1280x800.", read=_size),
        SHOW,
    )

    def __post_init__(self) -> None:
        from longtap.api.screen_files import MOST_PIXELS

        if self.profile is not None and not re.fullmatch(r"\w[\w.-]{0,63}", self.profile):
            raise InputError(f'A profile is a name of letters, digits, "-" and "_", and "{self.profile}" is not.')
        if min(self.viewport) < 1 or self.viewport[0] * self.viewport[1] > MOST_PIXELS:
            raise InputError(f"The viewport is over the limit of {MOST_PIXELS // 10**6} million pixels, or empty.")
        if self.profile and self.cdp:
            raise InputError("A running browser has its own profile: give --profile or --cdp, not both.")

    @property
    def first_site(self) -> str:
        return site_named(self.url)

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        from longtap.api.devices.browser import browser_at
        from longtap.devices.web import WebOptions
        from longtap.journal.home import holding_device, home_folder

        options = WebOptions(
            url=self.url,
            show=self.show,
            profile=home_folder("profiles") / self.profile if self.profile else None,
            cdp=self.cdp,
            viewport=self.viewport,
            downloads=place.folder / "downloads",
        )
        shared = f"the profile {self.profile}" if self.profile else self.cdp and f"the browser at {_port_of(self.cdp)}"
        with holding_device(shared) if shared else nullcontext():
            async with browser_at(place, options) as device:
                yield device


def _port_of(address: str) -> str:
    """One name for the ways to write a debugging address."""
    return site_named(re.sub(r"^ws", "http", address)).replace("localhost", "127.0.0.1")
