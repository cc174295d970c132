"""From a file to a variable's value. The readers' errors finish the sentence "Cannot read FILE: "."""

import re
from pathlib import Path

from longtap.core.errors import InputError
from longtap.core.values import Value
from longtap.tables.delimited import delimited_rows
from longtap.tables.grid import filled_rows, to_records
from longtap.tables.json_data import read_json, read_json_lines
from longtap.tables.limits import MAX_FILE_BYTES, check_limit

_ZIP = b"PK\x03\x04"
_OFFICE_BINARY = b"\xd0\xcf\x11\xe0"
_CODE_FENCE = re.compile(r"\s*```\w*[\r\n](.*)```\s*", re.DOTALL)
_NOT_A_TABLE = "it is not CSV, TSV, xlsx, JSON or JSON Lines"


def read_data(path: str | Path) -> Value:
    """A table becomes a list of records keyed by `field_name`. `book.xlsx#March` picks a sheet."""
    name, sheet = str(path), None
    if match := re.fullmatch(r"(.*\.xls[xm])#([^/\\]+)", name, re.IGNORECASE):
        name, sheet = match.groups()
    try:
        with Path(name).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        check_limit(len(data), MAX_FILE_BYTES, "bytes")
        return _parse(data, Path(name).suffix.lower(), sheet)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from error
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}.") from error


def _parse(data: bytes, suffix: str, sheet: str | None) -> Value:
    if data.startswith(_ZIP):
        from longtap.tables.workbook import workbook_rows

        return to_records(workbook_rows(data, sheet))
    if data.startswith(_OFFICE_BINARY):
        raise InputError("it is an old .xls workbook, or has a password. Save it as a plain .xlsx")
    text = decode_text(data)
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if not text.strip():
        raise InputError("it is empty")
    if suffix in (".jsonl", ".ndjson") and not re.match(r"\s*\[\s*\{", text):
        return read_json_lines(text)
    if suffix == ".json" or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return read_json(text)
    if re.match(r"\s*<(!doctype|html|table|\?xml)", text, re.IGNORECASE):
        raise InputError(f"{_NOT_A_TABLE}, but HTML or XML")
    return to_records(filled_rows(delimited_rows(text, "\t" if suffix == ".tsv" else None)))


def decode_text(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_FILE_BYTES, prefer_superset=True
    )
    if found["encoding"] is None:
        raise InputError("it is a binary file, not text")
    try:
        return data.decode(found["encoding"])
    except UnicodeError as error:
        raise InputError(f"its text is damaged ({error}). Save it as UTF-8") from error
