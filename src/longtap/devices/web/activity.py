"""What the browser reports of one tab: its loading, its requests, and what it opens."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from playwright.async_api import CDPSession, Page, Request

# Seconds.
NAVIGATION_LIMIT = 30.0
LOAD_AFTER_CONTENT = 1.5
"""Once the markup is in, a slow picture or advert holds things up for no longer than this."""
RESOURCE_LIMIT = 3.0
ANNOUNCEMENT_LIMIT = 0.3
"""How long something that was announced, such as a navigation, may take to begin."""
NEW_TAB_LIMIT = 10.0

STORAGE_EVENTS = ("domStorageItemAdded", "domStorageItemUpdated", "domStorageItemRemoved", "domStorageItemsCleared")


class Activity:
    def __init__(self, page: Page) -> None:
        self.requests: list[Request] = []
        """Those sent since the action began."""
        self.wrote = False
        """Whether the page has stored or sent anything since the action before this one ended."""
        self.loads = 0
        """Counts every document that has arrived, in any frame."""
        self.pages: list[str] = []
        """The addresses of the top frame's documents that have arrived since the action began."""
        self._awaited: dict[object, float] = {}
        """Each thing that is under way, and when to stop waiting for it."""
        self._uncommitted = False
        self._acting = False
        self._changed = asyncio.Event()
        page.on("request", self._on_request)
        page.on("requestfinished", self.finish)
        page.on("requestfailed", self.finish)
        self._page = page

    def stop(self) -> None:
        self._page.remove_listener("request", self._on_request)
        self._page.remove_listener("requestfinished", self.finish)
        self._page.remove_listener("requestfailed", self.finish)

    def begin(self) -> None:
        self.requests, self.pages, self._acting = [], [], True

    def end(self) -> bool:
        """Returns `wrote`."""
        wrote, self.wrote, self._acting = self.wrote, False, False
        return wrote

    def expect(self, key: object, limit: float) -> None:
        self._awaited[key] = monotonic() + limit
        self._changed.set()

    def finish(self, key: object) -> None:
        if self._awaited.pop(key, None):
            self._changed.set()

    @property
    def busy(self) -> bool:
        now = monotonic()
        self._awaited = {key: deadline for key, deadline in self._awaited.items() if deadline > now}
        return bool(self._awaited)

    async def wait_until_idle(self, deadline: float) -> None:
        while self.busy and monotonic() < deadline:
            self._changed.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), min(deadline, *self._awaited.values()) - monotonic())

    async def follow(self, cdp: CDPSession, main_frame: str, on_document: Callable[[dict[str, Any]], None]) -> None:
        """Listen to one renderer: the tab's own, or that of a frame from another site."""

        def requested(event: dict[str, Any]) -> None:
            if event["disposition"] == "currentTab" and (self._acting or event["frameId"] == main_frame):
                self.expect(("requested", event["frameId"]), ANNOUNCEMENT_LIMIT)

        def started(event: dict[str, Any]) -> None:
            self.finish(("requested", event["frameId"]))
            if event["frameId"] == main_frame:
                self._uncommitted = True
                self.expect(main_frame, NAVIGATION_LIMIT)
            elif self._acting:
                self.expect(event["frameId"], RESOURCE_LIMIT)

        def committed(event: dict[str, Any]) -> None:
            self.loads += 1
            self.finish(("requested", event["frame"]["id"]))
            if event["frame"]["id"] == main_frame:
                self.pages += [event["frame"]["url"]] if self._acting else []
                self._uncommitted = False
                self._awaited = {key: limit for key, limit in self._awaited.items() if key in (main_frame, "tab")}
            on_document(event["frame"])

        def stayed(event: dict[str, Any]) -> None:
            self.finish(("requested", event["frameId"]))
            self._uncommitted &= event["frameId"] != main_frame

        def stopped(event: dict[str, Any]) -> None:
            # A navigation that brought no document may be turning into a download.
            if event["frameId"] == main_frame and self._uncommitted and self.requests:
                self.expect("download", ANNOUNCEMENT_LIMIT)
            self.finish(event["frameId"])

        def content_loaded(_: object) -> None:
            if main_frame in self._awaited and not self._uncommitted:
                self.expect(main_frame, LOAD_AFTER_CONTENT)

        cdp.on("Page.frameRequestedNavigation", requested)
        cdp.on("Page.frameStartedLoading", started)
        cdp.on("Page.frameNavigated", committed)
        cdp.on("Page.navigatedWithinDocument", stayed)
        cdp.on("Page.frameStoppedLoading", stopped)
        cdp.on("Page.frameDetached", lambda event: self.finish(event["frameId"]))
        cdp.on("Page.domContentEventFired", content_loaded)
        cdp.on("Page.windowOpen", lambda _: self.expect("tab", NEW_TAB_LIMIT))
        for name in STORAGE_EVENTS:
            cdp.on(f"DOMStorage.{name}", self._on_storage)
        await asyncio.gather(cdp.send("Page.enable"), cdp.send("DOMStorage.enable"))

    def _on_storage(self, _: object) -> None:
        self.wrote = True

    def _on_request(self, request: Request) -> None:
        self.wrote |= request.method != "GET"
        if not self._acting or request.url.startswith(("data:", "blob:")):
            return
        self.requests.append(request)
        # The page's own requests are followed by hooks.js, which can tell them from background polls.
        if request.resource_type in ("script", "stylesheet"):
            self.expect(request, RESOURCE_LIMIT)
        elif request.resource_type == "document" and request.method != "GET":
            self.expect(request, NAVIGATION_LIMIT)
