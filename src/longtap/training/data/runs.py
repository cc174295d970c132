"""Reads a run's journal for what training needs: its actions, the stretches that it finished, and its turns."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from msgspec import Struct, convert

from longtap.agent.settings import Settings
from longtap.core.action import Action, Effect
from longtap.core.errors import StepError
from longtap.core.secrets import without_marks
from longtap.core.values import Value
from longtap.journal import events as e
from longtap.journal.log import Journal
from longtap.program import Scope, apply_change, parse_step
from longtap.program.problems import ProgramError
from longtap.program.syntax import Open


class Verdict(Struct, frozen=True):
    """A run, with what its task's checker said if it had one."""

    folder: Path
    goal: str = ""
    success: bool | None = None
    reached: str = ""
    trial: str = ""
    """The task and its seed."""


class Deed(Struct, frozen=True):
    frame: int
    """The one that it was done on."""
    action: Action
    effect: Effect

    @property
    def may_have_stored(self) -> bool:
        return not (self.effect.harmless or self.effect.quiet)


class Stretch(Struct, frozen=True):
    """The deeds from `start` up to `end`, as a way to reach `goal`."""

    start: int
    end: int
    goal: str = ""
    answer: Value = None


class TakenTurn(Struct, frozen=True):
    call: e.Called
    turned: e.Turned
    variables: dict[str, Value]
    """Those that the reply names."""


class Run:
    def __init__(self, journal: Journal) -> None:
        self.journal, self.task, self.settings, self.today = journal, "", Settings(), date.today()
        self.ended: e.Ended | None = None
        self.deeds: list[Deed] = []
        self.causes: dict[int, str] = {}
        """By frame, the action that led to it."""
        self.unchanged: set[int] = set()
        """The frames that look like the one before."""
        self.steps: list[list[TakenTurn]] = []
        """The model's turns in each step that it finished."""
        self._finished: list[Stretch] = []
        self._variables: dict[str, Value] = {}
        self._turns: list[TakenTurn] = []
        self._call: e.Called | None = None
        self._intended: Deed | None = None
        self._source, self._step_start, self._item_start, self._done_until = "", 0, 0, 0
        self._has_failed = False
        for entry in journal.entries():
            self._absorb(without_marks(entry.event))

    def finished(self) -> Iterator[Stretch]:
        """Each open step and loop pass that was finished, and all that came before the first failure."""
        stretches = {(each.start, each.end): each for each in [Stretch(0, self._done_until), *self._finished[::-1]]}
        return (stretches[key] for key in sorted(stretches) if key[0] < key[1])

    def _absorb(self, event: e.Event) -> None:
        match event:
            case e.Begun(task=task, setup=setup, today=today):
                self.task, self.settings, self.today = task, convert(setup["settings"], Settings), today
                self.ended = None
            case e.Ended():
                self.ended = event
            case e.Saved(changes=changes, afresh=afresh):
                self._variables = {} if afresh else self._variables
                for change in changes:
                    apply_change(self._variables, change)
            case e.Saw(frame=frame, action=action, result=result):
                self.causes[frame] = action
                self.unchanged.update([frame] if action and result == "no change" else [])
            case e.Intended(action=action):
                self._intended = Deed(len(self.causes), action, Effect())
            case e.Acted(effect=Effect() as effect) if self._intended:
                self.deeds.append(Deed(self._intended.frame, self._intended.action, effect))
            case e.Called(purpose="turn"):
                self._call = event
            case e.Turned() if self._call:
                named = set(re.findall(r"\w+", self._call.reply))
                variables = {name: value for name, value in self._variables.items() if name in named}
                self._turns.append(TakenTurn(self._call, event, Scope(variables, self.today).visible()))
                self._call = None
            case _:
                self._follow_progress(event)

    def _follow_progress(self, event: e.Event) -> None:
        done = len(self.deeds)
        match event:
            case e.ItemBegan():
                self._item_start = done
            case e.ItemClosed(item=item, outcome="done") if item.index:
                self._finished.append(Stretch(self._item_start, done))
            case e.StepBegan(source=source):
                self._source, self._step_start, self._turns = source, done, []
            case e.StepEnded(error=None):
                self.steps.append(self._turns)
                self._done_until = self._done_until if self._has_failed else done
                if words := self._words_of_step():
                    self._finished.append(Stretch(self._step_start, done, words))
            case e.StepEnded():
                self._has_failed = True

    def _words_of_step(self) -> str:
        """Empty unless it is an open step that gives no result, and so is a whole goal in itself."""
        try:
            step = parse_step(self._source)
            if step.keep or not isinstance(step.statement, Open):
                return ""
            return Scope(self._variables, self.today).in_words(step.statement.words)
        except ProgramError, StepError:
            return ""
