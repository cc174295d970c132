"""One exact step, from its verb to the function that carries it out."""

import asyncio
import math

from longtap.agent.exact import acting, checks, reading
from longtap.agent.exact.choosing import choose
from longtap.agent.exact.locating import locate, reach
from longtap.agent.exact.stage import Stage
from longtap.core.action import Action, ActionKind
from longtap.core.command import Command, Target, Verb
from longtap.core.errors import AmbiguousTargetError, StepError
from longtap.core.layout import Layout, Node, layout_of
from longtap.core.listing import quoted
from longtap.core.matching import find
from longtap.core.page_text import page_text
from longtap.core.screen import Direction, Screen
from longtap.core.scrollers import more_of, scroller_of, scrollers
from longtap.core.values import Value

_UNAIMED: dict[Verb, ActionKind] = {
    "open": "open",
    "back": "back",
    "home": "home",
    "switch to tab": "switch_tab",
    "press": "press",
}
_GESTURES: dict[Verb, ActionKind] = {
    "tap": "tap",
    "double tap": "double_tap",
    "long press": "long_press",
    "hover": "hover",
}
_READS_ALL: tuple[Verb, ...] = ("read screen", "read list", "read table")
_WAIT_FOR_PATIENCE = 12
"""`wait for` waits this many times as long as `expect`."""
_LONGEST_WAIT = 24 * 60 * 60


async def perform(stage: Stage, command: Command[str], shown: Screen | None = None) -> Value:
    """Carry out a step and return what it read. `shown` is the frame that a model's `[12]` or `(x, y)` refers to."""
    await stage.current()
    text, target = command.text or "", command.target
    # A list of suggestions would go with the keyboard.
    if command.verb in _READS_ALL and layout_of(await stage.whole()).front is None:
        await stage.put_keyboard_away()
    match command.verb:
        case verb if verb in _UNAIMED:
            await stage.act(Action(_UNAIMED[verb], text=text))
        case verb if verb in _GESTURES:
            await acting.gesture(stage, _GESTURES[verb], _given(target), shown)
        case "scroll":
            await _scroll(stage, _given(command.direction), target, shown)
        case "scroll to":
            await _scroll_to(stage, _given(target), shown)
        case "drag":
            await acting.drag(stage, _given(target), (*command.through, _given(command.destination)), shown)
        case "type":
            await acting.type_text(stage, text, _given(target), shown)
        case "choose":
            await choose(stage, text, _given(target), shown)
        case "check" | "uncheck":
            await acting.set_checked(stage, _given(target), command.verb == "check", shown)
        case "upload":
            await acting.act_on(stage, _given(target), "upload", shown, Action("upload", text=text))
        case "expect" | "expect new" | "expect no" | "wait for" if not text.strip():
            raise StepError(f"There is no text for {command.verb} to look for: the value is empty.")
        case "expect":
            await checks.expect(stage, text, command.near, stage.patience)
        case "wait for":
            await checks.expect(stage, text, command.near, stage.patience * _WAIT_FOR_PATIENCE)
        case "expect new":
            await checks.expect_new(stage, text, command.near)
        case "expect no":
            await checks.expect_no(stage, text, command.near)
        case "wait":
            await asyncio.sleep(_seconds(_given(command.number)))
            await stage.current()
        case "read":
            return await reading.read_value(stage, _given(target), shown)
        case "read screen":
            return page_text(await stage.whole())
        case "read list":
            return await reading.read_list(stage, command.near)
        case "read table":
            return await reading.read_table(stage, command.near)
        case verb:
            raise ValueError(f"{verb} is not a step on a device")
    return None


def _given[T](part: T | None) -> T:
    if part is None:
        raise ValueError("The command lacks a part that its verb needs")
    return part


def _seconds(number: str) -> float:
    try:
        seconds = float(number)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= _LONGEST_WAIT:
        raise StepError(f"Cannot wait {quoted(number)} seconds: give a number from 0 to {_LONGEST_WAIT}.")
    return seconds


async def _scroll(stage: Stage, direction: Direction, target: Target[str] | None, shown: Screen | None) -> None:
    element = None if target is None else await locate(stage, target, "point", shown)
    layout = layout_of(await stage.whole())
    if element is not None:
        node = _scroller_named(layout, element.group, direction)
    else:
        movable = scrollers(layout, (direction,))
        node = None if None in movable or not movable else movable[0]
    # A text area scrolls by itself, and is no group.
    area = element if element is not None and "multiline" in element.states else None
    await stage.act(Action("scroll", area, direction=direction, group=None if node is None else layout.groups[node]))


def _scroller_named(layout: Layout, group: Node, direction: Direction) -> Node:
    """The one that the target is in, or the one that it is the title of."""
    axis: tuple[Direction, ...] = ("up", "down") if direction in ("up", "down") else ("left", "right")
    if (node := scroller_of(layout, group, axis)) is not None:
        return node
    around = (inner for scope in (*layout.screen.ancestors(group), None) for inner in layout.below(scope))
    return next((inner for inner in around if more_of(layout, inner) & set(axis)), None)


async def _scroll_to(stage: Stage, target: Target[str], shown: Screen | None) -> None:
    try:
        await reach(stage, target, "point", shown, enabled=False)
    except AmbiguousTargetError:
        # Looking at the first of several does no harm.
        page = await stage.whole()
        first = Target[str](number=page.elements.index(find(page, target, "point")[0]) + 1)
        await reach(stage, first, "point", page, enabled=False)
