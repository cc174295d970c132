"""Makes a lender of whatever a caller gives as `device`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import TYPE_CHECKING, Any, cast

from longtap.api.devices.spec import DeviceSpec
from longtap.api.devices.web import Web
from longtap.api.lending import Lender, Workplace
from longtap.core.device import Device
from longtap.core.errors import InputError
from longtap.devices.ocr import ReadingDevice

if TYPE_CHECKING:
    from playwright.async_api import Page

type DeviceGiven = Lender | Device | Page | str


def lender_of(given: DeviceGiven) -> Lender:
    if isinstance(given, str):
        return Web(given)
    if isinstance(given, Lender):
        return given.pinned() if isinstance(given, DeviceSpec) else given
    if type(given).__module__.startswith("playwright."):
        return _OwnPage(given)
    if isinstance(given, type) or not hasattr(given, "observe"):
        raise InputError(f"{given!r} is not a device. Give a URL, or one such as longtap.Sandbox().")
    return _OwnDevice(cast(Device, given))


@asynccontextmanager
async def open_device(lender: Lender, place: Workplace) -> AsyncIterator[Device]:
    async with lender.open(place) as opened:
        yield ReadingDevice(opened)


class _OwnDevice(Lender):
    """It stays the user's to close."""

    def __init__(self, device: Device) -> None:
        self._device = device

    def open(self, place: Workplace) -> AbstractAsyncContextManager[Device]:
        return nullcontext(self._device)


class _OwnPage(Lender):
    """The user's Playwright page."""

    def __init__(self, page: Any) -> None:
        from playwright.async_api import Page

        if type(page).__module__.startswith("playwright.sync_api"):
            raise InputError(
                "longtap cannot drive a page of Playwright's sync API. Make the page with playwright.async_api, or "
                "start the browser with --remote-debugging-port and pass longtap.Web(url, cdp=...)."
            )
        if not isinstance(page, Page):
            raise InputError(f"A Playwright {type(page).__name__} is not a device. Pass one of its pages.")
        # A call from another loop would wait for ever, and Playwright has no public name for its own.
        if page._loop is not asyncio.get_running_loop():
            raise InputError("This page works only in the event loop that made it. There, use: await longtap.arun(...)")
        if page.is_closed():
            raise InputError("The page is closed.")
        self._page = page

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        from longtap.devices.web import WebDevice, WebOptions

        options = WebOptions(downloads=place.folder / "downloads", storage={"url": place.location}, sites=place.sites)
        device = await WebDevice.on_page(self._page, options)
        try:
            yield device
        finally:
            await device.close()
