"""What `open` does on a phone. adb knows apps only by their packages, so a name is looked up on the launcher."""

import re
from collections.abc import AsyncIterator, Callable

from rapidfuzz import fuzz, process, utils

from longtap.core.command import Label, Target
from longtap.core.errors import StepError
from longtap.core.matching import find
from longtap.core.screen import Box, Direction, Point, Screen
from longtap.core.words import fold
from longtap.devices.android.hands import Hands
from longtap.devices.android.hierarchy import in_view
from longtap.devices.android.keys import HOME

_LAUNCH = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
# A new, cleared task starts on the first screen. Stopping the app would too, but would cut short a save.
_AFRESH = ("-f", "0x10008000")
_MOST_SWIPES = 40
_LAUNCH_LIMIT = 10.0


class Opener:
    def __init__(self, hands: Hands, package_named: Callable[[str], str | None]) -> None:
        self._hands = hands
        self._package_named = package_named
        self._activities: dict[str, str] = {}

    async def open(self, text: str) -> None:
        name = text.strip()
        if re.match(r"https?://", name, re.IGNORECASE):
            await self._start(name, "-a", "android.intent.action.VIEW", "-d", name)
            return
        if not name or name.startswith("/") or "://" in name:
            raise StepError(f'A phone cannot open "{name}". Give the name of an app, its package, or an http address.')
        if fold(name) not in self._activities:
            self._activities[fold(name)] = await self._find(name)
        await self._start(name, *_LAUNCH, *_AFRESH, "-n", self._activities[fold(name)])

    async def _start(self, name: str, *intent: str) -> None:
        said = await self._hands.link.shell("am", "start", "-W", *intent)
        if complaint := re.search(r"^(?:Error: |\S*Exception: ).*", said, re.MULTILINE):
            raise StepError(f'The phone could not open "{name}". {complaint[0].strip()}')
        # The command itself waits for the app's first frame.
        await self._hands.watcher.settle()

    async def _find(self, name: str) -> str:
        listed = await self._hands.link.shell("cmd", "package", "query-activities", "--components", *_LAUNCH)
        activities = re.findall(r"^\s*([\w.]+/\S+)", listed, re.MULTILINE)

        def of(*packages: str | None) -> str | None:
            return next((each for package in packages for each in activities if each.split("/")[0] == package), None)

        if activity := of(name, self._package_named(name)):
            return activity
        front = await self._tap_icon(name)
        # What is in front may be another app's, such as a request for a permission. The task is the app's own.
        recents = await self._hands.link.shell("dumpsys", "activity", "recents")
        task = re.search(r"Recent #0:(?:(?!Recent #).)*?cmp=(([\w.]+)/[^\s}]+)", recents, re.DOTALL)
        if activity := task[1] if task and task[1] in activities else of(task and task[2], front):
            return activity
        raise StepError(f'"{name}" on the home screen opened no app.')

    async def _tap_icon(self, name: str) -> str | None:
        """The package that comes to the front, if any does."""
        names: set[str] = set()
        async for page in self._launcher_pages():
            if icons := [found for found in find(page, Target(Label(name))) if found.is_control]:
                return await self._launch(icons[0].box.center, page.app)
            names |= {element.label for element in page.elements if element.is_control and element.label}
        await self._hands.press(HOME)
        close = process.extract(name, sorted(names), scorer=fuzz.WRatio, processor=utils.default_process, limit=8)
        offer = ", ".join(f'"{label}"' for label, _, _ in close) or "nothing"
        raise StepError(f'The launcher shows no app named "{name}". It has {offer}. A package name also works.')

    async def _launch(self, icon: Point, launcher: str) -> str | None:
        await self._hands.link.tap(icon)
        await self._hands.watcher.settle(_LAUNCH_LIMIT, lambda now: now.app not in ("", launcher))
        front = (await self._hands.watcher.screen()).app
        return None if front == launcher else front

    async def _launcher_pages(self) -> AsyncIterator[Screen]:
        """Pages to the right come first. A swipe upwards then opens the drawer, or scrolls it."""
        hands = self._hands
        await hands.press(HOME)
        page = in_view(await hands.watcher.screen())
        launcher, seen = page.app, {_names(page)}
        yield page
        is_turning = True
        for _ in range(_MOST_SWIPES):
            upright = [group.box for group in page.groups if "down" in group.more]
            whole = Box(0, 0, *page.size)
            view = max(upright, key=lambda box: box.area, default=whole)
            is_drawer = bool(upright) and 2 * view.area > whole.area
            side: Direction = "right" if is_turning and not is_drawer else "down"
            await hands.scroll(view if is_drawer else whole, side)
            page = in_view(await hands.watcher.screen())
            is_turning = page.app == launcher and _names(page) not in seen
            if is_turning:
                seen.add(_names(page))
                yield page
            elif side == "down":
                return


def _names(page: Screen) -> frozenset[str]:
    return frozenset(element.label for element in page.elements if element.is_control)
