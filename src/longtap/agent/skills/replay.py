"""Carries out a step from its skills. Variants are followed together for as long as their moves agree."""

import time
from functools import lru_cache

from msgspec import Struct, structs

from longtap.agent.commands import CHECKS, is_check
from longtap.agent.skills.book import Book
from longtap.agent.skills.givens import Givens, digest, key_of, value_of
from longtap.agent.skills.outcome import is_true
from longtap.agent.skills.pages import fits, has_next_page, page_of
from longtap.agent.skills.trace import Trace, purpose_of
from longtap.core.command import Command, StateTest
from longtap.core.errors import StepError
from longtap.core.matching import find
from longtap.core.novelty import fresh, sightings
from longtap.core.screen import Screen
from longtap.journal.events import Line, Turned
from longtap.memory.learned import Move, Page, Skill
from longtap.program import parse_step, write_command
from longtap.program.syntax import Assign, Expect, Step

MOST_POP_UPS = 8
parse_move = lru_cache(maxsize=1024)(parse_step)


class _Place(Struct, frozen=True):
    """How far one variant has been followed."""

    number: int
    moves: tuple[Move, ...]
    """Those still to come."""


class _Option(Struct, frozen=True):
    place: _Place
    step: Step
    meaning: object
    """The step with its values filled in."""


class Replay:
    def __init__(self, book: Book, givens: Givens) -> None:
        self.book, self.givens = book, givens
        self.session, self.stage = book.session, book.session.stage
        self.done: list[Line] = []
        self.pop_ups = 0
        skills = book.store.find(Skill, key_of(givens.step)).items()
        # The variant that was learned on the most similar values comes first, and then the newest.
        ranked = sorted(skills, key=lambda entry: -len(entry[1].pins))
        differences = {number: self._differences(skill) for number, skill in ranked}
        self.places = [_Place(number, skill.moves) for number, skill in ranked if not differences[number]]
        closest: list[str] = min(differences.values(), key=len, default=[])
        self.changed = ", ".join(closest)
        """What differs from the closest variant, if none applies."""
        self.why_not = f"It was learned for another {self.changed}." if self.changed else "Nothing is learned for it."

    def _differences(self, skill: Skill) -> list[str]:
        pins = [f"{{{name}}}" for name, value in skill.pins.items() if value_of(self.session, name) != value]
        return pins if skill.task in ("", digest(self.session.task)) else [*pins, "task"]

    @property
    def has_only_checks_left(self) -> bool:
        return bool(self.done) and all(is_check(parse_move(move.readings[0])) for move in self.places[0].moves)

    async def is_ready(self) -> bool:
        """Whether a variant could begin at once."""
        page = await self.stage.whole()
        return any(self._is_there(option, page) for option in self._options(page))

    async def run(self, trace: Trace) -> bool:
        """False if a guard failed. The journal then tells the model what has been done, and `why_not` a person."""
        if not self.places:
            return False
        frame = self.session.frame_number
        finished = await self._follow(trace)
        if finished:
            self.book.used(finished.number)
        if self.done:
            feedback = "" if finished else f"{self.why_not} Go on from here, and do nothing twice."
            self.session.journal.add(Turned(frame, lines=tuple(self.done), feedback=feedback, replayed=True))
        return finished is not None

    async def _follow(self, trace: Trace) -> _Place | None:
        while self.places[0].moves:
            if (options := await self._wait_for_options()) is None:
                return None
            line = await trace.run(options[0].step)
            self.done.append(line)
            if line.error:
                self.why_not = f"The learned line `{line.source}` failed: {line.error}"
                return None
            followed = (option.place for option in options if option.meaning == options[0].meaning)
            self.places = [_Place(place.number, place.moves[1:]) for place in followed]
        return self.places[0]

    async def _wait_for_options(self) -> list[_Option] | None:
        """The next moves that fit the screen, the best first."""
        # A step that has not begun loses nothing by going to the model at once.
        deadline = time.monotonic() + (self.stage.patience if self.done or not self.session.model else 0)
        while True:
            await self.stage.current()
            page = await self.stage.whole()
            if options := self._options(page):
                return sorted(options, key=lambda option: not self._is_there(option, page)) if options[1:] else options
            if await self._dismiss():
                continue
            expected = {known.app for place in self.places for move in place.moves for known in move.pages}
            if (self.session.model and page.app not in expected) or not await self.stage.changes_by(deadline):
                self.why_not = "The screen or the values are not as they were when the step was learned."
                return None

    async def _dismiss(self) -> bool:
        line = await self.book.dismiss(self.givens) if self.pop_ups < MOST_POP_UPS else None
        if line:
            self.pop_ups += 1
            self.done.append(line)
        return line is not None

    def _options(self, screen: Screen) -> list[_Option]:
        page = page_of(screen, self.givens)
        places = (_Place(place.number, _from_fitting(place.moves, page)) for place in self.places)
        options = (self._option(place, screen) for place in places if place.moves)
        return [option for option in options if option]

    def _option(self, place: _Place, screen: Screen) -> _Option | None:
        move = place.moves[0]
        steps = [parse_move(reading) for reading in move.readings]
        try:
            meaning, *others = map(self._meaning, steps)
        except StepError:
            return None
        if any(other != meaning for other in others):
            return None
        if isinstance(meaning, Command):
            if move.blank and meaning.target and any(field.value for field in find(screen, meaning.target, "type")):
                return None
            if meaning.verb in ("read list", "read table") and has_next_page(screen):
                return None
            # Running it with its values written out leaves a later lesson as unsure as this one was.
            steps = [parse_step(write_command(meaning, steps[0].keep))] if others else steps
        return _Option(place, steps[0], meaning)

    def _meaning(self, step: Step) -> object:
        scope = self.session.scope
        match step.statement:
            case Command() as command:
                return scope.bind(command)
            case Expect(condition=StateTest() as test):
                return scope.bind(test)
            case Assign() as assign:
                return assign.how, assign.name, scope.value(assign.value)
        return structs.astuple(step.statement)

    def _is_there(self, option: _Option, page: Screen) -> bool:
        """Whether the move could run with no waiting or scrolling."""
        meaning = option.meaning
        if isinstance(meaning, StateTest):
            return is_true(meaning, page) is True
        if not isinstance(meaning, Command):
            return True
        if meaning.verb == "expect new":
            return bool(fresh(self.stage.before, page, meaning.text or "", meaning.near, self.stage.notices))
        if meaning.verb in CHECKS:
            return bool(sightings(page, meaning.text or "", meaning.near)) != (meaning.verb == "expect no")
        return meaning.target is None or bool(find(page, meaning.target, purpose_of(meaning.verb)))


def _from_fitting(moves: tuple[Move, ...], page: Page) -> tuple[Move, ...]:
    """The moves from the next one that may run on `page`, past any that answer a dialog which has not come."""
    for index, move in enumerate(moves):
        if not move.pages or any(fits(known, page) for known in move.pages):
            return moves[index:]
        if not move.optional:
            break
    return ()
