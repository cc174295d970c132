"""A number or date as a spreadsheet shows it under a format code (ECMA-376, part 1, 18.8.31), in English."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import to_excel

# These look different on each computer, so no file says how they were shown. ISO cannot be misread.
_REGIONAL = {BUILTIN_FORMATS[14]: "yyyy-mm-dd", BUILTIN_FORMATS[22]: "yyyy-mm-dd hh:mm"}
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|y+|m+|d+|h+|s+(?:\.0+)?|e[+-]|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<=": operator.le, ">=": operator.ge, "<>": operator.ne, "<": operator.lt, ">": operator.gt, "=": operator.eq,
}  # fmt: skip
_DIGITS = ("0", "#", "?")
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.I)
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_WIDE = Context(prec=1000, rounding=ROUND_HALF_UP)

type Tokens = tuple[str, ...]


def shown(value: bool | float | date | time | timedelta, code: str, epoch: datetime) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    sections = _sections(_REGIONAL.get(code, code))
    if isinstance(value, int | float):
        # A spreadsheet keeps 15 digits, which is why 0.1 + 0.2 shows as 0.3.
        return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), sections)
    if code == "General":
        return value.isoformat() if isinstance(value, date | time) else str(value)
    return _moment(value, sections[0], epoch)


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[Tokens, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(tuple(section) for section in sections[:3] if "@" not in section) or (("General",),)


def _literal(token: str) -> str:
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1:]
        case "_" | "*":  # Padding that lines up a column.
            return ""
        case "[":  # A currency, as in [$€-407]; else a colour or condition.
            return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token


def _number(value: Decimal, sections: tuple[Tokens, ...]) -> str:
    tokens, signed = _section_for(value, sections)
    size = _WIDE.multiply(abs(value), 100 ** tokens.count("%"))
    if not any(token in _DIGITS for token in tokens):
        # In full, where a narrow column would show 3.5E+11.
        general = f"{size.normalize(_WIDE):f}"
        text = "".join(general if token.lower() == "general" else _literal(token) for token in tokens)
    elif fraction := re.fullmatch(r"([#0]+ +)?[?#0]+/(\?+|[1-9]\d*)", "".join(map(_literal, tokens))):
        text = _fraction(size, bool(fraction[1]), fraction[2])
    elif marker := next((token for token in tokens if token.lower() in ("e+", "e-")), None):
        text = _scientific(size, tokens, marker)
    else:
        text = _decimal(size, tokens)
    return f"-{text}" if signed and value < 0 and re.search("[1-9]", text) else text


def _section_for(value: Decimal, sections: tuple[Tokens, ...]) -> tuple[Tokens, bool]:
    """Also whether a minus is still to be added: a section for negative numbers writes its own."""
    conditions = [_CONDITION.search("".join(section)) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if condition is None or _COMPARISONS[condition[1]](value, Decimal(condition[2])):
                return section, not (condition and condition[1] == "<" and Decimal(condition[2]) <= 0)
        return ("General",), True
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _decimal(size: Decimal, tokens: Tokens) -> str:
    kept: list[str] = []
    grouped = False
    for index, token in enumerate(tokens):
        if token != "," or not kept or kept[-1] not in _DIGITS:
            kept.append(token)
        elif tokens[index + 1 : index + 2] in [(digit,) for digit in _DIGITS]:
            grouped = True
        else:
            size /= 1000
    point = kept.index(".") if "." in kept else len(kept)
    before, after = kept[:point], kept[point + 1 :]
    places = sum(token in _DIGITS for token in after)
    whole, _, decimals = f"{size.quantize(Decimal(10) ** -places, context=_WIDE):f}".partition(".")
    text = _whole_part(whole.lstrip("0"), before, grouped)
    if point == len(kept):
        return text
    digits = iter(decimals.rstrip("0"))
    return f"{text}." + "".join(next(digits, _filler(t)) if t in _DIGITS else _literal(t) for t in after)


def _whole_part(digits: str, tokens: list[str], grouped: bool) -> str:
    """Digits fill the places from the right, as in `000-0000`, and the first place takes all that are left."""
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    pieces = ["" if token in _DIGITS else _literal(token) for token in tokens]
    if not places:
        return "".join(pieces) + digits
    if grouped:
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits.zfill(tokens.count("0")))
    else:
        for index in reversed(places[1:]):
            pieces[index], digits = digits[-1:] or _filler(tokens[index]), digits[:-1]
    pieces[places[0]] = digits or _filler(tokens[places[0]])
    return "".join(pieces)


def _filler(place: str) -> str:
    return "0" if place == "0" else ""


def _scientific(size: Decimal, tokens: Tokens, marker: str) -> str:
    before, after = tokens[: tokens.index(marker)], tokens[tokens.index(marker) + 1 :]
    whole, _, decimals = "".join(token for token in before if token in (*_DIGITS, ".")).partition(".")
    rounded = Context(prec=len(whole + decimals) or 1, rounding=ROUND_HALF_UP).plus(size)
    step = len(whole) or 1
    exponent = rounded.adjusted() // step * step if size else 0
    sign = "-" if exponent < 0 else marker[1].strip("-")
    return _decimal(size.scaleb(-exponent), before) + marker[0] + sign + _decimal(Decimal(abs(exponent)), after)


def _fraction(size: Decimal, mixed: bool, below: str) -> str:
    denominator = int(below) if below.isdigit() else Fraction(size).limit_denominator(10 ** len(below) - 1).denominator
    numerator = int(_WIDE.to_integral_value(size * denominator))
    if not mixed:
        return f"{numerator}/{denominator}"
    whole, rest = divmod(numerator, denominator)
    return f"{whole or ''} {rest}/{denominator}" if rest else str(whole)


def _moment(value: date | time | timedelta, tokens: Tokens, epoch: datetime) -> str:
    days = float(to_excel(value, epoch))  # type: ignore[no-untyped-call]
    places = max(len(token.partition(".")[2]) if token[0] in "sS" else 0 for token in ("s", *tokens))
    elapsed = timedelta(seconds=round(abs(days) * 86_400, min(places, 3)))
    day = value if isinstance(value, date) else epoch
    # Rounding to whole seconds can carry into the next day.
    midnight = datetime(day.year, day.month, day.day)
    moment = midnight + (elapsed - timedelta(days=int(abs(days))) if isinstance(value, date) else elapsed)
    kinds = [(index, token.lstrip("[")[0].lower()) for index, token in enumerate(tokens) if _is_field(token)]
    # `m` means minutes after hours or before seconds, and months elsewhere.
    minutes = {index for (_, a), (index, b) in pairwise(kinds) if a + b == "hm"}
    minutes |= {index for (index, a), (_, b) in pairwise(kinds) if a + b == "ms"}
    twelve_hours = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    pieces = (_field(token, moment, elapsed, index in minutes, twelve_hours) for index, token in enumerate(tokens))
    return ("-" if isinstance(value, timedelta) and days < 0 else "") + "".join(pieces)


def _is_field(token: str) -> bool:
    return token[0].lower() in "ymdhs" or _ELAPSED.fullmatch(token) is not None


def _field(token: str, moment: datetime, elapsed: timedelta, is_minutes: bool, twelve_hours: bool) -> str:
    code, _, decimals = token.lower().partition(".")
    if _ELAPSED.fullmatch(token):
        return str(int(elapsed.total_seconds()) // _SECONDS_IN[code[1]]).zfill(len(code) - 2)
    if code in ("am/pm", "a/p"):
        return token.split("/")[moment.hour >= 12]
    if not _is_field(token):
        return _literal(token)
    match code[0], len(code):
        case "y", length:
            return f"{moment.year:04}"[0 if length > 2 else 2 :]
        case "m", length if length > 2:
            return f"{moment:%B}"[: {3: 3, 5: 1}.get(length)]
        case "d", length if length > 2:
            return f"{moment:%A}"[: 3 if length == 3 else None]
    hour = (moment.hour % 12 or 12) if twelve_hours else moment.hour
    numbers = {"d": moment.day, "h": hour, "m": moment.minute if is_minutes else moment.month, "s": moment.second}
    fraction = f".{moment.microsecond:06}"[: len(decimals) + 1] if decimals else ""
    return str(numbers[code[0]]).zfill(min(len(code), 2)) + fraction
