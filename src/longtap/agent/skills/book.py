"""One run's use of the store of learned steps: what it adds, and what it takes back."""

from functools import reduce

from msgspec import json
from msgspec.structs import replace

from longtap.agent.exact.acting import act_on
from longtap.agent.session import Session
from longtap.agent.skills.givens import Givens, UnlearnableError
from longtap.agent.skills.lesson import distil
from longtap.agent.skills.pages import dialog_text, with_page
from longtap.agent.skills.trace import Deed
from longtap.core.action import Action
from longtap.core.command import Command, Label, Target
from longtap.core.errors import StepError
from longtap.journal.events import Entry, ItemBegan, Line, StepBegan, StepEnded
from longtap.memory.learned import Dismissal, Learned, LearnedStore, Move, Skill
from longtap.program import write_command


class Book:
    def __init__(self, session: Session, store: LearnedStore) -> None:
        self.session, self.store = session, store
        self._unproven: set[int] = set()
        """The skills that were learned or replayed since one of the program's own checks last passed."""
        self._is_checking = False
        session.journal.listeners.append(self._absorb)

    def _absorb(self, entry: Entry) -> None:
        """A skill after which the program's check fails is forgotten, or its fault would be repeated for ever."""
        match entry.event:
            case ItemBegan(item=item) if item.index:
                self._unproven.clear()
            case StepBegan(source=source):
                self._is_checking = source.lower().startswith("expect")
            case StepEnded(error=error, outcome=outcome) if self._is_checking:
                if (error or outcome == "no") and self.session.model:
                    for number in self._unproven:
                        self.store.forget(number)
                self._unproven.clear()

    def used(self, number: int) -> None:
        self.store.count_use(number)
        self._unproven.add(number)

    def learn_pop_ups(self, taps: list[Deed], givens: Givens) -> None:
        for deed in taps:
            assert deed.element is not None
            self.keep(Dismissal(dialog_text(deed.page, givens) or "", deed.page.app, deed.element.label))

    async def learn_skill(self, deeds: list[Deed], givens: Givens) -> str:
        """Keep what a step that has succeeded did. Returns why it is not kept, if it is not."""
        try:
            skill = distil(deeds, givens, await self.session.stage.whole())
        except UnlearnableError as reason:
            return str(reason)
        if givens.is_mend and any(givens.step.source in move.readings for move in skill.moves[:1]):
            return ""
        with self.store.changing():
            for number, older in self.store.find(Skill, skill.key).items():
                if merged := _merge(older, skill):
                    self.store.forget(number)
                    skill = merged
            if (kept := self.keep(skill)) is None:
                return "it holds a secret"
        self._unproven.add(kept)
        return ""

    def keep(self, record: Learned) -> int | None:
        return None if self.session.secrets.names_in(json.encode(record).decode()) else self.store.add(record)

    async def dismiss(self, givens: Givens) -> Line | None:
        """Close the pop-up in front, if a model has closed the same one before."""
        stage = self.session.stage
        page = await stage.whole()
        key = dialog_text(page, givens)
        known = self.store.find(Dismissal, key).items() if key else ()
        for number, dismissal in known:
            if dismissal.app == page.app and any(element.label == dismissal.label for element in page.elements):
                target = Target(Label(dismissal.label))
                try:
                    await act_on(stage, target, "tap", None, Action("tap"), incidental=True)
                except StepError:
                    return None
                self.store.count_use(number)
                return Line(write_command(Command("tap", target=target)), "closed a pop-up")
        return None


def _merge(older: Skill, newer: Skill) -> Skill | None:
    """One skill, if the two are examples of the same way. Only the readings that fit both are left."""
    if (older.pins, older.task, len(older.moves)) != (newer.pins, newer.task, len(newer.moves)):
        return None
    moves = []
    for old, new in zip(older.moves, newer.moves, strict=True):
        readings = tuple(reading for reading in new.readings if reading in old.readings)
        if not readings:
            return None
        moves.append(Move(readings, reduce(with_page, new.pages, old.pages), old.blank and new.blank, new.optional))
    return replace(newer, moves=tuple(moves))
