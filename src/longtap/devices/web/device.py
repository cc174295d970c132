"""The browser as a `Device`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from time import monotonic
from typing import Any, Self

import msgspec
from platformdirs import user_downloads_path
from playwright.async_api import Error, Page

from longtap.core.action import Action, Effect
from longtap.core.errors import DeviceError, InputError, SentError, StepError
from longtap.core.screen import Screen
from longtap.core.sites import refusal
from longtap.devices.web import dialogs, keyboard, navigation, sending
from longtap.devices.web.activity import NAVIGATION_LIMIT
from longtap.devices.web.browser import open_page
from longtap.devices.web.capture import list_document, note_passing
from longtap.devices.web.downloads import Downloads
from longtap.devices.web.fence import Fence
from longtap.devices.web.options import WebOptions
from longtap.devices.web.session import SessionReader, add_missing_cookies, read_session, restore_session
from longtap.devices.web.settling import Report, Settler, judge
from longtap.devices.web.sweeping import Sweeper
from longtap.devices.web.tab import Tab
from longtap.devices.web.tabs import Tabs
from longtap.devices.web.world import BlockedError, DocumentGoneError, RefusedError, cause_of

CAPTURE_LIMIT = 30.0
ANSWER_LIMIT = 1.0


class WebDevice:
    """Make one with `launch` or `on_page`."""

    def __init__(self, page: Page, options: WebOptions, resources: AsyncExitStack, *, borrowed: bool) -> None:
        self._options = options
        self._resources = resources
        self._borrowed, self._owns_browser = borrowed, not (borrowed or options.cdp)
        self._downloads = Downloads(options.downloads)
        self._tabs = Tabs(page, self._downloads, borrowed=borrowed)
        self._settler = Settler(self._downloads)
        self._sweeper = None if borrowed else Sweeper(page)
        self._home = page.url
        self._restored = read_session(options.storage or {})
        self._session = SessionReader(self._restored, self._tabs.visited, whole_context=self._owns_browser)
        self._refused = ""
        """The address that the fence last kept a tab from."""
        self._moving = False
        self._captured: tuple[Tab, int, object] | None = None
        if options.cdp and not borrowed:
            self._tabs.keep_others_downloads(theirs := Downloads(user_downloads_path()))
            resources.push_async_callback(theirs.finish)
        resources.push_async_callback(self._tabs.close, pages=not self._owns_browser)

    @classmethod
    async def launch(cls, options: WebOptions) -> Self:
        """Start a browser, or open a tab in the one at `options.cdp`."""
        async with AsyncExitStack() as resources:
            return await cls._start(await open_page(options, resources), options, resources, borrowed=False)

    @classmethod
    async def on_page(cls, page: Page, options: WebOptions | None = None) -> Self:
        """Work on the caller's own page, which `close` leaves open."""
        async with AsyncExitStack() as resources:
            return await cls._start(page, options or WebOptions(), resources, borrowed=True)

    @classmethod
    async def _start(cls, page: Page, options: WebOptions, resources: AsyncExitStack, *, borrowed: bool) -> Self:
        device = cls(page, options, resources, borrowed=borrowed)
        session = device._restored
        try:
            for url in options.apps.values():
                navigation.start_url(url, {})
            home = options.url and navigation.start_url(options.url, options.apps)
        except StepError as error:
            raise InputError(str(error)) from error
        device._home = home or device._home
        async with _device_errors():
            # A browser that keeps its own state has newer data than any saved session.
            if borrowed or not (options.profile or options.cdp):
                await restore_session(page, session)
                device._tabs.visited.update(each.origin for each in session.origins)
            elif options.profile:
                await add_missing_cookies(page.context, session)
            await asyncio.gather(
                device._tabs.install_hooks(everywhere=device._owns_browser), device._tabs.front.attach()
            )
            if sites := options.sites:
                for url in (device._home, session.url, *(navigation.start_url(u, {}) for u in options.apps.values())):
                    sites.start_at(url)
                root = None if device._owns_browser else device._tabs.front.main.frame_id
                await Fence.put_up(page, sites, root, device._on_refusal, resources)
        if first := session.url or home:
            try:
                await device._carry_out(Action("open"), lambda tab: navigation.go_to(tab, first))
            except StepError as error:
                raise DeviceError(str(error)) from error
        device._resources = resources.pop_all()
        return device

    @property
    def page(self) -> Page:
        """The Playwright page of the tab in front."""
        return self._tabs.front.page

    async def observe(self) -> Screen:
        return await self._capture(everything=False)

    async def survey(self) -> Screen:
        return await self._capture(everything=True)

    async def act(self, action: Action) -> Effect:
        tab = self._tabs.front
        if action.kind == "switch_tab":
            async with _device_errors():
                await self._tabs.switch_to(action.text)
            return Effect(harmless=True)
        if not (dialog := tab.dialog):
            return await self._carry_out(action, lambda tab: sending.send(tab, action, self._home, self._options.apps))
        part = dialog.part_meant(action, tab.size)
        if part == "field":
            dialog.text = action.text
            return Effect(typed=action.text, harmless=True)
        tab.clear_dialog()
        effect = await self._carry_out(action, lambda _: dialog.answer(accept=part == "OK"))
        return msgspec.structs.replace(effect, harmless=False, quiet=False)

    async def wait_for_change(self, timeout: float) -> bool:
        tab = self._tabs.front
        if self._captured != (tab, tab.activity.loads, tab.dialog):
            return True
        if tab.dialog:
            return await tab.dialog_closed(timeout)
        waits = [asyncio.create_task(tab.changes_within(timeout)), asyncio.create_task(self._tabs.new_tab())]
        try:
            # The page keeps the time. Even a wait of none has to hear its answer.
            done, _ = await asyncio.wait(waits, timeout=timeout + ANSWER_LIMIT, return_when=asyncio.FIRST_COMPLETED)
            return any(wait.result() for wait in done)
        finally:
            for wait in waits:
                wait.cancel()

    async def save_session(self, *, thorough: bool = True) -> dict[str, Any]:
        """Plain data for `WebOptions.storage`. It holds logins, so keep it as private as a password."""
        async with _device_errors():
            session = await self._session.read(self._tabs.front, thorough=thorough)
        saved: dict[str, Any] = msgspec.to_builtins(session)
        return saved

    async def close(self) -> None:
        self._settler.drop_shot()
        if not self._borrowed:
            with suppress(DeviceError):
                await self._settler.linger(self._tabs.front)
        await self._downloads.finish()
        await self._resources.aclose()

    def _on_refusal(self, url: str) -> None:
        self._refused = url
        with suppress(DeviceError):
            self._tabs.front.activity.finish("tab")

    async def _carry_out(self, action: Action, send: Callable[[Tab], Awaitable[None]]) -> Effect:
        tab = self._tabs.front
        report, typed, loads = Report(moving=False), None, tab.activity.loads
        self._settler.drop_shot()

        async def send_and_settle() -> None:
            nonlocal report, typed
            try:
                await asyncio.wait_for(send(tab), NAVIGATION_LIMIT)
            except TimeoutError as error:
                await tab.main.cdp.send("Page.stopLoading")
                raise SentError(f"The page did not answer within {NAVIGATION_LIMIT:.0f} seconds.") from error
            # A tab that opened with a dialog can be attached to only once that is answered.
            await tab.attach()
            report = await self._settler.settle(tab, action, loads)
            if action.kind == "type":
                with suppress(RefusedError, DocumentGoneError):
                    typed = await keyboard.typed_text(tab, action)

        if self._sweeper:
            self._sweeper.count_action()
        self._refused = ""
        tab.activity.begin()
        try:
            async with _device_errors():
                with suppress(BlockedError):
                    await tab.unless_blocked(send_and_settle())
                self._moving = report.moving
                if (front := self._tabs.front) is not tab:
                    await self._settle_new_front(front)
        except (RefusedError, DocumentGoneError) as error:
            name = f'The {action.element.role} "{action.element.label}"' if action.element else "The target"
            kind = SentError if tab.activity.wrote and tab.activity.requests else StepError
            raise kind(f"{name} {str(error) or 'is no longer on the page'}.") from error
        finally:
            wrote = tab.activity.end()
        effect = judge(action, report, tab.activity.requests, wrote or bool(tab.dialog) or self._tabs.front is not tab)
        if self._options.keep_session and (action.kind == "open" or not (effect.harmless or effect.quiet)):
            self._options.keep_session(await self.save_session(thorough=False))
        if self._refused:
            raise SentError(refusal(self._refused))
        return msgspec.structs.replace(effect, downloads=await self._downloads.collect(), typed=typed)

    async def _settle_new_front(self, tab: Tab) -> None:
        async def settle() -> None:
            await tab.attach()
            with suppress(Error):
                await tab.page.wait_for_load_state("domcontentloaded", timeout=NAVIGATION_LIMIT * 1000)
            self._moving = (await self._settler.settle(tab, None)).moving

        with suppress(BlockedError):
            await tab.unless_blocked(settle())

    async def _capture(self, *, everything: bool) -> Screen:
        try:
            async with _device_errors(), asyncio.timeout(CAPTURE_LIMIT):
                while True:
                    tab = self._tabs.front
                    self._captured = (tab, tab.activity.loads, tab.dialog)
                    if tab.dialog:
                        return await self._dialog_screen(tab, tab.dialog)
                    with suppress(BlockedError, DocumentGoneError):
                        return await tab.unless_blocked(self._page_screen(tab, everything=everything))
        except TimeoutError as error:
            raise DeviceError(f"The page could not be read for {CAPTURE_LIMIT:.0f} seconds.") from error

    async def _page_screen(self, tab: Tab, *, everything: bool) -> Screen:
        await tab.attach()
        await tab.activity.wait_until_idle(monotonic() + CAPTURE_LIMIT / 3)
        loads = tab.activity.loads
        listing, image, titles = await asyncio.gather(
            list_document(tab, tab.main, everything=everything),
            asyncio.sleep(0) if everything else self._settler.screenshot(tab),
            self._tabs.other_titles(),
        )
        self._captured = (tab, loads, None)
        tab.title, tab.size, tab.image = listing.title, listing.size, image or tab.image
        location = tab.unreachable_url or listing.url
        notes = {"The screen is still moving.": self._moving, "A frame could not be read.": listing.unread_frames}
        screen = Screen(
            app=navigation.app_at(location, self._options.apps),
            size=listing.size,
            elements=tuple(listing.elements),
            groups=tuple(listing.groups),
            location=location,
            title=listing.title,
            more=listing.more,
            whole=listing.whole,
            tabs=titles,
            notes=tuple(note for note, applies in notes.items() if applies),
            image=image,
        )
        return note_passing(screen, listing.passed)

    async def _dialog_screen(self, tab: Tab, dialog: dialogs.OpenDialog) -> Screen:
        tab.size = tab.size if any(tab.size) else self._options.viewport
        elements, group = dialog.layout(tab.size)
        return Screen(
            app=navigation.app_at(tab.page.url, self._options.apps),
            size=tab.size,
            elements=elements,
            groups=(group,),
            location=tab.page.url,
            title=tab.title,
            tabs=await self._tabs.other_titles(),
            notes=(dialogs.NOTE,),
            image=tab.image,
        )


@asynccontextmanager
async def _device_errors() -> AsyncIterator[None]:
    try:
        yield
    except Error as error:
        raise DeviceError(f"The browser failed: {cause_of(error)}") from error
