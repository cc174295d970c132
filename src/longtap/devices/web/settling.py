"""Waiting until an action has had its effect, and judging whether it had any beyond the screen."""

import asyncio
from contextlib import suppress
from time import monotonic

from msgspec import Struct
from playwright.async_api import Request

from longtap.core.action import Action, Effect
from longtap.devices.web.activity import NAVIGATION_LIMIT, RESOURCE_LIMIT
from longtap.devices.web.capture import screenshot
from longtap.devices.web.downloads import Downloads
from longtap.devices.web.early_shot import EarlyShot
from longtap.devices.web.tab import Tab
from longtap.devices.web.world import DocumentGoneError, World

PAGE_LIMIT = 15.0
"""Seconds that a page's own work, such as a save, is waited for."""
LATE_SAVE = 2.0
"""Seconds after its last input that a page with live timers is given to save it, before the browser closes."""
LOOKS = ("scroll", "reveal", "hover", "open", "home", "back")
DECORATION = ("image", "font", "stylesheet")
ANSWERED_VISIBLY = ("tap", "double_tap", "press")


class Report(Struct):
    """What settle.js saw."""

    moving: bool = True
    inert: bool = False
    """The page's scripts wrote nothing, and left nothing waiting to run."""
    asleep: bool = False
    """No timer or handler is left, from whenever, that could save the page's input with no further action."""
    endless: list[str] = []
    downloads: int = 0


class Settler:
    def __init__(self, downloads: Downloads) -> None:
        self._downloads = downloads
        self._endless: set[str] = set()
        """Requests that outlasted a wait, such as long polls. Each holds up only one action."""
        self._may_save_until = 0.0
        self._shot: EarlyShot | None = None

    async def linger(self, tab: Tab) -> None:
        """Some apps show a change at once, and send it a moment later."""
        if (left := self._may_save_until - monotonic()) > 0:
            tab.activity.begin()
            await asyncio.sleep(left)
            writes = (request.response() for request in tab.activity.requests if request.method != "GET")
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.gather(*writes, return_exceptions=True), PAGE_LIMIT)

    async def screenshot(self, tab: Tab) -> bytes:
        shot, self._shot = self._shot, None
        return await (shot.or_fresh(tab) if shot else screenshot(tab))

    def drop_shot(self) -> None:
        if self._shot:
            self._shot.drop()
        self._shot = None

    async def settle(self, tab: Tab, action: Action | None, loads_before: int = 0) -> Report:
        """`action` is None in a tab that the action only led to. `loads_before` is the tab's count as it began."""
        deadline = monotonic() + NAVIGATION_LIMIT
        report = Report()
        with suppress(TimeoutError):
            async with asyncio.timeout(NAVIGATION_LIMIT):
                while True:
                    await tab.activity.wait_until_idle(deadline)
                    loads = tab.activity.loads
                    with suppress(DocumentGoneError):
                        self.drop_shot()
                        if action and not tab.page.frames[1:]:
                            is_answered = action.kind == "type" or loads != loads_before
                            self._shot = await EarlyShot.begin(tab, is_answered=is_answered)
                        report = await self._settle_documents(tab, action)
                        if report.downloads > len(self._downloads):
                            tab.activity.expect("download", RESOURCE_LIMIT if not action else PAGE_LIMIT)
                            await tab.activity.wait_until_idle(deadline)
                        if not tab.activity.busy and (tab.activity.loads == loads or len(tab.page.frames) > 1):
                            if action and action.kind not in LOOKS and not report.asleep:
                                self._may_save_until = monotonic() + LATE_SAVE
                            return report
        return Report()

    async def _settle_documents(self, tab: Tab, action: Action | None) -> Report:
        """The top document, and the frames that the action can have reached."""
        aimed_at = action and (action.element or action.group)
        world = tab.documents.get(aimed_at.ref.partition(".")[0]) if aimed_at else None
        frames = set(tab.documents.values() if action and action.kind == "press" else filter(None, [world]))
        expects_outcome = bool(action and action.kind in ANSWERED_VISIBLY)
        inner = await asyncio.gather(*(self._settle_frame(frame, expects_outcome) for frame in frames - {tab.main}))
        reports = [*inner, await self._settle(tab.main, expects_outcome)]
        return Report(
            moving=any(report.moving for report in reports),
            inert=all(report.inert for report in reports),
            asleep=all(report.asleep for report in reports),
            downloads=sum(report.downloads for report in reports),
        )

    async def _settle_frame(self, world: World, expects_outcome: bool) -> Report:
        try:
            return await self._settle(world, expects_outcome)
        except DocumentGoneError:
            return Report(moving=False)

    async def _settle(self, world: World, expects_outcome: bool) -> Report:
        report = await world.call(Report, "settle", PAGE_LIMIT * 1000, self._endless, expects_outcome)
        self._endless.update(report.endless)
        return report


def judge(action: Action, report: Report, requests: list[Request], wrote: bool) -> Effect:
    """An action is harmless if it sent nothing and the page cannot follow it up, or if it only fetched an address."""
    documents = [request for request in requests if request.resource_type == "document"]
    # A link that changes something, such as "delete", gives itself away by redirecting.
    fetched = not wrote and not any(request.redirected_from for request in documents)
    if action.kind in ("open", "home", "back"):
        harmless = fetched
    elif requests:
        link = action.element.effect if action.element else ""
        # A query that is not a link's own may be a form's data.
        is_plain = requests[0].url == link.partition("#")[0] or "?" not in requests[0].url
        harmless = fetched and report.inert and action.kind == "tap" and requests[0] in documents and is_plain
    else:
        harmless = fetched and report.inert and report.asleep
    quiet = not wrote and report.inert and all(request.resource_type in DECORATION for request in requests)
    return Effect(harmless=harmless, quiet=quiet, one_off=bool(documents) and documents[-1].method != "GET")
