"""The rows of an xlsx workbook, as its cells show them."""

import re
import warnings
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.escape import unescape

from longtap.core.errors import InputError
from longtap.tables.cell_format import shown
from longtap.tables.grid import MAX_PREAMBLE_ROWS, Row, clean_cell, filled_rows
from longtap.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES, check_limit

# Empty cells cost time too, and a tiny file can place a cell millions of rows or columns away.
_MAX_VISITED_CELLS = 5 * MAX_CELLS
_NOTES_TITLE = re.compile(r"read ?me|notes?|about|info|instructions|cover|help", re.IGNORECASE)
# openpyxl has no error of its own for a damaged file. SyntaxError is the base of the XML parsers' errors.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError, LookupError, ValueError, TypeError)


def workbook_rows(data: bytes, sheet_name: str | None) -> list[Row]:
    try:
        _check_unpacked_size(data)
        with warnings.catch_warnings(action="ignore"):  # They are about features that saving would lose.
            rows = _Workbook(data).table(sheet_name)
    except _DAMAGE as error:
        raise InputError(f"it is damaged, or not an xlsx workbook ({error})") from error
    # A sheet has no ragged rows: it only leaves out the empty cells at a row's end.
    width = max((len(row.cells) for row in rows), default=0)
    check_limit(width * len(rows), _MAX_VISITED_CELLS, "cells, counting empty ones")
    return [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in rows]


def _check_unpacked_size(data: bytes) -> None:
    """Counting tags refuses in a moment what would take openpyxl many seconds to reach."""
    with ZipFile(BytesIO(data)) as archive:
        check_limit(sum(entry.file_size for entry in archive.infolist()), MAX_UNPACKED_BYTES, "bytes when unpacked")
        for entry in archive.infolist():
            with archive.open(entry) as part:
                # With no size given, a part that understates its own would be unpacked whole.
                xml = part.read(entry.file_size + 1)
            check_limit(xml.count(b"</c></row>") - MAX_PREAMBLE_ROWS, MAX_ROWS, "rows")
            check_limit(xml.count(b"</c>") - MAX_COLUMNS, MAX_CELLS, "cells")


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._book: Any = self._open(data_only=True)

    def table(self, name: str | None) -> list[Row]:
        sheets = self._book.worksheets
        if name is not None:
            named = [sheet for sheet in sheets if sheet.title.casefold() == name.casefold()]
            if not named:
                raise InputError(f'it has no sheet "{name}", only {_titles(sheets)}')
            return self._rows(named[0])
        filled: dict[Any, list[Row]] = {}
        for sheet in sheets:
            if sheet.sheet_state == "visible" and (rows := self._rows(sheet)):
                if not filled and sheet is self._book.active and _is_wide_table(rows):
                    return rows
                filled[sheet] = rows
        tables = [sheet for sheet, rows in filled.items() if len(rows) > 1 and not _is_notes(sheet, rows)]
        tables = tables or list(filled)
        if len(tables) > 1:
            fix = f'Add the name of one to the path, as in "FILE.xlsx#{tables[-1].title}"'
            raise InputError(f"the data could be on any of the sheets {_titles(tables)}. {fix}")
        return filled[tables[0]] if tables else []

    def _open(self, data_only: bool) -> Any:
        return openpyxl.load_workbook(BytesIO(self._data), read_only=True, data_only=data_only, keep_links=False)

    def _rows(self, sheet: Any) -> list[Row]:
        valueless: set[str] = set()

        def text(cell: Any) -> str:
            if cell.value is None:
                if cell is not EMPTY_CELL and cell.data_type == "n":
                    valueless.add(cell.coordinate)
                return ""
            if isinstance(cell.value, str):
                return clean_cell(unescape(cell.value).replace("\r\n", "\n"))
            return clean_cell(shown(cell.value, cell.number_format, self._book.epoch))

        rows = filled_rows(Row(f"row {number}", _trimmed(list(map(text, cells)))) for number, cells in _cells(sheet))
        if valueless:
            self._refuse_uncomputed(sheet.title, valueless)
        return rows

    def _refuse_uncomputed(self, title: str, valueless: set[str]) -> None:
        """A script can write a formula without its result, which would otherwise read as an empty cell."""
        for _, cells in _cells(self._open(data_only=False)[title]):
            for cell in cells:
                if cell.data_type == "f" and cell.coordinate in valueless:
                    fix = "Open the file in a spreadsheet program and save it"
                    raise InputError(f"cell {cell.coordinate} has a formula with no stored result. {fix}")


def _cells(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Numbered rows. Of a run of empty ones, only the first is given."""
    sheet.reset_dimensions()  # Some programs state too small a size, which would drop rows in silence.
    visited, above = 0, ()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        visited += len(cells) or 4
        check_limit(visited, _MAX_VISITED_CELLS, "cells, counting empty ones")
        if cells or above:
            yield number, cells
        above = cells


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_wide_table(rows: list[Row]) -> bool:
    return sum(len(row.filled) > 1 for row in rows) > 1


def _is_notes(sheet: Any, rows: list[Row]) -> bool:
    return _NOTES_TITLE.fullmatch(sheet.title) is not None and not _is_wide_table(rows)


def _titles(sheets: list[Any]) -> str:
    return ", ".join(f'"{sheet.title}"' for sheet in sheets)
