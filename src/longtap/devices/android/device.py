"""The phone as a `Device`."""

from collections.abc import Callable

from longtap.core.action import Action, Effect
from longtap.core.command import Label, Target
from longtap.core.errors import StepError
from longtap.core.matching import find
from longtap.core.pointing import follow
from longtap.core.screen import Box, Element, Point, Screen
from longtap.core.wording import name_element
from longtap.devices.android import entering
from longtap.devices.android.hands import REACTION, Hands
from longtap.devices.android.hierarchy import in_view
from longtap.devices.android.keys import BACK, HOME, key_codes
from longtap.devices.android.link import Link
from longtap.devices.android.opening import Opener
from longtap.devices.android.watching import Watcher


class AndroidDevice:
    """`package_named` may know the package for an app's name, which saves looking for its icon."""

    def __init__(self, link: Link, package_named: Callable[[str], str | None] = lambda _: None) -> None:
        self._link = link
        self._watcher = Watcher(link)
        self._hands = Hands(link, self._watcher)
        self._opener = Opener(self._hands, package_named)
        self._given: Screen | None = None
        """The screen that the next action's target is taken from."""

    async def observe(self) -> Screen:
        self._given = await self._watcher.photograph()
        return in_view(self._given)

    async def survey(self) -> Screen:
        self._given = await self._watcher.screen()
        return self._given

    async def wait_for_change(self, timeout: float) -> bool:
        return await self._watcher.changes_within(timeout)

    async def close(self) -> None:
        await self._link.close()

    async def act(self, action: Action) -> Effect:
        hands = self._hands
        screen = await self._watcher.screen()
        if action.kind not in ("scroll", "reveal"):
            self._watcher.forget_toast()
        match action.kind:
            case "open":
                await self._opener.open(action.text)
            case "home":
                await hands.press(HOME)
            case "back":
                await hands.put_keyboard_away()
                await hands.press(BACK)
            case "press":
                await hands.press(*key_codes(action.text))
            case "switch_tab":
                await hands.tap(_tab(screen, action.text).box.center)
            case "scroll":
                await self._scroll(action)
            case "reveal":
                await self._reveal(action.element, screen)
            case "type":
                return await entering.type_text(hands, action.text, action.element, self._aim(action, screen))
            case "upload":
                await entering.upload(hands, action.text, self._aim(action, screen))
            case "tap" | "double_tap" | "long_press" | "drag":
                await self._touch(action, self._aim(action, screen))
            case kind:
                raise StepError(f"A phone cannot {kind}: it has only a finger. Try tap or long press.")
        return Effect()

    async def _touch(self, action: Action, place: Point) -> None:
        link = self._link
        if action.destination is not None:
            await link.drag(place, *action.through, action.destination)
        else:
            await {"tap": link.tap, "double_tap": link.double_tap, "long_press": link.long_press}[action.kind](place)
        await self._watcher.settle(REACTION)

    def _aim(self, action: Action, now: Screen) -> Point:
        given, element = self._given or now, action.element
        if (action.point or action.destination) and given.size != now.size:
            raise StepError("The phone was turned, so the place is no longer where it was.")
        if element is None:
            if action.point is None:
                raise ValueError(f"{action.kind} needs an element or a point")
            return action.point
        if given.elements is now.elements and element in now.elements:
            found: Element | None = element
        else:
            found = follow(given, now, element) if element in given.elements else None
        if found is None or (action.point and found.box != element.box):
            raise StepError(f"The {name_element(element)} is no longer on the screen.")
        if found.place != "visible" or not found.box.area:
            raise StepError(f"The {name_element(element)} is covered, or is a toast, and cannot be touched.")
        return action.point or found.box.center

    async def _scroll(self, action: Action) -> None:
        assert action.direction is not None
        if action.group is None:
            await self._hands.put_keyboard_away()
        screen = await self._watcher.screen()
        views = [group.box for group in screen.groups if action.group and group.ref == action.group.ref]
        if action.group and not views:
            raise StepError("The list is no longer on the screen.")
        await self._hands.scroll(views[0] if views else Box(0, 0, *screen.size), action.direction)

    async def _reveal(self, element: Element | None, screen: Screen) -> None:
        """Put the keyboard away, or else move the element out from under a bar or a floating button."""
        if screen.keyboard or element is None:
            await self._hands.put_keyboard_away()
            return
        now = next((other for other in screen.elements if other.ref == element.ref), element)
        around = (screen.groups[group] for group in screen.ancestors(now.group if now in screen.elements else None))
        if (view := next((group.box for group in around if "down" in group.more), None)) is None:
            raise StepError(f"The {name_element(element)} cannot be scrolled into view.")
        reach = (view.bottom - view.top) // 4
        middle = view._replace(top=view.top + reach, bottom=view.bottom - reach)
        await self._hands.scroll(middle, "down" if now.box.center.y > view.center.y else "up")


def _tab(screen: Screen, title: str) -> Element:
    tabs = [found for found in find(screen, Target(Label(title), "tab")) if found.place == "visible"]
    if len(tabs) != 1:
        raise StepError(f'The screen has no one tab named "{title}". To change apps, use open.')
    return tabs[0]
