"""From rows of text to records: finds the header, and refuses what could put a value under the wrong name."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from longtap.core.errors import InputError
from longtap.core.names import field_name
from longtap.core.words import without_currency
from longtap.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_limit, check_size

MAX_PREAMBLE_ROWS = 30

_PADDING = re.compile(r"\A[\s\0\ufeff\u200b]+|(?<![\s\0\ufeff\u200b])[\s\0\ufeff\u200b]+\Z")
# Composing would swap the variant ideographs in Japanese and Korean names for the common ones.
_COMPOSABLE = re.compile("[^\uf900-\ufaff\U0002f800-\U0002fa1f]+")
_VALUE = re.compile(r"(?!(19|20)\d\d$)[\W_]*\d[\W\d_]*|[^@\s]+@[^@\s]+\.\w+|https?://\S+")
_TITLE = re.compile(r"^# |: \S|\b(19|20)\d\d\b|\b(report|export(ed)?|list)\b", re.I)
_UNIT = re.compile(r"[(\[].{1,12}[)\]]|%|°[CF]|[kmc]?[gm]|ml|m?s|h|min|kWh|USD|EUR|GBP|pcs|units")
_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|totale|totaal|suma|soma|итого|合计|总计|合計|합계", re.I)


class Row(NamedTuple):
    place: str
    """`line 7` or `row 7`, for messages."""
    cells: list[str]
    after_gap: bool = False
    """True if an empty row stands right above it."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def clean_cell(text: str) -> str:
    """Without padding, and with accents in the form that a keyboard gives."""
    text = _PADDING.sub("", text)
    return text if text.isascii() else _COMPOSABLE.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)


def mostly_values(cells: list[str]) -> bool:
    """Numbers, dates and addresses are seldom the names of columns. Years often are."""
    return sum(map(_is_value, cells)) * 2 >= sum(map(bool, cells))


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    """Drops the empty rows, and stops reading at a limit."""
    kept: list[Row] = []
    cells, after_gap = 0, False
    for row in rows:
        if any(row.cells):
            kept.append(row._replace(after_gap=after_gap))
            cells += len(row.filled)
            check_limit(len(kept) - MAX_PREAMBLE_ROWS, MAX_ROWS, "rows")
            check_limit(cells - MAX_COLUMNS, MAX_CELLS, "cells")
        after_gap = not any(row.cells)
    return kept


def to_records(rows: list[Row]) -> list[dict[str, str]]:
    if not rows:
        raise InputError("it is empty")
    header, *body = rows[_header_index(rows) :]
    check_size(len(body), len(header.filled))
    if len(header.filled) > 1:
        # Exports that were joined, or made for printing, repeat their header.
        body = [row for row in body if row.cells != header.cells]
    _check_widths(header, body)
    if body:
        _check_edges(header, body)
    used = {index for row in (header, *body) for index, cell in enumerate(row.cells) if cell}
    check_size(len(body), len(used))
    columns = sorted(used)
    names = unique_names([header.cells[index] or f"column {index + 1}" for index in columns], header.place)
    return [dict(zip(names, map(row.cell, columns), strict=True)) for row in body]


def unique_names(headers: Iterable[str], place: str, name_of: Callable[[str], str] = field_name) -> list[str]:
    written: dict[str, str] = {}
    for header in headers:
        name = name_of(header)
        if name in written:
            raise InputError(f'{place} has "{written[name]}" and "{header}", which would both be {name}. Rename one')
        written[name] = header
    return list(written)


def _is_value(cell: str) -> bool:
    return len(cell) < 300 and _VALUE.fullmatch(cell) is not None


def _header_index(rows: list[Row]) -> int:
    """The header is the first row, unless all above a later one reads as titles and export details."""
    top = rows[:MAX_PREAMBLE_ROWS]
    if all(len(row.filled) == 1 for row in top):
        return _lone_header_index(top)
    width = max(len(row.filled) for row in top)
    header = next((index for index, row in enumerate(top) if not _is_caption(row, width)), 0)
    if header and not _heads_a_table(top[header], top[header + 1 :]):
        return 0
    # Details in two columns, set apart from a wider table.
    wide = next((index for index, row in enumerate(top) if index >= header and len(row.filled) > 2), header)
    is_set_apart = top[wide].after_gap and not mostly_values(top[wide].cells)
    return wide if is_set_apart and _is_narrow(top[header]) else header


def _is_caption(row: Row, width: int) -> bool:
    """A title, a comment, or a detail such as `Exported:, today`."""
    first, *others = row.filled
    is_detail = len(others) == 1 and first.endswith(":") and not others[0].endswith(":")
    return not others or is_detail or (first.startswith("# ") and len(row.filled) < width)


def _heads_a_table(row: Row, below: list[Row]) -> bool:
    """False for an item of a one-column list that has a note beside it."""
    is_followed = sum(len(other.filled) > 1 for other in below) * 2 > len(below)
    return (row.after_gap or is_followed) and not mostly_values(row.cells)


def _is_narrow(row: Row) -> bool:
    """False for a header such as `,name,city`, whose first column has no name."""
    return len(row.filled) <= 2 and bool(row.cells[0] or not row.cells[-1])


def _lone_header_index(rows: list[Row]) -> int:
    """In a single column, only an empty row sets a title apart, and the same gap may follow the header."""
    gaps = [index for index, row in enumerate(rows) if index and row.after_gap]
    if not gaps or (len(rows) > 3 and len(gaps) == len(rows) - 1):
        return 0
    first, second, *rest = (row.filled[0] for row in (rows[0], *rows[gaps[0] :]))
    if _is_value(second) or not rest:
        return 0
    if _TITLE.search(first):
        return gaps[0]
    if gaps[0] > 1:
        return 0
    raise InputError(f'either "{first}" or "{second}" could be its header. Delete the title or the empty row')


def _check_widths(header: Row, body: list[Row]) -> None:
    width = len(header.cells)
    needed = max(index for index, cell in enumerate(header.cells, 1) if cell)
    for row in body:
        if len(row.cells) < needed or any(row.cells[width:]):
            raise InputError(
                f"{row.place} has {len(row.cells)} cells, but the header on {header.place} has {width}. "
                "Give each row a cell for every column, and put quotes around a value that holds the separator"
            )


def _check_edges(header: Row, body: list[Row]) -> None:
    """A second header row, or a row of totals, would be carried out as an item."""
    first, last = body[0], body[-1]
    unnamed = [index for index, cell in enumerate(first.cells) if cell and not header.cells[index]]
    if any(any(first.cells[:index]) for index in unnamed) and not any(map(_is_value, first.cells)):
        raise InputError(
            f"column {unnamed[-1] + 1} has no name on {header.place}, so {first.place} may be the real header. "
            "Keep one header row, with a name for every column"
        )
    units = [index for index, cell in enumerate(first.cells) if cell]
    if len(body) > 1 and all(_is_unit(first.cells[i]) and _is_value(body[1].cell(i)) for i in units):
        raise InputError(f'{first.place} ("{first.filled[0]}") looks like a row of units, not an item. Delete it')
    label, *figures = last.filled
    if len(body) > 1 and _TOTAL.fullmatch(label.rstrip(": ")) and figures and all(map(_is_figure, figures)):
        raise InputError(f'{last.place} ("{label}") looks like a row of totals, not an item. Delete it')


def _is_unit(cell: str) -> bool:
    return _UNIT.fullmatch(cell) is not None or not without_currency(cell)


def _is_figure(cell: str) -> bool:
    return re.fullmatch(r"(?!\+)\W*\d[\W\d]*", cell) is not None
