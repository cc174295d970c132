"""One tab: its protocol sessions, the world in each of its frames, and the dialog that may be blocking it."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Dialog, Error, Frame, Page

from longtap.devices.web.activity import Activity
from longtap.devices.web.dialogs import OpenDialog
from longtap.devices.web.world import BlockedError, DocumentGoneError, RefusedError, World, script


class Tab:
    main: World
    """The top document's world, once `attach` has run."""

    def __init__(self, page: Page, opener: Tab | None) -> None:
        self.page = page
        self.opener = opener
        self.activity = Activity(page)
        self.dialog: OpenDialog | None = None
        self.title = ""
        self.size = (0, 0)
        self.unreachable_url = ""
        """The address that failed, while the browser shows its error page."""
        self.image: bytes | None = None
        """The last screenshot, which stands in while a dialog keeps the page from drawing."""
        self.documents: dict[str, World] = {}
        """The worlds that have been captured, by the document id that their refs begin with."""
        self._frames: dict[str, World] = {}
        """By the ref of the frame's element."""
        self._remote_sessions: dict[Frame, tuple[str, CDPSession]] = {}
        self._attaching: asyncio.Task[None] | None = None
        self._blocked = asyncio.Event()
        self._unblocked = asyncio.Event()
        self.crashed = False
        page.on("close", lambda _: self._blocked.set())
        page.on("crash", self._on_crash)

    @property
    def closed(self) -> bool:
        return self.page.is_closed() or (hasattr(self, "main") and self.main.closed)

    @property
    def address(self) -> str:
        """Where the tab is, or nothing on a blank page."""
        url = self.unreachable_url or self.page.url
        return url if url.startswith(("http", "file:")) else ""

    async def attach(self) -> None:
        # Shielded, because a dialog during the first load interrupts the caller and not the work.
        self._attaching = self._attaching or asyncio.create_task(self._attach())
        await asyncio.shield(self._attaching)

    async def _attach(self) -> None:
        cdp = await self.page.context.new_cdp_session(self.page)
        self.main = World(cdp, await _frame_id(cdp))
        cdp.on("Page.javascriptDialogClosed", lambda _: self.clear_dialog())
        await self.activity.follow(cdp, self.main.frame_id, self._on_document)
        if self.page.url != "about:blank" or self.opener:
            for frame in self.page.frames:
                with suppress(Error):
                    await frame.evaluate(script("hooks"))

    async def detach(self) -> None:
        if self._attaching and not self._attaching.done():
            self._attaching.cancel()
        elif self._attaching and not self._attaching.exception() and not self.crashed:
            for cdp in (self.main.cdp, *(cdp for _, cdp in self._remote_sessions.values())):
                with suppress(Error):
                    await cdp.detach()

    def show_dialog(self, dialog: Dialog) -> None:
        self.dialog = OpenDialog(dialog)
        self._unblocked.clear()
        self._blocked.set()

    def clear_dialog(self) -> None:
        self.dialog = None
        self._unblocked.set()
        if not (self.closed or self.crashed):
            self._blocked.clear()

    async def dialog_closed(self, timeout: float) -> bool:
        """Whether a person answers the open dialog in time."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._unblocked.wait(), timeout)
        return not self.dialog

    async def unless_blocked[T](self, work: Coroutine[Any, Any, T]) -> T:
        """A page answers nothing while it shows a dialog, so all work on it races against one."""
        task, blocked = asyncio.create_task(work), asyncio.create_task(self._blocked.wait())
        try:
            await asyncio.wait((task, blocked), return_when=asyncio.FIRST_COMPLETED)
            if not task.done() or (task.exception() and self.closed):
                raise BlockedError
            return task.result()
        finally:
            task.cancel()
            blocked.cancel()

    async def changes_within(self, seconds: float) -> bool:
        """Whether any document comes to differ from its last capture."""
        waits = [asyncio.create_task(self._changes(world, seconds)) for world in {self.main, *self.documents.values()}]
        try:
            for wait in asyncio.as_completed(waits):
                if await wait:
                    return True
            return False
        finally:
            for task in waits:
                task.cancel()

    async def _changes(self, world: World, seconds: float) -> bool:
        """To lose the document or meet a dialog is a change too."""
        try:
            return await self.unless_blocked(world.call(bool, "waitForChange", seconds * 1000))
        except BlockedError, DocumentGoneError, Error:
            if world.owner and not self.dialog:
                self.drop_frame(world.owner[1])
            return True

    def world_of(self, ref: str) -> World:
        if world := self.documents.get(ref.partition(".")[0]):
            return world
        raise RefusedError("is no longer on the page")

    async def world_in_frame(self, outer: World, ref: str) -> World:
        """Raises `DocumentGoneError` if the frame has no document just now."""
        if ref not in self._frames:
            node = (await outer.send("DOM.describeNode", objectId=await outer.handle(ref)))["node"]
            if "frameId" not in node:
                raise DocumentGoneError
            cdp = outer.cdp if "contentDocument" in node else await self._remote_session(node["frameId"])
            self._frames[ref] = World(cdp, node["frameId"], (outer, ref))
        return self._frames[ref]

    def drop_frame(self, ref: str) -> None:
        """A frame that navigates may move to another process, so its world has to be found again."""
        if world := self._frames.pop(ref, None):
            self.documents = {key: each for key, each in self.documents.items() if each is not world}

    async def _remote_session(self, frame_id: str) -> CDPSession:
        for frame in self.page.frames[1:]:
            known = self._remote_sessions.pop(frame, None)
            # Playwright refuses a session for a frame that shares its parent's process.
            with suppress(Error):
                if known:
                    with suppress(Error):
                        self._remote_sessions[frame] = (await _frame_id(known[1]), known[1])
                if frame not in self._remote_sessions:
                    cdp = await self.page.context.new_cdp_session(frame)
                    self._remote_sessions[frame] = (await _frame_id(cdp), cdp)
                    await self.activity.follow(cdp, self.main.frame_id, self._on_document)
                if self._remote_sessions[frame][0] == frame_id:
                    return self._remote_sessions[frame][1]
        raise DocumentGoneError

    def _on_crash(self, _: Page) -> None:
        """Playwright fails its own calls to a crashed page, but leaves those on our session unanswered for ever."""
        self.crashed = True
        self._blocked.set()

    def _on_document(self, frame: dict[str, Any]) -> None:
        frame_id = frame["id"]
        if frame_id == self.main.frame_id:
            self.unreachable_url = frame.get("unreachableUrl", "")
            self.main.forget()
            self.documents.clear()
            self._frames.clear()
            self._remote_sessions.clear()
        for ref in [ref for ref, world in self._frames.items() if world.frame_id == frame_id]:
            self.drop_frame(ref)


async def _frame_id(cdp: CDPSession) -> str:
    """A target's id is that of its top frame, and the browser gives it even while the page is busy."""
    return str((await cdp.send("Target.getTargetInfo"))["targetInfo"]["targetId"])
