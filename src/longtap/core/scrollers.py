"""Where scrolling could show something that even a survey of the page does not list."""

from typing import Literal

from longtap.core.layout import Layout, Node
from longtap.core.screen import Box, Direction, Element

Way = Literal["up", "down"]
WAYS: tuple[Way, Way] = ("down", "up")


def more_of(layout: Layout, node: Node) -> frozenset[Direction]:
    return layout.screen.more if node is None else layout.groups[node].more


def view_of(layout: Layout, node: Node) -> Box:
    return Box(0, 0, *layout.screen.size) if node is None else layout.groups[node].box


def scroller_of(layout: Layout, node: Node, ways: tuple[Direction, ...] = WAYS) -> Node:
    return next((group for group in layout.screen.ancestors(node) if layout.groups[group].more & set(ways)), None)


def scrollers(layout: Layout, ways: tuple[Direction, ...] = WAYS) -> list[Node]:
    """Those that nothing stands in front of, the largest first and the page last."""
    is_modal = layout.front is not None and any(element.place == "covered" for element in layout.elements)
    within = {*layout.below(layout.front), layout.front} if is_modal else layout.members
    found = [node for node in within if more_of(layout, node) & set(ways)]
    return sorted(found, key=lambda node: 0 if node is None else -layout.groups[node].box.area)


def is_partial(layout: Layout) -> bool:
    return any(hides_more(layout, node, way) for node in scrollers(layout) for way in WAYS)


def hides_more(layout: Layout, node: Node, way: Way) -> bool:
    """Whether it looks like a phone's list or a virtual one, which build their rows only as they come into view."""
    if way not in more_of(layout, node):
        return False
    view = view_of(layout, node)
    height = view.bottom - view.top
    rows = [layout.groups[group].box for group in layout.below(node) if layout.is_row(group)]
    boxes = [*rows, *(element.box for element in layout.inside(node))]
    content = [layout.groups[group].box for group in layout.below(node)]
    extent = max((_beyond(box, view, way)[1] for box in (*boxes, *content)), default=0)
    if extent <= 0:
        # A page that scrolls only by its margin has nothing at the edge.
        return node is not None or any(_beyond(box, view, way)[1] > -height / 8 for box in boxes)
    if not rows:
        return False
    gap = height / 2 if node is None else 0.9 * (rows[-1].bottom - rows[-1].top)
    return _known_reach(boxes, view, way, gap if node is None else max(gap, height / 2)) < extent - gap


def farthest(layout: Layout, node: Node, way: Way) -> Element | None:
    """The farthest element that can be jumped to without passing over anything unknown."""
    view = view_of(layout, node)
    elements = [element for element in layout.inside(node) if scroller_of(layout, element.group) == node]
    height = view.bottom - view.top
    reach = _known_reach([element.box for element in elements], view, way, height / 2)
    known = [e for e in elements if e.place == "offscreen" and height / 2 < _beyond(e.box, view, way)[0] <= reach]
    return max(known, key=lambda element: (_beyond(element.box, view, way)[0], -element.box.left), default=None)


def origin_of(layout: Layout, container: Node, scroller: Node) -> int | None:
    """The top of the scrolled content, where some group is evidently as tall as all of it."""
    path = [layout.groups[group].box for group in layout.screen.ancestors(container)]
    if scroller is not None:
        path = path[: list(layout.screen.ancestors(container)).index(scroller)]
    view = view_of(layout, scroller)
    return next((box.top for box in reversed(path) if box.bottom - box.top > view.bottom - view.top), None)


def _beyond(box: Box, view: Box, way: Way) -> tuple[int, int]:
    """How far past the edge a box starts and ends."""
    if way == "down":
        return box.top - view.bottom, box.bottom - view.bottom
    return view.top - box.bottom, view.top - box.top


def _known_reach(boxes: list[Box], view: Box, way: Way, gap: float) -> int:
    """How far past the edge content goes on before the first blank wider than `gap`."""
    reach = 0
    for start, end in sorted(_beyond(box, view, way) for box in boxes):
        if start > reach + gap:
            break
        reach = max(reach, end)
    return reach
