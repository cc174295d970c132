"""JSON and JSON Lines. Values keep their types."""

import json
import math
from functools import cache
from typing import Any, cast

from longtap.core.errors import InputError
from longtap.core.names import field_name
from longtap.core.values import Value
from longtap.tables.grid import unique_names
from longtap.tables.limits import MAX_CELLS, MAX_JSON_DEPTH, MAX_ROWS, check_limit, check_size

_LEVELS = "levels of nesting"


def read_json(text: str) -> Value:
    return _Tidier().tidy(_load(text, first_line=1))


def read_json_lines(text: str) -> Value:
    # Not `splitlines`, which also splits at characters that a JSON string may hold.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    check_size(len(numbered), 0)
    return _Tidier().tidy([_load(line, number) for number, line in numbered])


class _Pairs(tuple[tuple[str, Any], ...]):
    """An object as written, so that a doubled key is still there to be named."""


def _load(text: str, first_line: int) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_Pairs, strict=False)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        hint = ". If each line is a record, name the file .jsonl" if error.msg == "Extra data" else ""
        raise InputError(f"{place} is not valid JSON ({error.msg.lower()}){hint}") from error
    except RecursionError as error:
        raise InputError(f"it is over the limit of {MAX_JSON_DEPTH} {_LEVELS}") from error
    except ValueError as error:
        raise InputError("it has a number with thousands of digits") from error


class _Tidier:
    def __init__(self) -> None:
        self._values = 0
        self._field_names = cache(field_name)

    def tidy(self, value: Any, place: str = "", depth: int = 0, in_list: bool = False) -> Value:
        check_limit(depth, MAX_JSON_DEPTH, _LEVELS)
        if isinstance(value, _Pairs):
            return self._object(value, place, depth, in_list)
        if isinstance(value, list):
            return self._list(value, place, depth)
        if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{place or 'it'} holds {value}, which JSON does not have. Write null or a number")
        if isinstance(value, str) and value.encode(errors="ignore").decode() != value:
            raise InputError(f"{place or 'it'} holds half of a character (a lone surrogate)")
        return cast(Value, value)

    def _object(self, pairs: _Pairs, place: str, depth: int, in_list: bool) -> dict[str, Value]:
        self._count(len(pairs))
        # An object outside any list may be a look-up table, whose keys are data.
        names = unique_names((key for key, _ in pairs), place or "it", self._field_names if in_list else str)
        named = zip(names, pairs, strict=True)
        return {name: self.tidy(value, _within(place, name), depth + 1, in_list) for name, (_, value) in named}

    def _list(self, values: list[Any], place: str, depth: int) -> list[Any]:
        check_limit(len(values), MAX_ROWS, "rows")
        numbered = enumerate(values, 1)
        items = [self.tidy(value, _within(place, f"item {n}"), depth + 1, in_list=True) for n, value in numbered]
        records = [item for item in items if isinstance(item, dict)]
        if len(records) < len(items):
            self._count(len(items))
            return items
        # Exports leave out what is null, and a table's rows all have the same columns.
        blank = dict.fromkeys(name for record in records for name in record)
        self._count(len(records) * len(blank) - sum(map(len, records)))
        return [blank | record for record in records]

    def _count(self, values: int) -> None:
        self._values += values
        check_limit(self._values, MAX_CELLS, "cells")


def _within(place: str, part: str) -> str:
    return f"{place}, {part}" if place else part
