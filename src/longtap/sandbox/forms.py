"""Form fields and their validation. templates/forms.html draws them."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Literal

from msgspec import Struct


class Field(Struct, frozen=True):
    name: str
    label: str
    icon: str
    kind: Literal["text", "tel", "email", "decimal", "multiline", "picker", "chips", "date"] = "text"
    required: bool = False
    limit: int = 100
    pattern: str = ""
    example: str = ""
    """Shown when a value does not match `pattern`."""
    options: tuple[str, ...] = ()
    default: str = ""
    tidy: Callable[[str], str] = str
    """From a valid value to the form in which it is stored."""

    def fault(self, value: str) -> str | None:
        if not value:
            return f"{self.label} is required" if self.required else None
        if len(value) > self.limit:
            return f"{self.label} can have at most {self.limit} characters"
        if self.pattern and not re.fullmatch(self.pattern, value):
            return f"{self.label} should look like {self.example}"
        if (self.options and value not in self.options) or (self.kind == "date" and read_day(value) is None):
            return f"{self.label} must be picked"
        return None


def read_form(fields: Iterable[Field], posted: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The values and the errors, each by field name."""
    values, errors = {}, {}
    for field in fields:
        value = posted.get(field.name, field.default).strip()
        if fault := field.fault(value):
            errors[field.name] = fault
        values[field.name] = value if fault else field.tidy(value)
    return values, errors


def read_day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if re.fullmatch(r"(19|20)\d\d-\d\d-\d\d", text) else None
    except ValueError:
        return None


def spell_day(day: date | str) -> str:
    """As every screen writes it: 12 March 2026."""
    read = read_day(day) if isinstance(day, str) else day
    return f"{read.day} {read:%B %Y}" if read else ""


def digits(number: str) -> str:
    return "".join(filter(str.isdecimal, number))
