"""A table's rows as records, keyed by its header."""

from itertools import takewhile
from typing import NamedTuple

from longtap.core.layout import Layout, Node
from longtap.core.names import field_name
from longtap.core.roles import TOGGLE_ROLES
from longtap.core.rows import cells_of, header_of, is_header_row, rows_of, spread, text_of
from longtap.core.screen import Box
from longtap.core.words import join


class Column(NamedTuple):
    key: str
    """Empty for a column with no title, such as one of tick boxes or buttons."""
    box: Box


def find_header(layout: Layout, container: Node, *, guess: bool) -> int | None:
    """The header row, which a scrolling grid keeps apart from its body. `guess` allows a first row of plain words."""
    rows = rows_of(layout, container)
    if (header := header_of(layout, rows)) is not None or not rows:
        return header
    width = len(spread(layout, rows[0]))
    earlier = (row for row in range(rows[0] - 1, -1, -1) if layout.groups[row].kind == "row")
    above = next(earlier, None)
    if above is not None and is_header_row(layout, above) and len(spread(layout, above)) == width:
        return above
    titles = layout.inside(rows[0])
    are_words = all(
        title.role in ("text", "link", "heading") and not any(map(str.isdigit, title.label)) for title in titles
    )
    return rows[0] if guess and titles and are_words else None


def body_of(layout: Layout, container: Node, header: int | None) -> list[int]:
    """The rows of data: not headers, and not the notes and subheadings that run across the table."""
    rows = [row for row in rows_of(layout, container) if layout.members[row]]
    leading = set(takewhile(lambda row: is_header_row(layout, row), rows)) if header is not None else set()

    def is_banner(row: int) -> bool:
        cells = cells_of(layout, row)
        return len(cells) == 1 and layout.groups[cells[0]].span > 1

    titles = None if header is None else [element.label for element in layout.inside(header)]
    return [
        row
        for row in rows
        if row not in leading and not is_banner(row) and (row != header and not _repeats(layout, row, titles))
    ]


def _repeats(layout: Layout, row: int, titles: list[str] | None) -> bool:
    return is_header_row(layout, row) and [element.label for element in layout.inside(row)] == titles


def columns_of(layout: Layout, header: int) -> list[Column]:
    """Keys follow the rule for the columns of a data file."""
    parts = [(layout.members[cell], layout.groups[cell].box) for cell in spread(layout, header)]
    columns: list[Column] = []
    for members, box in parts or [([index], layout.elements[index].box) for index in layout.members[header]]:
        titles = [index for index in members if layout.elements[index].role not in TOGGLE_ROLES]
        # Beside its title, a header may have a sort rank and arrows.
        worded = [index for index in titles if any(map(str.isalpha, layout.elements[index].label))] or titles
        if all(layout.elements[index].role in ("link", "button") for index in worded):
            # Icons such as "Toggle sorting" have words too, but take less room than the title.
            worded = sorted(worded, key=lambda index: layout.elements[index].box.area)[-1:]
        title = text_of(layout, worded) or text_of(layout, worded[:1], buttons=True)
        columns.append(Column(_unused(field_name(title), columns) if title else "", box))
    return columns


def _unused(name: str, columns: list[Column]) -> str:
    taken = {column.key for column in columns}
    return next(key for key in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if key not in taken)


def record_of(layout: Layout, row: int, columns: list[Column]) -> dict[str, str]:
    cells = spread(layout, row)
    if not columns:
        parts = [layout.members[cell] for cell in cells] or [[index] for index in layout.members[row]]
        return {f"column_{n}": _cell_text(layout, members) for n, members in enumerate(parts, 1)}
    if len(cells) == len(columns):
        parts = [[] if n and cells[n - 1] == cell else layout.members[cell] for n, cell in enumerate(cells)]
    else:
        parts = _by_position(layout, row, columns)
    record = {}
    for number, (column, members) in enumerate(zip(columns, parts, strict=True), 1):
        if column.key:
            record[column.key] = _cell_text(layout, members) or _lone_caption(layout, members, column.key)
        elif any(layout.elements[index].role == "text" for index in members):
            record[f"column_{number}"] = text_of(layout, members)
    return record


def _by_position(layout: Layout, row: int, columns: list[Column]) -> list[list[int]]:
    """For a row that lacks some cells, or marks none."""
    parts: list[list[int]] = [[] for _ in columns]
    for index in layout.members[row]:
        # A phone's row is one control as wide as the row, whose words stand in a cell.
        cell = next((cell for cell in cells_of(layout, row) if layout.members[cell] == [index]), None)
        box = layout.elements[index].box
        if cell is not None and layout.elements[index].role == "item":
            box = layout.groups[cell].box
        overlaps = [min(box.right, column.box.right) - max(box.left, column.box.left) for column in columns]
        part = parts[overlaps.index(max(overlaps))]
        # What stands well clear of a filled column is in one that has no title.
        if not part or max(overlaps) > box.top - box.bottom:
            part.append(index)
    return parts


def _lone_caption(layout: Layout, members: list[int], key: str) -> str:
    """Under a title such as Status, one button or a link that says "Open" is the cell's value."""
    shown = [index for index in members if layout.elements[index].place != "hover"]
    return text_of(layout, shown, buttons=True) if len(shown) == 1 and key not in ("action", "actions") else ""


def _cell_text(layout: Layout, members: list[int]) -> str:
    """A cell that holds only a tick box or an icon says what that means."""
    elements = [layout.elements[index] for index in members]
    if len(elements) == 1 and elements[0].role in TOGGLE_ROLES:
        return "yes" if "checked" in elements[0].states else "no"
    return text_of(layout, members) or join(element.label for element in elements if element.role == "image")
