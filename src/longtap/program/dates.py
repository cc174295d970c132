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
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[T ]\d\d?:\d\d.*)?")
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")


def read_date(value: Value) -> date | None:
    """The date that `value` names, if it can name only one."""
    text = value.strip() if isinstance(value, str) else ""
    if len(text) > 40 or not re.search(r"\d{4}", text):
        return None
    if found := _YEAR_FIRST.fullmatch(text):
        return _strptime(" ".join(found.groups()), "%Y %m %d")
    if found := YEAR_LAST.fullmatch(text):
        readings = {_strptime(" ".join(found.groups()), order) for order in ("%d %m %Y", "%m %d %Y")} - {None}
        return readings.pop() if len(readings) == 1 else None
    text = re.sub(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)\w*|(?<=\d)(?:st|nd|rd|th)|(?<=sep)t\b|[,.-]", " ", text)
    return next(filter(None, (_strptime(" ".join(text.split()), pattern) for pattern in _WRITTEN)), None)


def as_date(value: Value) -> date:
    if day := read_date(value):
        return day
    raise StepError(f'expected a date that reads one way, got {describe(value)}; say how with date(x, "DD/MM/YYYY")')


def parse_date(text: Value, pattern: Value = None) -> str:
    if pattern is None:
        return as_date(text).isoformat()
    if day := _strptime(show(text).strip(), _directives(show(pattern)).replace("%-", "%")):
        return day.isoformat()
    raise StepError(f'{describe(text)} is not a date of the form "{show(pattern)}"')


def format_date(day: Value, pattern: Value) -> str:
    when = as_date(day)

    def fill(found: re.Match[str]) -> str:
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
    if pattern.islower():
        pattern = re.sub(r"(?<![a-ce-xz])m+(?![a-ce-xz])", lambda found: found[0].upper(), pattern)
    token = "|".join(_TOKENS)
    run = r"(?<![A-Za-z])[YyMDdE]{1,12}(?![A-Za-z])"
    directives = re.sub(run, lambda word: re.sub(token, lambda found: _TOKENS[found[0]], word[0]), pattern)
    if "%" not in directives:
        raise StepError(f'"{pattern}" is not a date pattern such as "DD/MM/YYYY" or "%d %B %Y"')
    return directives


def _strptime(text: str, pattern: str) -> date | None:
    try:
        return datetime.strptime(text, pattern).date()
    except (ValueError, re.error):
        return None
