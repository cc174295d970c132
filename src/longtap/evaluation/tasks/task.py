"""What a task is: a template that a seed turns into a trial."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random

from msgspec import Struct, field

from longtap.api.devices import Sandbox
from longtap.api.results import Result
from longtap.core.errors import InputError
from longtap.core.values import Value
from longtap.program import show
from longtap.sandbox import PhoneState, save_state
from longtap.sandbox.comparing import differences


class Trial(Struct, frozen=True):
    goal: str
    """The whole task in words."""
    start: PhoneState
    wanted: PhoneState
    """The phone as a perfect run leaves it."""
    oracle: str
    """A program that passes through the GUI with no model, given `data`."""
    data: dict[str, Value] = field(default_factory=dict)
    """Variables that hold what the goal says, and nothing that must be read from the screen."""
    answer: str | None = None
    wrong_answers: tuple[str, ...] = ()
    """Look-alikes, which fail an answer even beside the right one."""

    def device(self, folder: Path, faults: str = "") -> Sandbox:
        """The phone to run on. Its starting state is written into `folder`."""
        file = folder.absolute() / "start.json"
        save_state(self.start, file)
        return Sandbox(self.start.seed, faults=faults, start=str(file))

    def check(self, stored: PhoneState, answer: Value = None) -> list[str]:
        """What is wrong. Empty if the trial is passed."""
        faults = differences(self.start, self.wanted, stored)
        said = show(answer)
        if self.answer and not _mentions(said, self.answer):
            faults.append(f'The answer "{said}" lacks {self.answer}')
        return faults + [f'The answer "{said}" has {wrong}' for wrong in self.wrong_answers if _mentions(said, wrong)]

    def check_run(self, result: Result) -> list[str]:
        """By what the run stored and answered, whatever status it reports."""
        return self.check(Sandbox.stored_state(result.folder), result.answer)


class Task(Struct, frozen=True):
    name: str
    set_up: Callable[[PhoneState, Random, int], Trial]
    """From a seeded phone, which it may change, and a size."""
    size: int = 1
    """How many items it has. In a recall task, how many steps lie between the fact and the question."""
    sizes: range = range(1, 21)

    def trial(self, seed: int = 0, size: int | None = None) -> Trial:
        if size is not None and size not in self.sizes:
            raise InputError(f"{self.name} takes a size from {self.sizes[0]} to {self.sizes[-1]}, not {size}.")
        return self.set_up(PhoneState.seeded(seed), Random(f"{seed} {self.name}"), size or self.size)


def oracle(*names: str) -> str:
    """The programs of these names in oracles/, one after the other."""
    return "".join((Path(__file__).with_name("oracles") / f"{name}.steps").read_text("utf-8") for name in names)


def _mentions(text: str, value: str) -> bool:
    return bool(re.search(rf"(?<![0-9a-z]){re.escape(value)}(?![0-9a-z])", text, re.IGNORECASE))
