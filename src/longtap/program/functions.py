"""Every function that an expression can call. `x.lower()` is another way to write `lower(x)`."""

import json
import math
import re
from collections.abc import Callable, Mapping
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from inspect import signature
from types import MappingProxyType
from typing import Any
from urllib.parse import quote, urlencode

from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program import dates
from longtap.program.numeric import Number, as_number, from_decimal, number, to_decimal, whole_number
from longtap.program.operators import DECIMALS, add_numbers, contains, divide, equal
from longtap.program.ordering import rank, ranks_alike
from longtap.program.values import (
    as_list,
    as_record,
    describe,
    field_of,
    require_room,
    require_room_for_items,
    show,
    truth,
)

type Function = Callable[..., Any]
type Functions = Mapping[str, Function]
NO_FUNCTIONS: Functions = MappingProxyType({})
type Key = Callable[[Value], Value] | str | None

FUNCTION_SIGNATURES = (
    "len text lower upper title strip lines digits urlencode split(t,sep) join(list,sep) replace(t,old,new) "
    "startswith(t,x) endswith(t,x) contains(t,x) concat(a,b) format(n,'.2f'); number int abs round(n,places) sum "
    "average min max; range(start,stop) sorted(list,key='field',reverse=true) reversed unique first last any all "
    "count(list,x) enumerate zip keys values get(record,field,default); today() date(t,'DD/MM/YYYY') "
    "format_date(d,'D MMM YYYY') add_days(d,n) add_months(d,n) days_between(a,b) year month day weekday "
    "this_weekday('Friday') next_weekday('Friday') last_weekday('Friday')"
)


def _text(value: Value) -> str:
    if isinstance(value, list | dict):
        raise StepError(f"expected text, got {describe(value)}")
    return show(value)


def _on_text(method: Callable[[str], Value]) -> Function:
    return lambda text: method(_text(text))


def _trimming(method: Callable[[str, str | None], str]) -> Function:
    return lambda text, characters=None: method(_text(text), characters)


def _affix_test(method: Callable[[str, tuple[str, ...]], bool]) -> Function:
    return lambda text, part: method(_text(text), tuple(map(_text, part if isinstance(part, list) else [part])))


def _length(value: Value) -> int:
    return len(value) if isinstance(value, list | dict) else len(show(value))


def _join(items: Value, separator: Value = ", ") -> str:
    if isinstance(items, str) and isinstance(separator, list):
        items, separator = separator, items  # ", ".join(items)
    pieces, between = [show(item) for item in as_list(items)], _text(separator)
    require_room(sum(map(len, pieces)) + len(between) * (len(pieces) - 1))
    return between.join(pieces)


def _replace(text: Value, old: Value, new: Value, count: Value = -1) -> str:
    text, old, new = _text(text), _text(old), _text(new)
    require_room(len(text) + text.count(old) * (len(new) - len(old)))
    return text.replace(old, new, whole_number(count))


def _zfill(text: Value, width: Value) -> str:
    require_room(whole_number(width))
    return _text(text).zfill(whole_number(width))


def _format(value: Value, pattern: Value = "") -> str:
    spec = re.fullmatch(r"(?:.?[<>^])?[+]?\d{0,3},?(?:\.(\d\d?))?([dfs%]?)", _text(pattern))
    # With no letter, Python would cut 1200.5 down to "12".
    if not spec or (spec[1] and not spec[2]):
        raise StepError(f'{describe(pattern)} is not a format such as ".2f", ",d" or "03d"')
    if spec[2] == "d":
        return format(whole_number(value), spec[0])
    if spec[2] == "f" and spec[1]:
        return format(to_decimal(_round(value, spec[1])), spec[0])
    is_numeric = spec[2] in ("f", "%") or "," in spec[0] or (spec[0].startswith("0") and not spec[2])
    return format(as_number(value) if is_numeric else show(value), spec[0])


def _urlencode(value: Value) -> str:
    if isinstance(value, dict):
        return urlencode({name: show(item) for name, item in value.items()}, quote_via=quote)
    return quote(_text(value), safe="")


def _round(value: Value, places: Value = 0) -> Number:
    unit = Decimal(1).scaleb(-whole_number(places))
    return from_decimal(to_decimal(value).quantize(unit, ROUND_HALF_UP, DECIMALS))


def _sum(items: Value) -> Number:
    total: Number = 0
    for item in as_list(items):
        total = add_numbers(total, item)
    return total


def _filled(items: Value) -> list[Any]:
    if not as_list(items):
        raise StepError("the list is empty")
    return as_list(items)


def _keys(items: list[Any], key: Key) -> list[Value]:
    if key is None:
        return items
    return [key(item) if callable(key) else field_of(item, key) for item in items]


def _extreme(pick: Function) -> Function:
    def extreme(first: Value, *others: Value, key: Key = None, default: Value = None) -> Any:
        if first == [] and default is not None:
            return default
        items = [first, *others] if others else _filled(first)
        return items[pick(range(len(items)), key=ranks_alike(_keys(items, key)).__getitem__)]

    return extreme


def _sorted(items: Value, key: Key = None, reverse: Value = False) -> list[Any]:
    members = as_list(items)
    ranks = [rank(value) for value in _keys(members, key)]
    return [members[index] for index in sorted(range(len(members)), key=ranks.__getitem__, reverse=truth(reverse))]


