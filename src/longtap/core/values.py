"""What a variable can hold: JSON values only, so a run's state can be stored. Dates are ISO text."""

from typing import Any, TypeAlias

Value: TypeAlias = str | int | float | bool | list[Any] | dict[str, Any] | None
