"""What the turn loop is asked to bring about."""

from collections.abc import Awaitable, Callable
from typing import Literal

from msgspec import Struct

from longtap.program.syntax import Step


class Goal(Struct, frozen=True):
    kind: Literal["do", "judge", "mend"]
    """Carry out an open step, answer a worded condition, or recover from an exact step that failed."""
    step: Step
    words: str
    problem: str = ""
    """Why the exact step failed."""
    check: Callable[[], Awaitable[object]] | None = None
    """A failed check, which must pass before `done` counts. It raises `StepError` while it does not."""
