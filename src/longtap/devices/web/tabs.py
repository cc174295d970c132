"""The tabs that belong to a run: its first, and those that they open. The newest is in front."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Dialog, Download, Error, Frame, Page

from longtap.core.errors import DeviceError, StepError
from longtap.devices.web.downloads import Downloads
from longtap.devices.web.tab import Tab
from longtap.devices.web.world import script


class Tabs:
    def __init__(self, first: Page, downloads: Downloads, *, borrowed: bool) -> None:
        """A `borrowed` first page is the caller's, who goes on using it and its context."""
        self._downloads = downloads
        self._borrowed = first if borrowed else None
        self._tabs: list[Tab] = []
        self._listeners: list[tuple[Any, str, Callable[..., None]]] = []
        self._opened = asyncio.Event()
        self._closing: Awaitable[object] | None = None
        self._remove_hooks: Callable[[], Awaitable[None]] | None = None
        self.visited: set[str] = set()
        """The origins that the tabs have shown."""
        self._front = self._adopt(first, None)
        if not borrowed:
            # This hears a new tab's dialog before the tab is announced. It also stops Playwright
            # from dismissing dialogs in the other tabs of a browser that we attached to.
            self._listen(first.context, "dialog", self._on_dialog)

    async def install_hooks(self, *, everywhere: bool) -> None:
        """Only a script on the whole context runs before a new tab's own, but a context may be shared."""
        page = self._front.page
        hooks = await (page.context if everywhere else page).add_init_script(script("hooks"))
        self._remove_hooks = hooks.close

    def keep_others_downloads(self, theirs: Downloads) -> None:
        """Once attached to a browser, Playwright sends every tab's downloads to a folder that it later deletes."""

        def on_download(download: Download) -> None:
            if all(tab.page is not download.page for tab in self._tabs):
                theirs.save(download)

        self._listen(self._front.page.context, "download", on_download)

    @property
    def front(self) -> Tab:
        """When the tab in front has closed, its opener takes its place."""
        tab: Tab | None = self._front
        while tab and tab.closed:
            tab = tab.opener
        self._tabs = [each for each in self._tabs if not each.closed]
        if not self._tabs:
            raise DeviceError("The browser was closed.")
        self._front = tab or self._tabs[-1]
        if self._front.crashed:
            raise DeviceError("The page crashed, as it does when the computer runs out of memory.")
        return self._front

    async def new_tab(self) -> bool:
        """Returns when a page next opens a tab."""
        self._opened.clear()
        return await self._opened.wait()

    async def other_titles(self) -> tuple[str, ...]:
        front = self.front
        return tuple(await asyncio.gather(*(_title(tab) for tab in self._tabs if tab is not front)))

    async def switch_to(self, title: str) -> None:
        """A whole title wins over a part of one."""
        front = self.front
        titles = {tab: await _title(tab) for tab in self._tabs}
        wanted = " ".join(title.casefold().split())
        whole = [tab for tab, each in titles.items() if each.casefold() == wanted]
        matches = whole or [tab for tab, each in titles.items() if wanted in each.casefold()]
        matches = [tab for tab in matches if tab is not front] or matches
        if len(matches) != 1:
            listed = ", ".join(f'"{each}"' for each in titles.values())
            raise StepError(f'{"Several tabs match" if matches else "No tab is called"} "{title}". Open: {listed}.')
        self._front = matches[0]
        await self._front.page.bring_to_front()

    async def close(self, *, pages: bool) -> None:
        """Stop listening. With `pages`, also close every tab but a borrowed one."""
        for source, event, listener in self._listeners:
            source.remove_listener(event, listener)
        self._listeners.clear()
        for tab in self._tabs:
            if tab.page is self._borrowed:
                tab.activity.stop()
                if tab.dialog:
                    await tab.dialog.answer(accept=False)
                await tab.detach()
                if self._remove_hooks:
                    with suppress(Error):
                        await self._remove_hooks()
            elif pages:
                with suppress(Error):
                    await tab.page.close()

    def _listen(self, source: Any, event: str, listener: Callable[..., None]) -> None:
        source.on(event, listener)
        self._listeners.append((source, event, listener))

    def _adopt(self, page: Page, opener: Tab | None) -> Tab:
        tab = Tab(page, opener)
        self._tabs.append(tab)
        self._listeners = [each for each in self._listeners if not (isinstance(each[0], Page) and each[0].is_closed())]

        def on_popup(popup: Page) -> None:
            # The headless shell announces a tab that only downloaded something, which has no page at all.
            if not popup.url:
                self._closing = asyncio.gather(popup.close(), return_exceptions=True)
                return
            self._front = self._adopt(popup, tab)
            tab.activity.finish("tab")
            self._opened.set()

        def on_download(download: Download) -> None:
            self._downloads.save(download)
            # A tab that was opened only to download something is never adopted.
            tab.activity.finish("tab")
            tab.activity.finish("download")

        self._note_visit(page.main_frame)
        self._listen(page, "framenavigated", self._note_visit)
        self._listen(page, "popup", on_popup)
        self._listen(page, "download", on_download)
        self._listen(page, "dialog", self._on_dialog)
        return tab

    def _note_visit(self, frame: Frame) -> None:
        address = urlsplit(frame.url)
        if address.scheme in ("http", "https"):
            self.visited.add(f"{address.scheme}://{address.netloc}")

    def _on_dialog(self, dialog: Dialog) -> None:
        for tab in self._tabs:
            if tab.page is dialog.page and not (tab.dialog and tab.dialog.shows(dialog)):
                tab.show_dialog(dialog)
                self._front = tab


async def _title(tab: Tab) -> str:
    """A tab that does not answer goes by the title that it last had."""
    if not tab.dialog:
        with suppress(Error, TimeoutError):
            tab.title = await asyncio.wait_for(tab.page.title(), 0.5)
    return tab.title or tab.page.url
