"""Dates, which the language holds as ISO text such as 2027-03-09."""

import calendar
import re
from datetime import date, datetime, timedelta

from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program.numeric import whole_number
from longtap.program.values import describe, show

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WRITTEN = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_TOKENS = {
    "YYYY": "%Y", "yyyy": "%Y", "YY": "%y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%-m",
    "dddd": "%A", "ddd": "%a", "EEEE": "%A", "EEE": "%a", "DD": "%d", "dd": "%d", "D": "%-d", "d": "%-d",
}  # fmt: skip
_TOKEN = re.compile("|".join(_TOKENS))
_FIELDS = re.compile(r"(?<![A-Za-z])(?:[YyMmDdE]{1,12}T?|Do|MON|Mon|HH?|hh|ss)(?![A-Za-z])")
"""What is evidently meant as part of a pattern, whether or not it is one here."""
_TIME = re.compile(r"(?:T|,? (?:at )?)\d\d?:\d\d.*")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_SHORT_YEAR = re.compile(r"\d\d?/\d\d?/\d\d")


def read_date(value: Value) -> date | None:
    """The date that `value` names, if it can name only one."""
    text = _without_time(value) if isinstance(value, str) else ""
    if not re.search(r"\d{4}", text):
        return None
    if found := _YEAR_FIRST.fullmatch(text):
        return _strptime(" ".join(found.groups()), "%Y %m %d")
    if found := _YEAR_LAST.fullmatch(text):
        readings = {_strptime(" ".join(found.groups()), order) for order in ("%d %m %Y", "%m %d %Y")} - {None}
        return readings.pop() if len(readings) == 1 else None
    text = re.sub(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)\w*|(?<=\d)(?:st|nd|rd|th)|(?<=sep)t\b|[,.-]", " ", text)
    return next(filter(None, (_strptime(" ".join(text.split()), pattern) for pattern in _WRITTEN)), None)


def looks_like_date(text: str) -> bool:
    """Also one that reads two ways or lacks a part, which would fall in the wrong place if it were ordered as text."""
    day = _without_time(text)
    if _YEAR_LAST.fullmatch(day) or _SHORT_YEAR.fullmatch(day) or read_date(day):
        return True
    pair = re.fullmatch(r"\d\d? (\w+)|(\w+) (?:\d\d?|\d{4})", day)
    return pair is not None and any(_strptime(pair[1] or pair[2], month) for month in ("%B", "%b"))


def _without_time(text: str) -> str:
    return _TIME.sub("", text.strip()) if len(text) <= 50 else ""


def as_date(value: Value) -> date:
    if day := read_date(value):
        return day
    raise StepError(f'expected a date that reads one way, got {describe(value)}; say how with date(x, "DD/MM/YYYY")')


def parse_date(text: Value, pattern: Value = None) -> str:
    if pattern is None:
        return as_date(text).isoformat()
    directives = _directives(show(pattern)).replace("%-", "%")
    if not re.search("%[YyGcx]", directives):
        raise StepError(f'"{show(pattern)}" has no year; add one to the text and to the pattern')
    if day := _strptime(show(text).strip(), directives):
        return day.isoformat()
    raise StepError(f'{describe(text)} is not a date of the form "{show(pattern)}"')


def format_date(day: Value, pattern: Value) -> str:
    when = as_date(day)

    def fill(found: re.Match[str]) -> str:
        if found[2] in "HIMSpTRXfrckl":
            raise StepError(f"a date holds no time of day, so it cannot be written with {found[0]}")
        # Windows has no %-d.
        text = when.strftime(f"%{found[2]}")
        return text.lstrip("0") if found[1] else text

    return re.sub(r"%(-?)([A-Za-z%])", fill, _directives(show(pattern)))


def add_days(day: Value, days: Value) -> str:
    return (as_date(day) + timedelta(whole_number(days))).isoformat()


def add_months(day: Value, months: Value) -> str:
    start = as_date(day)
    year, month = divmod(start.year * 12 + start.month - 1 + whole_number(months), 12)
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1])).isoformat()


def days_between(start: Value, end: Value) -> int:
    return (as_date(end) - as_date(start)).days


def weekday(day: Value) -> str:
    return _DAYS[as_date(day).weekday()]


def this_weekday(name: Value, start: Value) -> str:
    """That day of the week, Monday to Sunday, that holds `start`."""
    return add_days(start, _days_to(name, start))


def next_weekday(name: Value, start: Value) -> str:
    """The first such day after `start`."""
    return add_days(start, _days_to(name, start) % 7 or 7)


def last_weekday(name: Value, start: Value) -> str:
    """The latest such day before `start`."""
    return add_days(start, _days_to(name, start) % 7 - 7)


def _days_to(name: Value, start: Value) -> int:
    wanted = show(name).strip().capitalize()
    for index, day in enumerate(_DAYS):
        if len(wanted) >= 3 and day.startswith(wanted):
            return index - as_date(start).weekday()
    raise StepError(f'expected a day such as "Friday", got {describe(name)}')


def _directives(pattern: str) -> str:
    """`DD/MM/YYYY` as strftime writes it. Words that are not made of tokens stay as they are."""
    if "%" in pattern:
        return pattern

    def translate(word: re.Match[str]) -> str:
        # A date has no minutes, so `mm` is the month.
        letters = word[0].removesuffix("T").replace("m", "M")
        tokens = _TOKEN.findall(letters)
        if "".join(tokens) != letters or len({token[0] for token in tokens}) < len(tokens):
            raise StepError(f'a date pattern has no "{word[0]}"; it is made of YYYY, MM, DD, MMMM, dddd and the like')
        return "".join(_TOKENS[token] for token in tokens) + word[0][len(letters) :]

    directives = _FIELDS.sub(translate, pattern)
    if "%" not in directives:
        raise StepError(f'"{pattern}" is not a date pattern such as "DD/MM/YYYY" or "%d %B %Y"')
    return directives


def _strptime(text: str, pattern: str) -> date | None:
    try:
        return datetime.strptime(text, pattern).date()
    except ValueError, re.error:
        return None
