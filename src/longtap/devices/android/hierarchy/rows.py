"""Which children of a node are rows. Compose, Flutter and web pages do not say, so they are told by eye."""

import re
from collections import Counter
from typing import NamedTuple

from longtap.core.screen import Box, Direction
from longtap.devices.android.hierarchy.controls import role_of_class
from longtap.devices.android.hierarchy.geometry import height, width
from longtap.devices.android.hierarchy.nodes import Node

type Band = list[Node]
"""Siblings that stand side by side."""

_MOST_PARTS = 40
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
    is_lazy = node.kind == "View" and node.has("scrollable") and not node.description
    if is_lazy and None not in builds and all(len(band) == 1 for band in bands):
        return [True] * len(bands)
    counts = Counter(builds)
    alike = [
        number
        for number, (band, build) in enumerate(zip(bands, builds, strict=True))
        if build and counts[build] >= (3 if _is_lone(band) else 2) and (scrolls or not _is_prose(band))
    ]
    frames = {build.frame for number in alike if (build := builds[number])}

    def is_row(number: int, band: Band, build: _Build | None) -> bool:
        """A row may lack a part that the others have. The edges cut the first and last ones short."""
        if build is None:
            return False
        is_cut = scrolls and (band[0].box.top <= node.box.top or band[-1].box.bottom >= node.box.bottom)
        if is_cut and (number - 1 in alike or number + 1 in alike):
            return True
        return build.frame in frames and (not _is_prose(band) or alike[0] <= number <= alike[-1])

    return [is_row(number, band, build) for number, (band, build) in enumerate(zip(bands, builds, strict=True))]


class _Build(NamedTuple):
    """What like rows have in common."""

    frame: tuple[object, ...]
    inside: tuple[object, ...]


def _build(band: Band) -> _Build | None:
    """The lines of a form, a line of chips and whole sections are not rows."""
    inner = [node for part in band for node in part.walk() if node.content]
    if len(inner) > _MOST_PARTS or any(role_of_class(node) == "field" or is_list(node) for node in inner):
        return None
    first = band[0]
    if len(band) > 1 and all(part.has("clickable") and part.kind == first.kind for part in band):
        return None
    is_container = len(band) == 1 and (first.has("clickable") or not _is_lone(band))
    frame = first.kind, first.id, first.has("clickable"), first.box.left, first.box.right if is_container else None
    if not is_container or first.has("clickable"):
        return _Build(frame, (len(band),))
    lead = first
    while not lead.has("clickable") and (child := next((c for c in lead.children if c.content), None)):
        lead = child
    return _Build(frame, (lead.kind, lead.has("clickable")))


def _is_lone(band: Band) -> bool:
    return len(band) == 1 and not any(child.content for child in band[0].children)


def _is_prose(band: Band) -> bool:
    return _is_lone(band) and (not band[0].has("clickable") or role_of_class(band[0]) is not None)


def list_rows(children: list[Node]) -> list[bool]:
    """For each child of a list, whether it is a row. Among rows that can be tapped, a lone text is a heading."""
    are_tappable = 2 * sum(child.has("clickable") for child in children) > len(children)
    return [not (are_tappable and _is_one_text(child)) for child in children]


def _is_one_text(node: Node) -> bool:
    inner = node.walk()
    is_inert = not any(part.has("clickable") or part.has("checkable") or role_of_class(part) for part in inner)
    return is_inert and sum(bool(part.text or part.description) for part in inner) == 1
