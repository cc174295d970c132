"""A screenshot that is taken while the page settles. Both mostly wait for the next frame, and can share the wait."""

import asyncio
from contextlib import suppress
from typing import Self

from playwright.async_api import Error

from longtap.devices.web.capture import screenshot
from longtap.devices.web.tab import Tab
from longtap.devices.web.world import BlockedError, DocumentGoneError


class EarlyShot:
    """It stands for the settled page only if nothing at all has happened there since it was asked for."""

    def __init__(self, tab: Tab) -> None:
        self._tab, self._loads = tab, tab.activity.loads
        self._taking = asyncio.create_task(self._take())

    @classmethod
    async def begin(cls, tab: Tab, *, is_answered: bool) -> Self | None:
        """None if the page has more to do first. `is_answered` says that the caller knows otherwise."""
        seems_answered = await tab.main.call(bool, "markShot")
        return cls(tab) if is_answered or (seems_answered and not tab.activity.busy) else None

    async def _take(self) -> bytes | None:
        with suppress(Error, BlockedError, DocumentGoneError):
            return await screenshot(self._tab)
        return None

    def drop(self) -> None:
        self._taking.cancel()

    async def or_fresh(self, tab: Tab) -> bytes:
        # A frame's changes are not seen from the top document.
        if tab is self._tab and len(tab.page.frames) == 1 and tab.activity.loads == self._loads:
            is_current, image = await asyncio.gather(tab.main.call(bool, "isAsShot"), self._taking)
            if is_current and image:
                return image
        self.drop()
        return await screenshot(tab)
