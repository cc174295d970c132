"""Reads numbers as tables and screens write them."""

import re
from decimal import Decimal

from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.core.words import without_currency
from longtap.program import limits
from longtap.program.values import bounded, describe

type Number = int | float

_AMOUNT = re.compile(r"(\D*?)((?:(?<![\w.])[.,])?\d(?:[\d.,'’ ]*\d)?(?:[eE][+-]?\d\d?)?)(\D*)")
# Each way of writing digits, with its decimal mark. "1,200" is twelve hundred and "1.200" is 1.2.
_STYLES = (
    (re.compile(r"\d*\.?\d+(?:[eE][+-]?\d+)?"), "."),
    (re.compile(r"[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[,'’ ]\d{3})+)(?:\.\d+)?"), "."),
    (re.compile(r"\d*,\d+|[1-9]\d{0,2}(?:[.'’ ]\d{3})+(?:,\d+)?"), ","),
)
_MULTIPLIER = re.compile(r"[kKMB]\b|\s*(?i:thousand|million|billion|bn)\b|\s*[万億亿千]")


def number(value: Value) -> Number:
    """The one number in `value`, whatever words stand around it."""
    return _required(read_number(value, among_words=True), value)


def as_number(value: Value) -> Number:
    """`value` where a number is needed. Text must be a number and nothing more."""
    return _required(read_number(value), value)


def whole_number(value: Value) -> int:
    amount = as_number(value)
    if amount != int(amount):
        raise StepError(f"expected a whole number, got {describe(value)}")
    return int(amount)


def read_number(value: Value, *, among_words: bool = False) -> Number | None:
    if isinstance(value, int | float):
        return value + 0
    if not isinstance(value, str) or len(value) > 10 * limits.NUMBER_DIGITS:
        return None
    found = _AMOUNT.fullmatch(re.sub("[\xa0\u202f\u2009]", " ", value).replace("−", "-").replace("–", "-").strip())
    if not found or len(found[2]) >= limits.NUMBER_DIGITS or _MULTIPLIER.match(found[3]):
        return None
    before, after = without_currency(found[1]), without_currency(found[3])
    around = (before.strip(), after.strip())
    bracketed = around == ("(", ")")
    if not (among_words or bracketed or (around[0] in ("", "+", "-") and around[1] in ("", "%"))):
        return None
    mark = next((mark for style, mark in _STYLES if style.fullmatch(found[2])), None)
    if mark is None:
        return None
    amount = Decimal(re.sub(rf"[^\d{mark}eE+-]", "", found[2]).replace(",", "."))
    # Accountants write a debt as (12.00), but "(3)" on a screen is a count.
    is_debt = bracketed and not (found[2].isdigit() and (found[1], found[3]) == around)
    is_negative = around[0] == "-" or around[1] == "-" or re.search(r"(?<!\w)-[A-Z]{0,3}$", before) or is_debt
    return from_decimal(amount.copy_negate() if is_negative else amount)


def to_decimal(value: Value) -> Decimal:
    return Decimal(repr(as_number(value)))


def from_decimal(amount: Decimal) -> Number:
    bounded(float(amount))
    return int(amount) if amount == amount.to_integral_value() else float(amount)


def _required(amount: Number | None, value: Value) -> Number:
    if amount is None:
        hint = "; number(x) reads it from among words" if read_number(value, among_words=True) is not None else ""
        raise StepError(f"expected a number, got {describe(value)}{hint}")
    return amount
