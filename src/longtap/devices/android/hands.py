"""The inputs that actions are made of. Each returns once the screen has settled."""

from collections.abc import Callable

from longtap.core.screen import Box, Direction, Point, Screen
from longtap.devices.android.keys import BACK
from longtap.devices.android.link import Link
from longtap.devices.android.watching import Watcher

REACTION = 1.0
"""The longest that an app is given to begin showing the result of an input."""
_MARGIN = 0.18
"""A swipe keeps this share of a view from either end, so that views overlap and the system takes no gesture."""


class Hands:
    def __init__(self, link: Link, watcher: Watcher) -> None:
        self.link, self.watcher = link, watcher

    async def tap(self, place: Point, until: Callable[[Screen], bool] | None = None) -> None:
        await self.link.tap(place)
        await self.watcher.settle(REACTION, until)

    async def press(self, code: int, meta: int = 0, until: Callable[[Screen], bool] | None = None) -> None:
        await self.link.press(code, meta)
        await self.watcher.settle(REACTION, until)

    async def scroll(self, view: Box, side: Direction) -> None:
        across, down = (round(_MARGIN * length) for length in (view.right - view.left, view.bottom - view.top))
        x, y = view.center
        ends = {
            "down": Point(x, view.bottom - down),
            "up": Point(x, view.top + down),
            "right": Point(view.right - across, y),
            "left": Point(view.left + across, y),
        }
        start = ends[side]
        await self.link.swipe(start, Point(2 * x - start.x, 2 * y - start.y))
        await self.watcher.settle()

    async def is_keyboard_shown(self) -> bool:
        return "mInputShown=true" in await self.link.shell("dumpsys", "input_method")

    async def put_keyboard_away(self) -> None:
        # Back would leave the screen if the keyboard had gone by itself, so the system is asked too.
        if (await self.watcher.screen()).keyboard and await self.is_keyboard_shown():
            await self.press(BACK, until=lambda screen: not screen.keyboard)
