"""Which of two values is the greater, when both may be amounts, dates or times written as text."""

import re
from decimal import Decimal
from typing import Any

from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program.dates import as_date, looks_like_date
from longtap.program.numeric import read_number
from longtap.program.values import describe, show

_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
_FIGURE = re.compile(r"((?:(?<!\S)-)?(?:\d{1,3}(?:,\d{3}){1,15}(?!\d)|\d{1,50})(?:\.\d{1,50})?)")


def rank(value: Value) -> tuple[str, Any]:
    """The kind of thing that `value` is, and its place among its kind."""
    if isinstance(value, list):
        return "list", [rank(item) for item in value]
    if (amount := read_number(value)) is not None:
        return "amount", amount
    if isinstance(value, dict):
        raise StepError('records have no order; name a field, as in sorted(rows, key="price")')
    text = show(value).strip()
    if looks_like_date(text):
        return "date", (as_date(text), _seconds(_CLOCK.search(text)))
    if clock := _CLOCK.fullmatch(text):
        return "clock", _seconds(clock)
    # Figures go by size, so that "900 kg" is less than "1,200 kg".
    pieces = _FIGURE.split(text.casefold())
    return "text", [Decimal(piece.replace(",", "")) if index % 2 else piece for index, piece in enumerate(pieces)]


def _seconds(clock: re.Match[str] | None) -> int:
    if clock is None:
        return 0
    hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
    return (hour * 60 + int(clock[2])) * 60 + int(clock[3] or 0)


def ranks_alike(values: list[Value]) -> list[Any]:
    """Keys that put `values` in order. They must be of one kind: a blank is neither more nor less than 5."""
    ranks = [rank(value) for value in values]
    for value, (kind, _) in zip(values, ranks, strict=True):
        if kind != ranks[0][0]:
            raise StepError(f"cannot tell which is greater, {describe(values[0])} or {describe(value)}")
    return ranks
