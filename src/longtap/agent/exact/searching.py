"""Waiting and scrolling until a page shows something."""

import time
from collections.abc import AsyncIterator, Callable

from longtap.agent.exact.stage import RefusedError, Stage
from longtap.core.action import Action
from longtap.core.errors import StepError
from longtap.core.layout import Layout, Node, layout_of
from longtap.core.screen import Screen
from longtap.core.scrollers import WAYS, Way, farthest, hides_more, is_partial, more_of, scrollers

MAX_SCROLLS = 1000
_MAX_GROWTHS = 30
"""How often a feed may load more before a search gives up on it."""
_GRACE = 1.0
"""Seconds that a missing thing has to arrive by itself, before an ordinary page is scrolled in case it loads more."""


async def seek[T](stage: Stage, probe: Callable[[Screen], T], patience: float) -> T:
    """The first true result of `probe` on the whole page, or else its last result."""
    started = time.monotonic()
    deadline = started + patience
    has_scrolled = False
    while not (found := probe(page := await stage.whole())):
        is_overdue = time.monotonic() >= started + min(_GRACE, patience)
        if is_partial(layout_of(page)) or (is_overdue and not has_scrolled):
            has_scrolled = True
            if found := await scan(stage, probe, thorough=True):
                break
        if has_scrolled:
            if not await stage.changes_by(deadline):
                break
        elif not await stage.changes_by(started + min(_GRACE, patience)):
            started -= _GRACE
    return found


async def scan[T](stage: Stage, probe: Callable[[Screen], T], *, thorough: bool = False) -> T:
    """Like `seek` with no waiting. Only what hides rows is scrolled, or if `thorough`, whatever might load more."""
    if (page := await stage.whole()).keyboard and not probe(page):
        await stage.put_keyboard_away()
    layout = layout_of(await stage.whole())
    found = probe(layout.screen)
    for scroller in [] if found else [ref_of(layout, node) for node in scrollers(layout)]:
        for way in WAYS:
            async for page in sweep(stage, scroller, way, thorough=thorough and way == "down"):
                if found := probe(page):
                    return found
    return found


async def sweep(stage: Stage, scroller: str | None, way: Way, *, thorough: bool = False) -> AsyncIterator[Screen]:
    """Scroll a group, or the page, to its end. Each page yielded overlaps the one before."""
    layout = layout_of(await stage.whole())
    is_virtual, growths = False, 0
    for _ in range(MAX_SCROLLS):
        node = node_of(layout, scroller)
        if (scroller is not None and node is None) or way not in more_of(layout, node):
            return
        is_virtual = is_virtual or hides_more(layout, node, way)
        if not is_virtual and not (thorough and any(map(layout.is_row, layout.below(node)))):
            return
        try:
            await stage.act(_stride(layout, node, way), incidental=True)
        except RefusedError:
            return
        earlier, layout = layout, layout_of(await stage.whole())
        if _looks(earlier, scroller) == _looks(layout, scroller):
            return
        yield layout.screen
        growths += not is_virtual and len(layout.elements) > len(earlier.elements)
        if growths > _MAX_GROWTHS:
            break
    raise StepError("The list does not come to an end. Narrow it first, with a search or a filter.")


async def rewind(stage: Stage, scroller: str | None, way: Way) -> Screen:
    async for _ in sweep(stage, scroller, way):
        pass
    return await stage.whole()


def ref_of(layout: Layout, node: Node) -> str | None:
    return None if node is None else layout.groups[node].ref


def node_of(layout: Layout, ref: str | None) -> Node:
    return next((node for node, group in enumerate(layout.groups) if group.ref == ref), None)


def _stride(layout: Layout, node: Node, way: Way) -> Action:
    if element := farthest(layout, node, way):
        return Action("reveal", element)
    return Action("scroll", direction=way, group=None if node is None else layout.groups[node])


def _looks(layout: Layout, scroller: str | None) -> list[object]:
    node = node_of(layout, scroller)
    boxes = (layout.groups[group].box for group in layout.children[node])
    return [*boxes, *((element.label, element.box) for element in layout.inside(node))]
