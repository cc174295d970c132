"""Which children of a node are rows. Compose, Flutter and web pages do not say, so they are told by eye."""

import re
from collections import Counter

from longtap.core.screen import Box, Direction
from longtap.devices.android.hierarchy.controls import role_of_class
from longtap.devices.android.hierarchy.geometry import height, width
from longtap.devices.android.hierarchy.nodes import Node

Band = list[Node]
"""Siblings that stand side by side."""

_LIST = re.compile(r"(?:RecyclerView|ListView|GridView|TableLayout)$")
_SIDEWAYS = re.compile(r"Horizontal|Pager|Workspace|Gallery|TabLayout")


def is_list(node: Node) -> bool:
    """A pager is built on a list whose one row fills it."""
    return bool(_LIST.search(node.kind)) and not _is_pager(node)


def _is_pager(node: Node) -> bool:
    is_filled = len(node.children) == 1 and node.children[0].box == node.box
    return is_filled and node.kind.endswith("RecyclerView") and node.has("scrollable")


def scroll_ways(node: Node) -> frozenset[Direction]:
    """A dump does not say where a list stands, so both ends may hide more."""
    is_labelled_row = node.has("clickable") and bool(node.description) and 4 * height(node.box) < width(node.box)
    # A search scrolls whatever it can, and turning a picker's wheel would change its value.
    if not node.has("scrollable") or is_labelled_row or node.kind.endswith(("Picker", "Spinner", "EditText")):
        return frozenset()
    boxes = [child.box for child in node.children]
    is_one_line = len(boxes) > 1 and all(4 * height(box) > 3 * height(node.box) for box in boxes)
    is_strip = is_one_line and len({box.left for box in boxes}) == len(boxes)
    if _SIDEWAYS.search(node.kind) or node.id == "workspace" or is_strip or _is_pager(node):
        return frozenset({"left", "right"})
    return frozenset({"up", "down"})


def bands_of(children: list[Node]) -> list[Band]:
    """From top to bottom. Within a band, the dump's order holds."""
    placed = sorted((child.content.top, n, child.content) for n, child in enumerate(children) if child.content)
    bands: list[list[int]] = []
    span = Box(0, 0, 0, 0)
    for top, number, box in placed:
        if bands and 4 * (min(span.bottom, box.bottom) - top) > min(height(span), height(box)):
            bands[-1].append(number)
            span = span._replace(bottom=max(span.bottom, box.bottom))
        else:
            bands.append([number])
            span = box
    return [[children[number] for number in sorted(band)] for band in bands]


def row_bands(node: Node, bands: list[Band], *, scrolls: bool) -> list[bool]:
    """For each band, whether it is a row. `scrolls` is for a node that scrolls, or is all that a scroller holds."""
    if len(bands) < 2:
        return [False] * len(bands)
    builds = [_build(band) for band in bands]
    counts = Counter(builds)
    alike = [
        build is not None and counts[build] >= (3 if _is_lone(band) else 2) and (scrolls or not _is_prose(band))
        for band, build in zip(bands, builds, strict=True)
    ]
    is_lazy_column = node.kind == "View" and node.has("scrollable") and not node.description and None not in builds
    if is_lazy_column:
        return [True] * len(bands)
    if scrolls and 2 * sum(alike) >= len(bands):
        # The edges cut the first and last rows short, so that they no longer look like the rest.
        alike[0] |= alike[1] and bands[0][0].box.top <= node.box.top
        alike[-1] |= alike[-2] and max(part.box.bottom for part in bands[-1]) >= node.box.bottom
    return alike


def _build(band: Band) -> tuple[object, ...] | None:
    """What like rows have in common. The lines of a form, and whole sections, are not rows."""
    inner = [node for part in band for node in part.walk() if node.content]
    if len(inner) > 40 or any(role_of_class(node) == "field" or is_list(node) for node in inner):
        return None
    first = band[0]
    if len(band) > 1:
        return first.kind, first.box.left, len(band)
    return first.kind, first.box.left, first.id, first.has("clickable"), first.box.right if first.children else None


def _is_lone(band: Band) -> bool:
    return len(band) == 1 and not any(child.content for child in band[0].children)


def _is_prose(band: Band) -> bool:
    return _is_lone(band) and (not band[0].has("clickable") or role_of_class(band[0]) is not None)