def _range(start: Value, stop: Value = None, step: Value = 1) -> list[int]:
    start, stop = (0, start) if stop is None else (start, stop)
    numbers = range(whole_number(start), whole_number(stop), whole_number(step))
    require_room_for_items(len(numbers))
    return list(numbers)


def unique(items: Value) -> list[Any]:
    return list({json.dumps(item, sort_keys=True): item for item in as_list(items)}.values())


def _count(whole: Value, part: Value = None) -> int:
    if part is None:
        return len(as_list(whole))
    return whole.count(_text(part)) if isinstance(whole, str) else sum(equal(item, part) for item in as_list(whole))


def _find(whole: Value, part: Value) -> int:
    if isinstance(whole, str):
        return whole.find(_text(part))
    return next((index for index, item in enumerate(as_list(whole)) if equal(item, part)), -1)


def _index(whole: Value, part: Value) -> int:
    if (index := _find(whole, part)) < 0:
        raise StepError(f"{describe(part)} is not in {describe(whole)}")
    return index


def _get(record: Value, field: Value, default: Value = None) -> Any:
    return as_record(record).get(show(field), default)


_FUNCTIONS: dict[str, Function] = {
    "len": _length,
    "text": lambda value: show(value),
    "lower": _on_text(str.lower),
    "upper": _on_text(str.upper),
    "title": _on_text(str.title),
    "capitalize": _on_text(str.capitalize),
    "casefold": _on_text(str.casefold),
    "isdigit": _on_text(str.isdigit),
    "lines": _on_text(lambda text: [line.strip() for line in text.splitlines() if line.strip()]),
    "splitlines": _on_text(str.splitlines),
    "digits": _on_text(lambda text: re.sub(r"\D", "", text)),
    "strip": _trimming(str.strip),
    "lstrip": _trimming(str.lstrip),
    "rstrip": _trimming(str.rstrip),
    "startswith": _affix_test(str.startswith),
    "endswith": _affix_test(str.endswith),
    "removeprefix": lambda text, prefix: _text(text).removeprefix(_text(prefix)),
    "removesuffix": lambda text, suffix: _text(text).removesuffix(_text(suffix)),
    "split": lambda text, separator=None, maxsplit=-1: _text(text).split(separator, whole_number(maxsplit)),
    "rsplit": lambda text, separator=None, maxsplit=-1: _text(text).rsplit(separator, whole_number(maxsplit)),
    "join": _join,
    "concat": lambda *values: _join(list(values), ""),
    "replace": _replace,
    "zfill": _zfill,
    "format": _format,
    "urlencode": _urlencode,
    "contains": contains,
    "count": _count,
    "find": _find,
    "index": _index,
    "number": number,
    "int": lambda value: int(number(value)),
    "bool": truth,
    "abs": lambda value: abs(as_number(value)),
    "floor": lambda value: math.floor(as_number(value)),
    "ceil": lambda value: math.ceil(as_number(value)),
    "round": _round,
    "sum": _sum,
    "average": lambda items: divide(_sum(items), len(_filled(items))),
    "min": _extreme(min),
    "max": _extreme(max),
    "range": _range,
    "list": as_list,
    "sorted": _sorted,
    "reversed": lambda items: as_list(items)[::-1],
    "unique": unique,
    "first": lambda items: _filled(items)[0],
    "last": lambda items: _filled(items)[-1],
    "any": lambda items: any(map(truth, as_list(items))),
    "all": lambda items: all(map(truth, as_list(items))),
    "enumerate": lambda items, start=0: [list(pair) for pair in enumerate(as_list(items), whole_number(start))],
    "zip": lambda *lists: [list(row) for row in zip(*map(as_list, lists), strict=False)],
    "keys": lambda record: list(as_record(record)),
    "values": lambda record: list(as_record(record).values()),
    "items": lambda record: [list(pair) for pair in as_record(record).items()],
    "get": _get,
    "date": dates.parse_date,
    "format_date": dates.format_date,
    "add_days": dates.add_days,
    "add_months": dates.add_months,
    "days_between": dates.days_between,
    "weekday": dates.weekday,
    "year": lambda day: dates.as_date(day).year,
    "month": lambda day: dates.as_date(day).month,
    "day": lambda day: dates.as_date(day).day,
}
_OTHER_NAMES = {"str": "text", "float": "number", "set": "unique", "trim": "strip", "strftime": "format_date"}


def function_table(today: date) -> dict[str, Function]:
    now = today.isoformat()
    return {
        **_FUNCTIONS,
        **{other: _FUNCTIONS[name] for other, name in _OTHER_NAMES.items()},
        "today": lambda: now,
        "this_weekday": lambda name, start=now: dates.this_weekday(name, start),
        "next_weekday": lambda name, start=now: dates.next_weekday(name, start),
        "last_weekday": lambda name, start=now: dates.last_weekday(name, start),
    }


def misuse(name: str, function: Function, count: int, keywords: list[str]) -> str | None:
    """Why `function` cannot be called with `count` arguments and these keywords."""
    try:
        signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError as error:
        return f"{name}({', '.join(signature(function).parameters)}): {error}"
    return None
