"""What a variable can hold: JSON values only, so a run's state can be stored. Dates are ISO text."""

from collections.abc import Iterator
from typing import Any

type Value = str | int | float | bool | list[Any] | dict[str, Any] | None


def texts_in(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from texts_in(part)
