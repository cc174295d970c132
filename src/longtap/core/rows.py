"""The rows of a list or table, their cells, and what they say."""

from collections.abc import Iterable
from itertools import takewhile

from longtap.core.command import Label
from longtap.core.layout import Layout, Node
from longtap.core.page_text import shown_value
from longtap.core.roles import INPUT_ROLES, TOGGLE_ROLES
from longtap.core.screen import Element
from longtap.core.words import fold, join, matches

# Links that act on a row are no more part of its text than its buttons are.
_ACTIONS = frozenset({"edit", "delete", "remove", "view", "details", "change", "open"})


def text_of(layout: Layout, members: Iterable[int], *, buttons: bool = False) -> str:
    """What these elements say, without the captions of the controls that act on them."""
    elements = [layout.elements[index] for index in members]
    words = [words for element in elements if (words := _words(element, buttons))]
    toggles = [element.label for element in elements if element.role in TOGGLE_ROLES and not words]
    return join(words or toggles[:1])


def rows_saying(layout: Layout, label: Label[str]) -> list[int]:
    """The chief element of each row whose whole text, as `read list` gives it, is `label`."""
    wanted, found = fold(label.text), []
    for row, members in layout.members.items():
        if row is None or label.partial or layout.groups[row].kind != "row":
            continue
        worded = [index for index in members if _words(layout.elements[index], False)]
        could_be = len(worded) > 1 and fold(layout.elements[worded[0]].label) in wanted
        if could_be and matches(label, text_of(layout, worded)):
            found.append(min(worded, key=lambda index: layout.elements[index].role not in ("item", "link")))
    return found


def _words(element: Element, buttons: bool) -> str:
    if element.role in INPUT_ROLES:
        return shown_value(element)
    is_action = element.role == "button" or (element.role == "link" and fold(element.label) in _ACTIONS)
    if element.place == "hover" or element.role in (*TOGGLE_ROLES, "image", "file") or (is_action and not buttons):
        return ""
    return element.label


def rows_of(layout: Layout, container: Node) -> list[int]:
    """A container's own rows, through any wrappers, but not those of a list or table within it."""
    rows = []
    is_marked = container is not None and layout.groups[container].kind in ("table", "list")
    for child in layout.children[container]:
        if layout.is_row(child) and (layout.groups[child].kind == "row" or not _holds_rows(layout, child)):
            rows.append(child)
        elif is_marked and layout.groups[child].kind in ("box", "section"):
            rows += _rows_below(layout, child)
    return rows


def _holds_rows(layout: Layout, group: int) -> bool:
    return any(layout.groups[child].kind == "row" for child in layout.children[group])


def _rows_below(layout: Layout, group: int) -> Iterable[int]:
    for child in layout.children[group]:
        if layout.groups[child].kind == "row":
            yield child
        elif layout.groups[child].kind in ("box", "section"):
            yield from _rows_below(layout, child)


def cells_of(layout: Layout, row: int) -> list[int]:
    return [cell for cell in layout.children[row] if layout.groups[cell].kind in ("cell", "header_cell")]


def is_header_row(layout: Layout, row: int) -> bool:
    kinds = [
        layout.groups[cell].kind
        for cell in cells_of(layout, row)
        if text_of(layout, layout.members[cell], buttons=True)
    ]
    return bool(kinds) and "cell" not in kinds and (len(kinds) > 1 or _is_first(layout, row))


def _is_first(layout: Layout, row: int) -> bool:
    return layout.children[layout.groups[row].parent][0] == row


def header_of(layout: Layout, rows: list[int]) -> int | None:
    """Of the rows of headers at the top, the one that divides the table most finely."""
    leading = list(takewhile(lambda row: is_header_row(layout, row), rows))
    return max(reversed(leading), key=lambda row: len(cells_of(layout, row)), default=None)


def column_of(layout: Layout, header_cell: int) -> list[int]:
    """The cells below a header."""
    header = layout.groups[header_cell].parent
    table = next((g for g in layout.screen.ancestors(header) if layout.groups[g].kind == "table"), None)
    if header is None or table is None or not is_header_row(layout, header):
        return []
    position = spread(layout, header).index(header_cell)
    rows = (spread(layout, row) for row in rows_of(layout, table) if not is_header_row(layout, row))
    return [cells[position] for cells in rows if position < len(cells)]


def spread(layout: Layout, row: int) -> list[int]:
    """The cell in each column."""
    return [cell for cell in cells_of(layout, row) for _ in range(layout.groups[cell].span)]
