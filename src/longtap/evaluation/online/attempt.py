"""What a live benchmark gives the runner. The sandbox's tasks, MiniWoB++ and users' own tasks all come this way."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from longtap.api.results import Result


class Conditions(Struct, frozen=True):
    seed: int = 0
    size: int | None = None
    """How many items or steps, for a task that can be scaled."""
    faults: str = ""
    android: str | None = None
    """The serial of the phone to run on. Empty is the only one attached, and None is no phone."""
    folder: Path = Path()
    """For the task's own files."""


class Attempt(Struct, frozen=True):
    goal: str
    device: Any
    """Whatever `longtap.run` takes as a device, such as a URL."""
    check: Callable[[Result[Any]], list[str] | bool]
    """What is wrong with the app's state or the answer. An empty list, or True, passes."""
    oracle: str = ""
    """A program that passes."""
    oracle_data: Mapping[str, object] = {}
    """The oracle's variables. A model gets the goal alone."""
    reached: Callable[[Result[Any]], str] = lambda result: ""
    """For a run that failed: another goal, in words, which the state that it left does meet. Training uses it."""
    weather: Callable[[Result[Any]], Awaitable[Result[Any]]] | None = None
    """Takes the oracle's run on past the faults that the task itself injects, where no model is there to mend it."""


type Task = Callable[[Conditions], Iterator[Attempt] | AsyncIterator[Attempt]]
"""A generator that sets its app up, yields one attempt, and tidies up. It may be async."""
