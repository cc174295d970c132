"""The rows of a CSV or TSV file."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO

from longtap.core.errors import InputError
from longtap.tables.grid import Row, clean_cell, mostly_values
from longtap.tables.limits import check_limit

# Ties go to the earlier one: a comma is the likeliest to be part of a value.
_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_MAX_SHEET_ROWS = 1_048_576
_MAX_SHEET_COLUMNS = 16_384
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 500_000
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def delimited_rows(text: str, separator: str | None) -> Iterator[Row]:
    if stated := _SEP_LINE.match(text):
        separator, text = stated[1], text[stated.end() :]
    elif separator is None or separator not in text:
        separator = _find_separator(text)
    for number, cells in _split(text, separator):
        check_limit(number, _MAX_SHEET_ROWS, "lines, counting empty ones")
        check_limit(len(cells), _MAX_SHEET_COLUMNS, "columns, counting empty ones")
        # Exports write ="007" to keep Excel from dropping the zeros.
        shown = (match[1] if (match := _TEXT_FORMULA.fullmatch(cell)) else cell for cell in cells)
        yield Row(f"line {number}", list(map(clean_cell, shown)))


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line."""
    # Spaces after a closing quote mean nothing, but a strict reader refuses them, and a lax one lets a stray
    # quote swallow the rows below it.
    lines = StringIO(_quoted_cell(separator).sub(r'"\1"', text), newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise InputError(f"line {number} starts a cell of over {csv.field_size_limit():,} characters") from error
        fix = 'Put the whole cell in quotes, and write a quote inside it as ""'
        raise InputError(f"line {number} has a quote that does not close at the end of its cell. {fix}") from error


def _quoted_cell(separators: str) -> re.Pattern[str]:
    inside = rf"[^{re.escape(separators)}\r\n]"
    return re.compile(rf'(?<!{inside}) *+"((?:[^"]++|"")*+)" *+(?!{inside})')


def _find_separator(text: str) -> str:
    # What stands in quotes says nothing about the separator.
    bare = _quoted_cell(_SEPARATORS).sub(lambda cell: re.sub(r"\W", "_", cell[1]), text[:_SAMPLE_CHARACTERS])
    lines = bare.splitlines()[:_SAMPLE_ROWS]
    samples = {s: [[cell.strip() for cell in line.split(s)] for line in lines] for s in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda separator: _fit(samples[separator]))
    reads_as_prose = best == "," and not re.search(r",\S", bare)
    return _NO_SEPARATOR if _is_one_column(samples[best], reads_as_prose) else best


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows are split at all, and how many alike."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.total(), max(widths.values(), default=0)


def _is_one_column(rows: list[list[str]], reads_as_prose: bool) -> bool:
    """Tells a header over values such as `Lee, Ann` or `1,5` from a title over a table."""
    start = next((index for index, row in enumerate(rows) if len(row) > 1), None)
    if start is None:
        return True
    if not any(map(any, rows[:start])):
        return False
    below = [row for row in rows[start:] if any(row)]
    split = [row for row in below if len(row) > 1]
    if len(split) * 2 <= len(below) or mostly_values(rows[start]):
        return True
    return any(rows[start - 1]) and (reads_as_prose or len(split) < 2)
