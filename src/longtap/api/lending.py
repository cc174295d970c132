"""Devices that outlive a run, and are set up for each run that borrows them."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from datetime import date
from typing import TYPE_CHECKING, Any

from longtap.core.device import Device
from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap.api.devices import Workplace


class Lender(ABC):
    def today(self) -> date:
        return date.today()

    def relocate(self, location: str) -> str:
        """Where an address that an earlier opening showed is now."""
        return location

    @abstractmethod
    def open(self, place: "Workplace") -> AbstractAsyncContextManager[Device]: ...


def is_from_playwright(given: object) -> bool:
    return type(given).__module__.startswith("playwright.")


class OwnPage(Lender):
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
    async def open(self, place: "Workplace") -> AsyncIterator[Device]:
        from longtap.devices.web import WebDevice, WebOptions

        options = WebOptions(downloads=place.folder / "downloads", storage={"url": place.location}, sites=place.sites)
        device = await WebDevice.on_page(self._page, options)
        try:
            yield device
        finally:
            await device.close()
