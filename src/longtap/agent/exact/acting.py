"""The steps that act on an element, each of which makes sure of its result where it can."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from longtap.agent.exact.locating import locate, reach
from longtap.agent.exact.stage import RefusedError, Stage
from longtap.core.action import Action, ActionKind, Effect
from longtap.core.command import Target
from longtap.core.errors import StepError
from longtap.core.listing import quoted
from longtap.core.matching import find
from longtap.core.picture import on_screen
from longtap.core.pointing import follow
from longtap.core.readback import is_kept
from longtap.core.roles import Purpose
from longtap.core.screen import Element, Point, Screen
from longtap.core.wording import name_element, name_target

_TRIES = 3


async def act_on(
    stage: Stage,
    target: Target[str],
    purpose: Purpose,
    shown: Screen | None,
    action: Action,
    *,
    incidental: bool = False,
) -> tuple[Element, Effect]:
    """Aim `action` at the target. If the page changes under it so that nothing is sent, aim again."""
    shown = shown or stage.screen
    tries = 0
    while True:
        element = await reach(stage, target, purpose, shown, enabled=action.kind != "hover")
        aimed = replace(action, element=element if element.ref else None, point=_place(target, shown))
        page = await stage.whole()
        try:
            return element, await stage.act(aimed, incidental=incidental)
        except RefusedError:
            tries += 1
            if tries == _TRIES or (await stage.whole()).elements == page.elements:
                raise


async def gesture(stage: Stage, kind: ActionKind, target: Target[str], shown: Screen | None) -> None:
    await act_on(stage, target, "tap" if kind == "tap" else "point", shown, Action(kind))


async def drag(stage: Stage, source: Target[str], way: tuple[Target[str], ...], shown: Screen | None) -> None:
    """The last of `way` is the destination."""
    shown = shown or stage.screen
    await reach(stage, way[-1], "point", shown, enabled=False)
    element = await reach(stage, source, "point", shown)
    page, places = await stage.whole(), []
    for target in way:
        stop = await locate(stage, target, "point", shown)
        if stop.place != "visible" or await stage.whole() is not page:
            raise StepError(f"{name_target(source)} and {name_target(target)} do not fit on the screen together.")
        places.append(_place(target, shown) or stop.box.center)
    action = Action("drag", element if element.ref else None, _place(source, shown), through=tuple(places[:-1]))
    await stage.act(replace(action, destination=places[-1], onto=None if way[-1].point else stop))


def _place(target: Target[str], shown: Screen) -> Point | None:
    return target.point and on_screen(target.point, shown)


async def type_text(stage: Stage, text: str, target: Target[str], shown: Screen | None) -> None:
    field, effect = await act_on(stage, target, "type", shown, Action("type", text=text))
    is_password = "password" in field.states
    held = effect.typed
    if held is None:
        now = next((element for element in (await stage.whole()).elements if element.ref == field.ref), None)
        # A phone gives no password away, and a field may be gone once it is full.
        if now is None or now.value is None or (is_password and not now.value):
            return
        held = now.value
    if is_kept(text, held, masked=is_password):
        return
    content = (
        f"{len(held)} characters, not the {len(text)} typed" if is_password else quoted(held) if held else "nothing"
    )
    raise StepError(f"After typing, the {name_element(field)} holds {content}.")


async def set_checked(stage: Stage, target: Target[str], wanted: bool, shown: Screen | None) -> None:
    shown = shown or stage.screen
    box = await locate(stage, target, "check", shown)
    if ("checked" in box.states) == wanted:
        return
    if box.role == "radio" and not wanted:
        raise StepError(f"The {name_element(box)} cannot be unchecked. Check another of its group instead.")
    box, _ = await act_on(stage, target, "check", shown, Action("tap"))
    await confirm_checked(stage, box, target, wanted)


async def confirm_checked(stage: Stage, box: Element, target: Target[str], wanted: bool) -> None:
    before = stage.before[-1]

    def is_done(page: Screen) -> bool:
        same = follow(before, page, box) if box in before.elements else None
        is_named = target.ordinal is None and (target.label or target.role)
        boxes = [same] if same else find(page, target, "check") if is_named else []
        # A ticked row may leave a filtered list, and a switch may ask for confirmation first.
        return not boxes or any(("checked" in now.states) == wanted or now.place == "covered" for now in boxes)

    if not await comes_true(stage, is_done):
        raise StepError(f"The {name_element(box)} was tapped, but is still {'unchecked' if wanted else 'checked'}.")


async def comes_true(stage: Stage, test: Callable[[Screen], bool]) -> bool:
    """Wait for the whole page to pass `test`, with no scrolling."""
    deadline = time.monotonic() + stage.patience
    while not test(await stage.whole()):
        if not await stage.changes_by(deadline):
            return False
    return True
