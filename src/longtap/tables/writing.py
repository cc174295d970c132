"""Records to a file that is either whole or untouched, and in which no cell is a formula."""

import csv
import json
import os
import re
from collections.abc import Callable, Sequence
from io import BytesIO, StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from longtap.core.errors import InputError
from longtap.core.values import Value
from longtap.files import replacing

_MAX_XLSX_CELL = 32_767
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")
# A number, a phone number with a space after its country code, or a dash: nothing that a spreadsheet computes.
_HARMLESS = re.compile(r"[+-]\d[\d .,]*(e[+-]?\d+|%)?|\+\d+ [\d(][\d ().-]*|[+-]+", re.IGNORECASE)
# What XML cannot hold, and an underscore that would be taken for the start of such an escape.
_NEEDS_XLSX_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def check_output_path(path: str | Path) -> None:
    """Raises `InputError` now for a path that `write_records` would fail on after the run."""
    target = _target(path)
    try:
        if target.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        if not target.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {target.parent}.")
        if target.exists():
            if not target.is_file():
                raise InputError(f"Cannot write {path}: it is not a plain file.")
            # On Windows this also fails while Excel has the file open.
            target.open("r+b").close()
        TemporaryDirectory(dir=target.parent).cleanup()
    except OSError as error:
        raise _cannot_write(path, error) from error


def write_records(path: str | Path, records: Sequence[Value]) -> None:
    """The extension gives the format. In a table, an item that is not a record goes in the column `value`."""
    check_output_path(path)
    target = _target(path)
    try:
        data = _ENCODERS[Path(path).suffix.lower()](records)
        mode = target.exists() and target.stat().st_mode
        with replacing(target, durably=True) as file:
            file.write(data)
        if mode:
            target.chmod(mode)
    except OSError as error:
        raise _cannot_write(path, error) from error


def _target(path: str | Path) -> Path:
    if Path(path).suffix.lower() not in _ENCODERS:
        raise InputError(f"Cannot write {path}: the name must end in one of {', '.join(_ENCODERS)}.")
    return Path(os.path.realpath(Path(path).expanduser()))


def _cannot_write(path: str | Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.")


def _table(records: Sequence[Value]) -> list[list[Value]]:
    rows = [record if isinstance(record, dict) else {"value": record} for record in records]
    names = list(dict.fromkeys(name for row in rows for name in row))
    return [list(names), *([row.get(name) for name in names] for row in rows)] if names else []


def _text(value: Value) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()


def _looks_like_formula(text: str) -> bool:
    return _FORMULA_START.match(text) is not None and _HARMLESS.fullmatch(text) is None


def _delimited(records: Sequence[Value], separator: str) -> bytes:
    buffer = StringIO()
    rows = ([f"'{text}" if _looks_like_formula(text) else text for text in map(_text, row)] for row in _table(records))
    csv.writer(buffer, delimiter=separator).writerows(rows)
    text = buffer.getvalue()
    # Excel needs the byte order mark to read UTF-8, and other programs are better off without it.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _json(value: object, indent: int | None = None) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=indent) + "\n").encode(errors="backslashreplace")


def _workbook(records: Sequence[Value]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row, values in enumerate(_table(records), 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column)
            # A spreadsheet would round a number of more than 15 digits.
            if value is None or (isinstance(value, int | float) and abs(value) < 1e15):
                cell.value = value
                continue
            text = _NEEDS_XLSX_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", _text(value))
            if len(text) > _MAX_XLSX_CELL:
                raise InputError(f"Cell {cell.coordinate} is too long for xlsx. Write a .csv or .json file instead.")
            cell.value = text
            # The format keeps it text when someone edits the cell.
            cell.data_type, cell.number_format = "s", "@"
    buffer = BytesIO()
    book.save(buffer)
    return buffer.getvalue()


_ENCODERS: dict[str, Callable[[Sequence[Value]], bytes]] = {
    ".csv": lambda records: _delimited(records, ","),
    ".tsv": lambda records: _delimited(records, "\t"),
    ".json": lambda records: _json(list(records), indent=2),
    ".jsonl": lambda records: b"".join(map(_json, records)),
    ".xlsx": _workbook,
}
