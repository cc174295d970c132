"""The devices that a run can name. Each is a plain description, stored with the run, that knows how to open itself."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast
from urllib.parse import urljoin, urlsplit

from msgspec import Struct, field, json, structs

from longtap.api.lending import Lender, OwnPage, is_from_playwright
from longtap.api.screen_files import MOST_PIXELS
from longtap.core.device import Device
from longtap.core.errors import DeviceError, InputError, StorageError
from longtap.core.secrets import Secrets
from longtap.core.sites import Sites, site_named
from longtap.devices.ocr import ReadingDevice
from longtap.journal.home import holding_device, home_folder, write_private

if TYPE_CHECKING:
    from playwright.async_api import Page

    from longtap.devices.web import WebOptions
    from longtap.sandbox import PhoneState

LOGIN_FILE = "login.json"


class Workplace(Struct, frozen=True):
    """What a device may use of the run that opens it."""

    folder: Path
    secrets: Secrets
    location: str = ""
    """Where a resumed run left off."""
    sites: Sites = field(default_factory=Sites)
    """Where a browser may go, besides its start page."""


class Web(Struct, frozen=True, tag=True, omit_defaults=True):
    """A browser. It is headless unless `show` is set."""

    url: str = ""
    show: bool = False
    profile: str | None = None
    """A name under which logins are kept between runs."""
    cdp: str | None = None
    """The debugging address of a running browser to attach to."""
    viewport: tuple[int, int] = (1280, 800)

    def __post_init__(self) -> None:
        if self.profile is not None and not re.fullmatch(r"\w[\w.-]{0,63}", self.profile):
            raise InputError(f'A profile is a name of letters, digits, "-" and "_", and "{self.profile}" is not.')
        if min(self.viewport) < 1 or self.viewport[0] * self.viewport[1] > MOST_PIXELS:
            raise InputError(f"The viewport is over the limit of {MOST_PIXELS // 10**6} million pixels, or empty.")
        if self.profile and self.cdp:
            raise InputError("A running browser has its own profile: give --profile or --cdp, not both.")

    def today(self) -> date:
        return date.today()

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        from longtap.devices.web import WebOptions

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
            async with _browser(options, place) as device:
                yield device


class Sandbox(Struct, frozen=True, tag=True, omit_defaults=True):
    """The bundled practice phone. Its state is kept in the run's folder."""

    seed: int = 0
    show: bool = False
    faults: str | tuple[str, ...] = ()
    """Such as `"popups,crashes=0.1"`. docs/sandbox.md lists them."""
    start: str | None = None
    """A state file for the phone to start from, in place of the seed's state. It is not changed."""

    def __post_init__(self) -> None:
        from longtap.sandbox.faults import read_switches

        read_switches(self.faults)

    @classmethod
    def stored_state(cls, folder: str | Path) -> "PhoneState":
        """The phone as the run in `folder` left it."""
        from longtap import sandbox

        return sandbox.load_state(cls.state_file(Path(folder)))

    @staticmethod
    def relocate(location: str) -> str:
        """The phone has another port each time that it is served."""
        return urlsplit(location)._replace(scheme="", netloc="").geturl()

    @staticmethod
    def state_file(folder: Path) -> Path:
        return folder / "sandbox.json"

    def today(self) -> date:
        from longtap import sandbox

        return sandbox.Sandbox.today

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        from longtap import sandbox
        from longtap.devices.web import WebOptions

        file = self.state_file(place.folder)
        start = sandbox.load_state(Path(self.start)) if self.start and not file.exists() else self.seed
        with sandbox.Sandbox(start, file, self.faults) as phone:
            options = WebOptions(
                url=phone.url,
                show=self.show,
                viewport=sandbox.VIEWPORT,
                phone=True,
                # With a name, the home screen is the same place to a later run.
                apps=phone.apps | {"Home": phone.url},
                downloads=place.folder / "downloads",
            )
            location = urljoin(phone.url, self.relocate(place.location))
            async with _browser(options, structs.replace(place, location=location)) as device:
                yield device


class Android(Struct, frozen=True, tag=True, omit_defaults=True):
    """A phone or an emulator that adb reaches."""

    serial: str = ""
    """As `adb devices` lists it, or HOST:PORT for Wi-Fi. By default, the only phone that is attached."""

    def __post_init__(self) -> None:
        if re.search(r"[\s\0]", self.serial):
            raise InputError(f'"{self.serial}" is not the serial of a phone. `adb devices` lists them.')

    def today(self) -> date:
        return date.today()

    def pinned(self) -> "Android":
        """With its serial, so that a lock and a resume mean the same phone. If there is none, opening says why."""
        from longtap.devices.android.attaching import sole_serial

        try:
            return Android(self.serial or sole_serial())
        except DeviceError:
            return self

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        from longtap.devices.android.automator import Automator
        from longtap.devices.android.device import AndroidDevice

        with holding_device(f"the phone {self.pinned().serial}"):
            device = AndroidDevice(await Automator.connect(self.serial))
            try:
                yield device
            finally:
                await device.close()


DeviceSpec: TypeAlias = Web | Sandbox | Android
AnyDevice: TypeAlias = DeviceSpec | Lender | Device
DeviceGiven: TypeAlias = "AnyDevice | Page | str"


def device_of(given: DeviceGiven) -> AnyDevice:
    if isinstance(given, str):
        return Web(given)
    if isinstance(given, Android):
        return given.pinned()
    return OwnPage(given) if is_from_playwright(given) else cast(AnyDevice, given)


def today_on(device: AnyDevice) -> date:
    return device.today() if isinstance(device, DeviceSpec | Lender) else date.today()


@asynccontextmanager
async def open_device(device: AnyDevice, place: Workplace) -> AsyncIterator[Device]:
    """A device that the user opened stays the user's to close."""
    if isinstance(device, DeviceSpec | Lender):
        async with device.open(place) as opened:
            yield ReadingDevice(opened)
    else:
        yield ReadingDevice(device)


def _port_of(address: str) -> str:
    """One name for the ways to write a debugging address."""
    return site_named(re.sub(r"^ws", "http", address)).replace("localhost", "127.0.0.1")


@asynccontextmanager
async def _browser(options: "WebOptions", place: Workplace) -> AsyncIterator[Device]:
    """A browser whose cookies and local storage are kept in the run's folder, for a resume."""
    from longtap.devices.web import WebDevice

    file = place.folder / LOGIN_FILE
    storage = place.secrets.unseal(json.decode(file.read_bytes())) if file.exists() else {}
    kept = storage

    def keep(session: dict[str, Any]) -> None:
        nonlocal kept
        if (session := session | {"url": ""}) != kept:
            write_private(file, json.encode(place.secrets.seal(session)))
            kept = session

    start = storage | {"url": place.location}
    device = await WebDevice.launch(structs.replace(options, storage=start, keep_session=keep, sites=place.sites))
    try:
        yield device
    finally:
        try:
            with suppress(DeviceError, StorageError):
                keep(await device.save_session())
        finally:
            await device.close()
