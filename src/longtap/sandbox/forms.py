"""Form fields and their validation. templates/components.html draws them."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct


class Field(Struct, frozen=True):
    name: str
    label: str
    icon: str
    kind: Literal["text", "tel", "email", "multiline"] = "text"
    required: bool = False
    limit: int = 100
    pattern: str = ""
    example: str = ""
    """Shown when a value does not match `pattern`."""

    def fault(self, value: str) -> str | None:
        if not value:
            return f"{self.label} is required" if self.required else None
        if len(value) > self.limit:
            return f"{self.label} can have at most {self.limit} characters"
        if self.pattern and not re.fullmatch(self.pattern, value):
            return f"{self.label} should look like {self.example}"
        return None


def read_form(fields: Iterable[Field], posted: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The values and the errors, each by field name."""
    values, errors = {}, {}
    for field in fields:
        values[field.name] = posted.get(field.name, "").strip()
        if fault := field.fault(values[field.name]):
            errors[field.name] = fault
    return values, errors
