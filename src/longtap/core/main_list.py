"""Which list or table a page is about, as opposed to those it has for navigation or layout."""

import re
from collections.abc import Iterable
from itertools import pairwise, takewhile

from longtap.core.anchors import find_anchors
from longtap.core.command import Label
from longtap.core.layout import Layout, Node, are_level
from longtap.core.roles import INPUT_ROLES
from longtap.core.rows import header_of, rows_of, text_of
from longtap.core.screen import Element
from longtap.core.words import fold

_EMPTINESS = re.compile(
    r"^(?:there (?:are|is) |you have )?(?:no|0) (?!of )[^\W\d]|\bnothing\b|\bempty\b|暂无|没有|ありません"
)
_PLACEHOLDER = re.compile(
    r"no (?:\w+ )?(?:items|results|records|data|entries|rows|matches)\b.{0,20}|no [\w ]+ (?:yet|found)\W?"
    r"|nothing (?:here|to) .*"
)
_FEW = 60
_WAYS_OUT = frozenset({"link", "tab", "menuitem"})


def main_list(layout: Layout, near: Label[str] | None, *, table: bool) -> list[Node]:
    """The container to read, as a list of one, or of none. The page itself may be it."""
    containers = [node for node in layout.members if _is_container(layout, node) and not _is_layout(layout, node)]
    if near is not None:
        containers = _near(layout, near, containers)
    else:
        in_front = {layout.front, *layout.below(layout.front)}
        containers = [node for node in containers if node in in_front] or containers
        containers = [node for node in containers if not _is_navigation(layout, node) and not _is_notice(layout, node)]
    if table:
        containers = [node for node in containers if _has_columns(layout, node)]
    return [max(containers, key=lambda node: _weight(layout, node))] if containers else []


def is_evidently_empty(layout: Layout, near: Label[str] | None) -> bool:
    """For a page with no list to read: whether that is because the list has no rows."""
    if near is not None:
        return any(_introduces_nothing(layout, anchor) for anchor in find_anchors(layout, near))
    # A lone box to add or search in, with nothing under it yet.
    inputs = [element for element in layout.elements if element.role in INPUT_ROLES]
    is_blank = len(inputs) == 1 and "password" not in inputs[0].states and len(layout.elements) <= _FEW
    return (is_blank and not main_list(layout, None, table=False)) or _says_empty(layout.elements)


def _says_empty(elements: Iterable[Element]) -> bool:
    return any(not element.is_control and _EMPTINESS.search(fold(element.label)) for element in elements)


def _introduces_nothing(layout: Layout, anchor: int) -> bool:
    rest = range(anchor + 1, len(layout.elements))
    under = [layout.elements[i] for i in takewhile(lambda index: not _is_rival_title(layout, anchor, index), rest)]
    is_bare = layout.elements[anchor].role == "heading" and all(
        e.is_control and e.role not in ("link", "item") for e in under
    )
    return is_bare or _says_empty(under[:3])


def is_placeholder(layout: Layout, rows: list[int]) -> bool:
    """Whether the only row is there to say that there are none."""
    if len(rows) != 1 or any(element.is_control for element in layout.inside(rows[0])):
        return False
    return bool(_PLACEHOLDER.fullmatch(fold(text_of(layout, layout.members[rows[0]]))))


def _kind(layout: Layout, node: Node) -> str:
    return "page" if node is None else layout.groups[node].kind


def _is_container(layout: Layout, node: Node) -> bool:
    if _kind(layout, node) in ("table", "list"):
        return True
    if node is not None:
        outer = next((g for g in layout.screen.ancestors(node) if _kind(layout, g) not in ("box", "section")), None)
        if _kind(layout, outer) in ("table", "list"):
            return False
    return bool(rows_of(layout, node))


def _is_layout(layout: Layout, node: Node) -> bool:
    """A few rows that hold whole tables, or headings and much else, only arrange the page."""
    rows = rows_of(layout, node)
    if _kind(layout, node) == "list" or header_of(layout, rows) is not None or len(rows) > 6:
        return False
    holds_table = any(_kind(layout, inner) in ("table", "list") for row in rows for inner in layout.below(row))
    sizes = [len(layout.members[row]) for row in rows]
    return (holds_table and _kind(layout, node) == "table") or (bool(rows) and max(sizes) > 3 * min(sizes) + 6)


