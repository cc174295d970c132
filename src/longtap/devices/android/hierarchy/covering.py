"""What lies under something else. A dump lists it as if it could be seen."""

from collections.abc import Sequence

from longtap.core.screen import Box
from longtap.devices.android.hierarchy.geometry import common, height, hull, outside, tappable_part
from longtap.devices.android.hierarchy.nodes import Node
from longtap.devices.android.hierarchy.parts import Part, Piece, bunches_in, pieces_in

_ENOUGH = 200
"""No more things than this are compared in pairs."""


def cover(parts: Sequence[Part], obstacles: Sequence[Box]) -> None:
    """What is half hidden shrinks, so that taps and swipes land on the part that shows."""
    for piece in pieces_in(parts):
        _cover(piece, obstacles)
    for scroller in (bunch for bunch in bunches_in(parts) if bunch.more):
        for obstacle in obstacles:
            if common(scroller.box, obstacle).area and obstacle.left <= scroller.box.center.x < obstacle.right:
                scroller.box = outside(scroller.box, obstacle) or scroller.box


def _cover(piece: Piece, obstacles: Sequence[Box]) -> None:
    if piece.place == "visible":
        free = tappable_part(piece.box, obstacles)
        piece.box, piece.place = free or piece.box, "visible" if free else "covered"


def float_controls(parts: Sequence[Part], screen: Box) -> None:
    """A list scrolls under the bars and floating buttons that lie across it."""
    controls = [
        piece
        for piece in pieces_in(parts)
        if piece.is_control and piece.label and piece.place == "visible" and 8 * piece.box.area < screen.area
    ]
    for scroller in (bunch for bunch in bunches_in(parts) if "down" in bunch.more):
        inside = set(pieces_in(scroller.parts))
        across = (c.box for c in controls if c not in inside and common(c.box, scroller.box).area)
        floating = [box for box in across if 2 * box.area < scroller.box.area][:_ENOUGH]
        for piece in inside if floating else ():
            _cover(piece, floating)


def hide_lower_layers(siblings: list[tuple[Node, list[Part]]], screen: Box) -> None:
    """A page stays in the tree when a sheet, a drawer or another page is drawn over it."""
    orders = [node.attributes.get("drawing-order", "") for node, _ in siblings]
    if len(set(orders)) == len(orders):
        siblings = [pair for _, pair in sorted(zip(orders, siblings, strict=True), key=lambda o: (len(o[0]), o[0]))]
    pages = [n for n, (node, _) in enumerate(siblings) if 5 * node.box.area > 2 * screen.area]
    for number in pages[-4:]:
        page, parts = siblings[number]
        above = [(node, inner) for node, inner in siblings[number + 1 :] if common(node.box, page.box).area]
        lower = [piece for piece in pieces_in(parts) if piece.place == "visible"]
        upper = [p for _, inner in above for p in pieces_in(inner) if 4 * p.box.area < screen.area]
        if _is_layer(page.box, lower, upper):
            sheet = hull(node.box for node, inner in above if inner)
            for piece in lower:
                _cover(piece, [sheet])


def _is_layer(page: Box, lower: list[Piece], upper: list[Piece]) -> bool:
    """Bars and floating buttons keep to a page's edges. A layer reaches its middle, and runs into its words."""
    margin = 2 * height(page) // 5
    middle = page._replace(top=page.top + margin, bottom=page.bottom - margin)
    if sum(bool(piece.label) for piece in upper) < 3 or not any(common(piece.box, middle).area for piece in upper):
        return False
    words = [piece.words_box or piece.box for piece in lower if piece.label and 4 * piece.box.area < page.area]
    clashes = sum(any(common(box, piece.box).area for piece in upper[:_ENOUGH]) for box in words[:_ENOUGH])
    return clashes >= 2 and 4 * clashes >= min(len(words), _ENOUGH)
