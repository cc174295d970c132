"""Replaces the values of secrets with `{NAME}` in whatever leaves the process, and puts them back on resume."""

import html
import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Literal, TypeVar, cast, get_origin
from urllib.parse import quote, quote_plus

from msgspec import Struct, structs

from longtap.core.errors import InputError

T = TypeVar("T")

SHORTEST = 3
# An invisible mark after `{NAME}` tells a hidden secret from the same characters in a user's data.
_MARK = "\u2063"
# Shorter secrets are often common words, and hiding those in every letter case would blind the model.
_ANY_CASE_FROM = 8


class Secrets:
    def __init__(self, values: Mapping[str, str] | None = None) -> None:
        self.values = dict(values or {})
        for name, value in self.values.items():
            if len(value) < SHORTEST:
                raise InputError(f"The secret {name} has fewer than {SHORTEST} characters, so it cannot be hidden.")
        forms = [(form, name) for name, value in self.values.items() for form in _echoes(value)]
        forms.sort(key=lambda pair: -len(pair[0]))
        self._names = [name for _, name in forms]
        placeholders = "|".join(re.escape(f"{{{name}}}") for name in self.values)
        echoes = "|".join(
            f"((?i:{re.escape(form)}))" if len(self.values[name]) >= _ANY_CASE_FROM else f"({re.escape(form)})"
            for form, name in forms
        )
        self._pattern = re.compile(f"{placeholders}|{echoes}")

    def __bool__(self) -> bool:
        return bool(self.values)

    def hide(self, value: T) -> T:
        """`value` with `{NAME}` for each secret, at any depth."""
        return _rewrite(value, lambda text: self._hide(text).replace("}" + _MARK, "}")) if self else value

    def seal(self, value: T) -> T:
        """Like `hide`, for storage: `unseal` undoes it."""
        return _rewrite(value, self._hide) if self else value

    def unseal(self, value: T) -> T:
        return _rewrite(value, self._unseal) if self else value

    def names_in(self, text: str) -> set[str]:
        matches = self._pattern.finditer(text) if self else ()
        return {self._names[match.lastindex - 1] for match in matches if match.lastindex}

    def _hide(self, text: str) -> str:
        def placeholder(match: re.Match[str]) -> str:
            if not match.lastindex:
                return match[0]
            name = self._names[match.lastindex - 1]
            return f"{{{name}}}" + (_MARK if match[0] == self.values[name] else "")

        return self._pattern.sub(placeholder, text)

    def _unseal(self, text: str) -> str:
        for name, value in self.values.items():
            text = text.replace(f"{{{name}}}{_MARK}", value)
        return text


def without_marks(value: T) -> T:
    """A sealed value as it is shown."""
    return _rewrite(value, lambda text: text.replace("}" + _MARK, "}"))


def _echoes(value: str) -> set[str]:
    """The ways in which a page, a URL or a message may repeat a value."""
    forms = {
        value,
        " ".join(value.split()),
        quote(value),
        quote(value, safe=""),
        quote(value, safe="!'()*"),
        quote(value, safe="!$%&()*+,/:;=?@[\\]^`{|}"),
        quote_plus(value),
        quote_plus(value, safe="*").replace("~", "%7E"),
        html.escape(value),
        json.dumps(value)[1:-1],
        json.dumps(value, ensure_ascii=False)[1:-1],
        repr(value)[1:-1],
    }
    return {form for form in forms if len(form) >= SHORTEST}


def _rewrite(value: T, change: Callable[[str], str]) -> T:
    def visit(part: Any) -> Any:
        if isinstance(part, str):
            return change(part)
        if isinstance(part, dict):
            return {visit(key): visit(item) for key, item in part.items()}
        # Exact types only: a named tuple here is a box or a point, and a frozenset holds fixed words.
        if type(part) in (list, tuple):
            return type(part)(map(visit, part))
        if isinstance(part, Struct):
            return structs.replace(part, **{name: visit(getattr(part, name)) for name in _free_fields(type(part))})
        return part

    return cast(T, visit(value))


@cache
def _free_fields(kind: type[Struct]) -> tuple[str, ...]:
    """The fields that can hold a user's or a screen's text. A secret such as "button" must not change a role."""

    def fixed(annotation: Any) -> bool:
        return get_origin(annotation) is Literal or any(map(fixed, getattr(annotation, "__args__", ())))

    return tuple(field.name for field in structs.fields(kind) if not fixed(field.type))
