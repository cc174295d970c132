"""From a target to the one element on the screen that it means."""

import time
from contextlib import suppress

from msgspec.structs import replace

from longtap.agent.exact.searching import ref_of, rewind, seek, sweep
from longtap.agent.exact.stage import RefusedError, Stage
from longtap.core.action import Action
from longtap.core.anchors import find_anchors
from longtap.core.command import Target
from longtap.core.errors import AmbiguousTargetError, StepError
from longtap.core.layout import Layout, layout_of
from longtap.core.matching import are_alike, find, find_indexes
from longtap.core.pointing import find_again, follow
from longtap.core.roles import Purpose
from longtap.core.screen import Element, Screen
from longtap.core.scrollers import WAYS, hides_more, origin_of, scroller_of, scrollers
from longtap.core.stitching import Sighting, View, positions
from longtap.core.wording import explain_absence, explain_cover, name_element, name_matches, name_target

_MOST_HOVERS = 3


async def locate(stage: Stage, target: Target[str], purpose: Purpose, shown: Screen | None) -> Element:
    """The element, wherever on the page it is. It is waited and scrolled for."""
    if target.number is not None or target.point is not None:
        return find_again(shown or stage.screen, await stage.whole(), target)
    if target.ordinal is not None and target.near is None and (counted := await _count_to(stage, target, purpose)):
        return counted

    def is_in_reach(page: Screen) -> bool:
        return bool(find(page, target, purpose) or _rows_named(page, target))

    deadline = time.monotonic() + stage.patience
    if await seek(stage, is_in_reach, stage.patience) and not find(await stage.whole(), target, purpose):
        await _hover_anchor(stage, target, purpose)
        await seek(stage, lambda page: find(page, target, purpose), deadline - time.monotonic())
    return only_match(await stage.whole(), target, purpose)


def only_match(page: Screen, target: Target[str], purpose: Purpose) -> Element:
    indexes = find_indexes(page, target, purpose)
    if not indexes:
        raise StepError(explain_absence(page, target))
    found = [page.elements[index] for index in indexes]
    if not are_alike(found):
        raise ambiguity(page, target, indexes)
    return min(found, key=lambda element: (element.place != "visible", element.place == "covered"))


def ambiguity(page: Screen, target: Target[str], indexes: list[int]) -> AmbiguousTargetError:
    return AmbiguousTargetError(
        f"{name_target(target)} matches {len(indexes)} things: {name_matches(page, indexes)}. "
        "Say which, with near, a role or an ordinal."
    )


async def reach(
    stage: Stage, target: Target[str], purpose: Purpose, shown: Screen | None, *, enabled: bool = True
) -> Element:
    """The element, brought into view, uncovered and, unless it is only to be looked at, `enabled`."""
    deadline = time.monotonic() + stage.patience
    shown = shown or stage.screen
    tried: set[tuple[str, str]] = set()
    while True:
        element = await locate(stage, target, purpose, shown)
        page = await stage.whole()
        if element.place != "visible" and (element.ref, element.place) not in tried and len(tried) < 6:
            tried.add((element.ref, element.place))
            await _uncover(stage, page, element)
            # Finding it afresh could scroll it out of view again.
            if (moved := follow(page, await stage.whole(), element)) is None or moved.place != "visible":
                continue
            element, page = moved, await stage.whole()
        if element.place == "covered":
            obstacle = explain_cover(page, element)
        elif element.place != "visible":
            obstacle = f"The {name_element(element)} could not be brought into view."
        elif enabled and "disabled" in element.states:
            obstacle = f"The {name_element(element)} is disabled."
        else:
            return element
        if not await stage.changes_by(deadline):
            raise StepError(obstacle)


async def _uncover(stage: Stage, page: Screen, element: Element) -> None:
    layout = layout_of(page)
    if element.place == "hover":
        around = (other for group in page.ancestors(element.group) for other in layout.inside(group))
        if neighbour := next((other for other in around if other.place in ("visible", "offscreen")), None):
            await _hover(stage, neighbour)
    elif element.place == "offscreen" or page.keyboard or (layout.front is None and scrollers(layout)):
        # Scrolling also brings a thing out from under a fixed bar.
        with suppress(RefusedError):
            await stage.act(Action("reveal", element), incidental=True)


async def _hover(stage: Stage, element: Element) -> None:
    with suppress(RefusedError):
        if element.place == "offscreen":
            await stage.act(Action("reveal", element), incidental=True)
            element = next((other for other in stage.screen.elements if other.ref == element.ref), element)
        await stage.act(Action("hover", element), incidental=True)


def _rows_named(page: Screen, target: Target[str]) -> list[int]:
    """One anchor for each row that the target's `near` names."""
    layout = layout_of(page)
    anchors = find_anchors(layout, target.near) if target.near else []
    rows = {layout.row_of(anchor): anchor for anchor in anchors if page.elements[anchor].place != "covered"}
    return [anchor for row, anchor in rows.items() if row is not None or len(rows) == 1]


async def _hover_anchor(stage: Stage, target: Target[str], purpose: Purpose) -> None:
    """Some pages build a row's controls only once the pointer is over it."""
    page = await stage.whole()
    anchors = _rows_named(page, target)
    answering = []
    for anchor in anchors[:_MOST_HOVERS]:
        await _hover(stage, page.elements[anchor])
        if find(await stage.whole(), target, purpose):
            answering.append(anchor)
    if len(answering) > 1 or (answering and len(anchors) > _MOST_HOVERS):
        raise ambiguity(page, target, anchors)
    if answering and answering != anchors[-1:]:
        await _hover(stage, page.elements[answering[0]])


async def _count_to(stage: Stage, target: Target[str], purpose: Purpose) -> Element | None:
    """Settle an ordinal in a list that builds its rows as they come into view. None if there is no such list."""
    each = replace(target, ordinal=None)
    layout = layout_of(await stage.whole())
    holders = {scroller_of(layout, element.group) for element in find(layout.screen, each, purpose)}
    hiding = [node for node in scrollers(layout) if node in holders and any(hides_more(layout, node, w) for w in WAYS)]
    if not hiding or target.ordinal is None:
        return None
    scroller = ref_of(layout, hiding[0])
    page = await rewind(stage, scroller, "down" if target.ordinal == -1 else "up")
    if target.ordinal == -1:
        return None
    views: list[View] = []
    pages = sweep(stage, scroller, "down")
    while True:
        found = sorted(find_indexes(page, each, purpose), key=lambda index: page.elements[index].box.top)
        views.append(_view(layout_of(page), found))
        passed = positions(views)[-1]
        if passed + len(found) >= target.ordinal:
            return page.elements[found[target.ordinal - 1 - passed]]
        if (following := await anext(pages, None)) is None:
            raise StepError(f"Found no {name_target(target)}: there are {passed + len(found)}.")
        page = following


def _view(layout: Layout, found: list[int]) -> View:
    def sighting(index: int) -> Sighting:
        element, row = layout.elements[index], layout.row_of(index)
        words = [element] if row is None else layout.inside(row)
        return Sighting(element.ref, tuple(other.label for other in words if other.place != "hover"), element.box.top)

    group = layout.elements[found[-1]].group if found else None
    return View([sighting(index) for index in found], origin_of(layout, group, scroller_of(layout, group)))
