"""Replaces the values of secrets with `{NAME}` in whatever leaves the process, and puts them back on resume."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Literal, cast, get_origin

from msgspec import Struct, structs

from longtap.core.echoes import echo_pattern, usual_echoes
from longtap.core.errors import InputError

VERBATIM = "verbatim"
"""In `Annotated`, marks a field that is never rewritten, since a secret could match it only by chance."""
SHORTEST = 3
LONGEST = 10_000
# Invisible marks after `{NAME}` tell a hidden secret from the same characters in a user's data.
# Their count says which of its usual echoes stood there.
_MARK = "\u2063"
_MARKS = re.compile(f"(?<=}}){_MARK}+")


class Secrets:
    def __init__(self, values: Mapping[str, str] | None = None, places: Mapping[str, list[str]] | None = None) -> None:
        self.values = dict(values or {})
        self.places = dict(places or {})
        """The sites or apps that each was given for, where the user named any."""
        for name, value in self.values.items():
            if not SHORTEST <= len(value.strip()) <= LONGEST:
                raise InputError(f"The secret {name} must have {SHORTEST} to {LONGEST:,} characters, to be hidden.")
        self._echoes = {name: usual_echoes(value) for name, value in self.values.items()}
        self._forms = [(value, name) for name, value in self.values.items()]
        self._compile()

    def _compile(self) -> None:
        self._forms.sort(key=lambda pair: -len(pair[0]))
        placeholders = (re.escape(f"{{{name}}}") for name in self.values)
        self._pattern = re.compile("|".join([*placeholders, *(f"({echo_pattern(form)})" for form, _ in self._forms)]))

    def __bool__(self) -> bool:
        return bool(self.values)

    def hide[T](self, value: T) -> T:
        """`value` with `{NAME}` for each secret, at any depth."""
        return _rewrite(value, lambda text: _MARKS.sub("", self._hide(text))) if self else value

    def seal[T](self, value: T) -> T:
        """Like `hide`, for storage: `unseal` undoes it."""
        return _rewrite(value, self._hide) if self else value

    def unseal[T](self, value: T) -> T:
        return _rewrite(value, self._unseal) if self else value

    def names_in(self, text: str) -> set[str]:
        matches = self._pattern.finditer(text) if self else ()
        return {self._forms[match.lastindex - 1][1] for match in matches if match.lastindex}

    def note_typed(self, typed: str, held: str) -> None:
        """A field may cut a secret short or reformat it, and what it holds then is as secret."""
        if sum(map(str.isalnum, held)) >= SHORTEST and not self.names_in(held) and (names := self.names_in(typed)):
            self._forms.append((held, min(names)))
            self._compile()

    def _hide(self, text: str) -> str:
        def placeholder(match: re.Match[str]) -> str:
            if not match.lastindex:
                return match[0]
            name = self._forms[match.lastindex - 1][1]
            echoes = self._echoes[name]
            return f"{{{name}}}" + _MARK * (echoes.index(match[0]) + 1 if match[0] in echoes else 0)

        return self._pattern.sub(placeholder, text)

    def _unseal(self, text: str) -> str:
        def echo(match: re.Match[str]) -> str:
            echoes, count = self._echoes.get(match[1], ()), len(match[2])
            return echoes[count - 1] if count <= len(echoes) else match[0]

        return re.sub(rf"\{{(\w+)\}}({_MARK}+)", echo, text) if _MARK in text else text


def without_marks[T](value: T) -> T:
    """A sealed value as it is shown."""
    return _rewrite(value, lambda text: _MARKS.sub("", text))


def _rewrite[T](value: T, change: Callable[[str], str]) -> T:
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
        if VERBATIM in getattr(annotation, "__metadata__", ()):
            return True
        return get_origin(annotation) is Literal or any(map(fixed, getattr(annotation, "__args__", ())))

    return tuple(field.name for field in structs.fields(kind) if not fixed(field.type))
