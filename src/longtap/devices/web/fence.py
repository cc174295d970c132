"""Keeps a run's tabs to its sites. It sits in the browser itself, where redirects and new tabs pass too."""

from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from longtap.core.sites import Sites


class Fence:
    def __init__(self, cdp: CDPSession, sites: Sites, root: str | None, on_refusal: Callable[[str], None]) -> None:
        self._cdp, self._sites, self._on_refusal = cdp, sites, on_refusal
        self._own_tabs = {root} if root else None

    @classmethod
    async def put_up(
        cls, page: Page, sites: Sites, root: str | None, on_refusal: Callable[[str], None], resources: AsyncExitStack
    ) -> None:
        """In a browser that others use too, `root` is the id of the tab that the run's other tabs descend from."""
        assert page.context.browser is not None
        fence = cls(await page.context.browser.new_browser_cdp_session(), sites, root, on_refusal)
        fence._cdp.on("Fetch.requestPaused", fence._decide)
        resources.push_async_callback(fence._take_down)
        if root:
            fence._cdp.on("Target.targetCreated", fence._note_tab)
            await fence._cdp.send("Target.setDiscoverTargets", {"discover": True})
        await fence._cdp.send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})

    def _note_tab(self, created: dict[str, Any]) -> None:
        """Chromium names a tab's opener only while that is open."""
        if self._own_tabs and created["targetInfo"].get("openerId") in self._own_tabs:
            self._own_tabs.add(created["targetInfo"]["targetId"])

    async def _take_down(self) -> None:
        with suppress(Error):
            await self._cdp.detach()

    async def _decide(self, paused: dict[str, Any]) -> None:
        url, request = paused["request"]["url"], {"requestId": paused["requestId"]}
        with suppress(Error):
            if self._sites.allows(url) or not await self._is_fenced(paused["frameId"], url):
                await self._cdp.send("Fetch.continueRequest", request)
                return
            tab = await self._tab(paused["frameId"])
            self._on_refusal(url)
            # An aborted navigation leaves the page as it was, where any other failure shows an error page.
            await self._cdp.send("Fetch.failRequest", request | {"errorReason": "Aborted"})
            if tab and tab.get("openerId") and tab["url"] in ("", "about:blank", url):
                await self._cdp.send("Target.closeTarget", {"targetId": tab["targetId"]})

    async def _is_fenced(self, frame: str, url: str) -> bool:
        """What a page embeds is its own business, unless that is a local file."""
        if await self._tab(frame) is None:
            return url.startswith("file:")
        return self._own_tabs is None or frame in self._own_tabs

    async def _tab(self, frame: str) -> dict[str, Any] | None:
        """A tab has the id of its top frame."""
        targets: list[dict[str, Any]] = (await self._cdp.send("Target.getTargets"))["targetInfos"]
        return next((each for each in targets if each["targetId"] == frame and each["type"] == "page"), None)
