"""One window's nodes as controls, text and the groups around them."""

from itertools import pairwise
from typing import NamedTuple

from longtap.core.layout import are_level
from longtap.core.screen import Box, GroupKind, Role
from longtap.devices.android.hierarchy import controls
from longtap.devices.android.hierarchy.captions import lend_captions
from longtap.devices.android.hierarchy.covering import hide_lower_layers
from longtap.devices.android.hierarchy.geometry import common, hull
from longtap.devices.android.hierarchy.nodes import Node
from longtap.devices.android.hierarchy.parts import Bunch, Part, Piece, bunches_in, pieces_in
from longtap.devices.android.hierarchy.rows import Band, bands_of, is_list, list_rows, row_bands, scroll_ways


class _Setting(NamedTuple):
    """Where a node stands."""

    screen: Box
    in_row: bool = False
    is_row: bool = False
    role: Role | None = None
    """What its siblings or its list show it to be, though it may not say that it can be tapped."""
    fills_scroller: bool = False


def parts_of_window(root: Node, screen: Box) -> list[Part]:
    parts = _parts(root, _Setting(screen))
    _clip(parts, common(root.box, screen))
    lend_captions(pieces_in(parts))
    return parts


def _parts(node: Node, setting: _Setting) -> list[Part]:
    ways = scroll_ways(node)
    inner = _children(node, setting, scrolls="down" in ways or setting.fills_scroller) if node.children else []
    role = controls.own_role(node) or setting.role
    is_container = bool(ways) or is_list(node)
    if _is_drawn(node, setting.screen):
        return [Piece(node.ref, "image", node.description, node.box, states=frozenset({"drawn"}), is_taken=True)]
    if role == "field":
        parts = controls.field(node, inner)
    elif role in ("select", "slider"):
        parts = controls.chooser(node, role, inner)
    elif not is_container and (role or _takes_taps(node, inner, setting.screen)):
        parts = controls.tappable(node, role, inner, _usual_role(node, setting))
    else:
        parts = controls.plain(node, inner)
    if is_container:
        has_rows = any(isinstance(part, Bunch) and part.kind == "row" for part in parts)
        kind: GroupKind = "table" if node.kind == "TableLayout" else "list" if is_list(node) or has_rows else "box"
        return [Bunch(f"{node.ref}+", kind, node.box, parts, ways)]
    return [Bunch(f"{node.ref}+", "box", node.box, parts)] if len(parts) > 1 else parts


def _is_drawn(node: Node, screen: Box) -> bool:
    """A large view with no words, such as a calendar's month. One as wide as the screen is more often a scrim."""
    is_bare = node.kind == "View" and not (node.children or node.text or node.description)
    is_custom = is_bare and node.has("clickable") and 10 * node.box.area > screen.area and node.box.left > 0
    return is_custom or node.is_surface


def _takes_taps(node: Node, inner: list[Part], screen: Box) -> bool:
    """A whole page or panel may be clickable only to keep taps from what is behind it."""
    if not (node.has("clickable") or (node.has("long-clickable") and not inner and not node.text)):
        return False
    is_panel = 2 * node.box.area > screen.area and len(pieces_in(inner)) > 2
    return not is_panel and not any(bunch.kind in ("list", "table") for bunch in bunches_in(inner))


def _usual_role(node: Node, setting: _Setting) -> Role:
    if setting.is_row or "\n" in node.description:
        return "item"
    # The words of a link count as its row's, and those of a button do not.
    return "link" if setting.in_row and any(inner.text.strip() for inner in node.walk()) else "button"


def _children(node: Node, setting: _Setting, *, scrolls: bool) -> list[Part]:
    bands = bands_of(node.children)
    in_row = setting.in_row or setting.is_row
    if is_list(node):
        bands = [[child] for band in bands for child in band]
        are_rows = list_rows([child for (child,) in bands])
    else:
        are_rows = [False] * len(bands) if in_row and not scrolls else row_bands(node, bands, scrolls=scrolls)
    # A ListView takes the taps on its rows itself.
    lent: Role | None = "item" if is_list(node) and node.has("clickable") else None
    made: dict[Node, list[Part]] = {}
    parts: list[Part] = []
    for band, is_row in zip(bands, are_rows, strict=True):
        role = lent if is_row else "tab" if _are_tabs(band) else None
        is_wrapped_row = setting.is_row and not node.has("clickable") and len(bands) == 1
        is_all = scrolls and not is_row and len(bands) == len(band) == 1
        inner = _Setting(setting.screen, in_row or is_row, (is_row or is_wrapped_row) and len(band) == 1, role, is_all)
        for child in band:
            made[child] = _parts(child, inner)
        within = [part for child in band for part in made[child]]
        if is_list(node) and not is_row:
            for heading in pieces_in(within):
                heading.role = "heading"
        parts += _as_row(band, within) if is_row else within
    if len(made) > 1:
        hide_lower_layers([(child, made[child]) for child in node.children if child in made], setting.screen)
    return parts


def _are_tabs(band: Band) -> bool:
    """The chosen tab is often not clickable."""
    chosen = [node for node in band if node.has("selected")]
    others = [node for node in band if node not in chosen]
    return len(chosen) == 1 and bool(others) and all(o.has("clickable") and o.kind == chosen[0].kind for o in others)


def _as_row(band: Band, parts: list[Part]) -> list[Part]:
    only = parts[0] if len(parts) == 1 else None
    if isinstance(only, Bunch) and only.kind == "box" and not only.more:
        parts = only.parts
    pieces = pieces_in(parts)
    if not pieces:
        return parts
    ref = f"{band[0].ref}="
    boxes = [piece.words_box or piece.box for piece in pieces]
    is_one_line = all(a.right <= b.left + 2 and are_level(a, b) for a, b in pairwise(boxes))
    if len(pieces) > 1 and is_one_line and all(bunch.kind == "box" and not bunch.more for bunch in bunches_in(parts)):
        parts = [Bunch(f"{piece.ref}|", "cell", box, [piece]) for piece, box in zip(pieces, boxes, strict=True)]
    return [Bunch(ref, "row", hull(node.box for node in band), parts)]


def _clip(parts: list[Part], view: Box) -> None:
    """Older dumps give a node's whole box, though a list or the screen cuts it off."""
    for part in parts:
        seen = common(part.box, view)
        if seen.area:
            part.box = seen
        elif isinstance(part, Piece):
            part.place = "offscreen"
        if isinstance(part, Bunch):
            _clip(part.parts, seen if part.more or part.kind == "list" else view)
