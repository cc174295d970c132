"""Holds a step's result to the type declared after `-> name:`."""

import json

from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program.dates import as_date
from longtap.program.numeric import number
from longtap.program.printer import write_type
from longtap.program.syntax import ValueType
from longtap.program.values import describe, field_of, plain, show, yes_or_no


def conform(value: Value, value_type: ValueType | None) -> Value:
    """`value` as that type. Raises `StepError` if it would take a guess."""
    if value_type is None:
        return plain(value)
    if value_type.kind in ("list", "record") and isinstance(value, str):
        value = _decoded(value)
    match value_type.kind, value:
        case "text", str() | int() | float():
            return show(value)
        case "number", str() | int() | float() if not isinstance(value, bool):
            return number(value)
        case "yes/no", _ if (answer := yes_or_no(value)) is not None:
            return answer
        case "date", str():
            return as_date(value).isoformat()
        case "list", list(items):
            return [_part(f"item {index}", item, value_type.item) for index, item in enumerate(items, 1)]
        case "record", dict() if not value_type.fields:
            return plain(value)
        case "record", dict():
            return {name: _part(name, field_of(value, name), kind) for name, kind in value_type.fields}
        case "record", list(items) if len(items) == len(value_type.fields):
            pairs = zip(value_type.fields, items, strict=True)
            return {name: _part(name, item, kind) for (name, kind), item in pairs}
    raise StepError(f"expected {write_type(value_type)}, got {describe(value)}")


def _part(where: str, value: Value, value_type: ValueType | None) -> Value:
    try:
        return conform(value, value_type)
    except StepError as error:
        raise StepError(f"{where}: {error}") from None


def _decoded(text: str) -> Value:
    try:
        decoded: Value = json.loads(text)
    except ValueError, RecursionError:
        return text
    return plain(decoded) if isinstance(decoded, list | dict) else text
