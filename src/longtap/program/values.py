"""How values are shown, copied, and read as yes or no, lists and records."""

import json
import math
import re
from collections.abc import Collection
from decimal import Decimal
from functools import lru_cache
from typing import Any

from longtap.core.errors import StepError
from longtap.core.names import field_name
from longtap.core.values import Value
from longtap.program import limits
from longtap.program.problems import closest, did_you_mean

_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "on", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "off", "0"), False
)
_LARGEST = 10**limits.NUMBER_DIGITS
_field_name = lru_cache(maxsize=1024)(field_name)


def show(value: Value) -> str:
    """A value as it is put into text."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return format(Decimal(repr(value + 0.0)).normalize(), "f")
        case list() if not any(isinstance(item, list | dict) for item in value):
            return ", ".join(map(show, value))
        case list() | dict():
            return json.dumps(value, ensure_ascii=False)
    return str(value)


def describe(value: Value) -> str:
    """A value as an error message names it."""
    match value:
        case None:
            return "nothing"
        case str():
            # Whole or not at all: half of a secret would slip past whatever hides secrets.
            return f'the text "{value}"' if len(value) <= 200 else f"a text of {len(value):,} characters"
        case list():
            return f"a list of {len(value)}"
        case dict():
            return "a record"
    return show(value) if isinstance(value, bool) else f"the number {show(value)}"


def plain(value: object, depth: int = 0) -> Value:
    """A copy that shares nothing with `value` and survives being stored as JSON."""
    if depth > limits.VALUE_DEPTH:
        raise StepError(f"a value may nest at most {limits.VALUE_DEPTH} deep")
    if isinstance(value, str) or value is None:
        return value
    if isinstance(value, int | float):
        return bounded(value)
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {show(key): plain(item, depth + 1) for key, item in value.items()}
    raise StepError(f"a variable cannot hold a {type(value).__name__}")


def bounded(number: int | float) -> int | float:
    if abs(number) >= _LARGEST or math.isnan(number):
        raise StepError(f"a number may have at most {limits.NUMBER_DIGITS} digits")
    return number


def require_room(characters: int) -> None:
    if characters > limits.TEXT_CHARACTERS:
        raise StepError(f"a text may have at most {limits.TEXT_CHARACTERS:,} characters")


def require_room_for_items(count: int) -> None:
    if count > limits.LIST_ITEMS:
        raise StepError(f"a list may have at most {limits.LIST_ITEMS:,} items")


def yes_or_no(value: Value) -> bool | None:
    """What `value` says, if it is a way of writing yes or no."""
    return _YES_OR_NO.get(show(value).strip().casefold()) if isinstance(value, str | int) else None


def truth(value: Value) -> bool:
    """Cells are text, so "no", "FALSE" and "0.00" must not count as true for being filled in."""
    if isinstance(value, str):
        return yes_or_no(value) is not False and not re.fullmatch(r"0*(?:[.,]0+)?", value.strip())
    return bool(value)


def as_list(value: Value) -> list[Any]:
    """The items of a list, or the field names of a record."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        return list(value)
    hint = "; split(text, separator) or lines(text) makes one" if isinstance(value, str) else ""
    raise StepError(f"expected a list, got {describe(value)}{hint}")


def as_record(value: Value) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise StepError(f"expected a record, got {describe(value)}")
    return value


def find_field(name: str, fields: Collection[str]) -> str | None:
    """`first_name` finds the column `First Name`, and the reverse."""
    if name in fields:
        return name
    matches = [field for field in fields if name == _field_name(field) or field == _field_name(name)]
    return matches[0] if len(matches) == 1 else None


def field_of(record: Value, name: str) -> Value:
    if not isinstance(record, dict):
        raise StepError(f"{describe(record)} has no field `{name}`")
    key = find_field(name, record)
    if key is None:
        fields = ", ".join(list(record)[:40]) or "none"
        raise StepError(f"the record has no field `{name}` (it has {fields}){did_you_mean(closest(name, record))}")
    value: Value = record[key]
    return value