def _is_navigation(layout: Layout, node: Node) -> bool:
    """Links and little else, in a bar or in a narrow column beside the content."""
    rows = [row for row in rows_of(layout, node) if layout.members[row]]
    if node is None or not rows:
        return False
    if _is_toolbar(layout, rows) or _is_number_pad([element for row in rows for element in layout.inside(row)]):
        return True
    linked = sum(all(element.role in _WAYS_OUT for element in layout.inside(row)) for row in rows)
    if 2 * linked < len(rows):
        return False
    boxes = [layout.groups[row].box for row in rows]
    if len(rows) > 1 and all(are_level(boxes[0], box) for box in boxes):
        # A search may leave one line of cards, which are taller than any bar.
        return boxes[0].bottom - boxes[0].top <= layout.screen.size[1] / 10
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    width = layout.screen.size[0]
    top = min(box.top for box in boxes)
    content_is_beside = any(
        (element.box.left >= right if left < width / 2 else element.box.right <= left) and element.box.bottom > top
        for element in layout.elements
    )
    return right - left < width / 3 and (right < width / 3 or left > width / 2) and content_is_beside


def _is_toolbar(layout: Layout, rows: list[int]) -> bool:
    """Nothing but buttons, on one line."""
    elements = [element for row in rows for element in layout.inside(row)]
    return len(rows) > 1 and all(e.role == "button" and are_level(elements[0].box, e.box) for e in elements)


def _is_number_pad(elements: list[Element]) -> bool:
    """Bare numbers to tap, side by side: the days of a month, or a pager."""
    are_numbers = all(e.is_control and e.label.isdecimal() and len(e.label) <= 2 for e in elements)
    return are_numbers and any(are_level(one.box, other.box) for one, other in pairwise(elements))


def _is_notice(layout: Layout, node: Node) -> bool:
    """Many sites mark "Deleted 3 users." up as a list."""
    rows = rows_of(layout, node)
    if len(rows) != 1 or any(element.is_control and element.role != "link" for element in layout.inside(node)):
        return False
    return text_of(layout, layout.members[node]).endswith((".", "!")) and _says_empty(layout.elements)


def _has_columns(layout: Layout, node: Node) -> bool:
    rows = rows_of(layout, node)
    return _kind(layout, node) == "table" or (len(rows) > 1 and all(len(layout.members[row]) > 1 for row in rows[:3]))


def _weight(layout: Layout, node: Node) -> float:
    rows = rows_of(layout, node)
    has_header = header_of(layout, rows) is not None
    weight = 0.0
    for row in rows[:200]:
        elements = layout.inside(row)
        is_form = not has_header and any(element.role in ("field", "select") for element in elements)
        is_link = all(element.role in _WAYS_OUT for element in elements)
        # A row that can be ticked or acted on is more likely the page's subject than a row of prose.
        is_handled = any(element.role in ("checkbox", "button", "item") for element in elements)
        size = 20 + min(60, sum(len(element.label) for element in elements))
        weight += size * (0.1 if is_form else 0.5 if is_link else 3 if is_handled else 1)
    if has_header:
        return 4 * weight + 200
    return weight * (1 if _kind(layout, node) in ("table", "list") else 0.5)


def _near(layout: Layout, label: Label[str], containers: list[Node]) -> list[Node]:
    anchors = find_anchors(layout, label)
    headings = [anchor for anchor in anchors if layout.elements[anchor].role == "heading"]
    found = [node for anchor in headings or anchors for node in _around(layout, anchor, containers)]
    return [node for node in found if not _is_navigation(layout, node)] or found


def _around(layout: Layout, anchor: int, containers: list[Node]) -> list[Node]:
    """The list that the anchor introduces, or else the one that it is in."""
    title = layout.elements[anchor]
    path, row = layout.around(anchor), layout.row_of(anchor)
    owner = next((node for node in path if node in containers and row in rows_of(layout, node)), None)
    for scope in (*path, None):
        if scope in containers and (_kind(layout, scope) in ("table", "list") or row is not None):
            return [scope]
        # What other rows hold, such as a pager's own table in the last one, is not introduced by this row.
        if owner is not None and row is not None and scope == layout.groups[row].parent:
            return [owner]
        rivals = [
            index for index in layout.members[scope] if index != anchor and _is_rival_title(layout, anchor, index)
        ]
        end = next((index for index in rivals if index > anchor), len(layout.elements))
        following = [node for node in (scope, *layout.below(scope)) if node in containers]
        if following := [node for node in following if _starts_between(layout, node, anchor, end)]:
            return following if title.role == "heading" else following[:1]
        if rivals or (_kind(layout, scope) == "dialog"):
            break
    return []


def _is_rival_title(layout: Layout, anchor: int, index: int) -> bool:
    title, other = layout.elements[anchor], layout.elements[index]
    is_as_large = other.box.bottom - other.box.top >= title.box.bottom - title.box.top - 1
    return other.role == "heading" and is_as_large and layout.row_of(index) in (None, layout.row_of(anchor))


def _starts_between(layout: Layout, node: Node, anchor: int, end: int) -> bool:
    if firsts := [layout.members[row][0] for row in rows_of(layout, node) if layout.members[row]]:
        return anchor < firsts[0] < end
    top = 0 if node is None else layout.groups[node].box.top
    return layout.elements[anchor].box.top <= top and (
        end == len(layout.elements) or top <= layout.elements[end].box.top
    )
