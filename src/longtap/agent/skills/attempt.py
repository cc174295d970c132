"""The part that skills play in one run of one step: stand in for the model, or else learn from it."""

from longtap.agent.lines import Lines
from longtap.agent.reply import JUDGED, Ending
from longtap.agent.session import Session
from longtap.agent.skills.book import Book
from longtap.agent.skills.conditions import deciding_tests, learned_answer, note_verdict
from longtap.agent.skills.detours import split_pop_ups
from longtap.agent.skills.givens import Givens, key_of
from longtap.agent.skills.replay import Replay
from longtap.agent.skills.trace import Trace, purpose_of
from longtap.core.command import Command, StateTest
from longtap.core.layout import layout_of
from longtap.core.matching import find, find_indexes
from longtap.core.page_text import occurrences
from longtap.core.screen import Screen
from longtap.journal.events import NotLearned, Turned
from longtap.memory.learned import LearnedStore, Skill, Verdict
from longtap.program.syntax import Expect, Step


class Attempt:
    def __init__(self, book: Book, lines: Lines) -> None:
        self.book, self.goal, self.session = book, lines.goal, lines.session
        self.trace, self.givens = Trace(lines), Givens(lines.session, lines.goal.step)
        self.why_not = "What is learned does not settle it."
        self.only_checks_failed = False
        """Whether a replay did all of its actions, and then could not show their outcome."""
        # A worded check is learned as the exact checks that showed it to hold. A branch needs both answers.
        self._is_branch = self.goal.kind == "judge" and not isinstance(self.goal.step.statement, Expect)

    async def replay(self) -> bool | None:
        """A condition's answer, or True for a step that is done. None leaves it to the model."""
        if self._is_branch:
            return await learned_answer(self.book, self.givens)
        replay = Replay(self.book, self.givens)
        if replay.changed and (visit := self.session.tree.current):
            visit.not_replayed = f"its lines may hold only for the {replay.changed} of that time"
        is_done = await replay.run(self.trace)
        self.why_not, self.only_checks_failed = replay.why_not, replay.has_only_checks_left
        return is_done or None

    async def learn(self, ending: Ending) -> None:
        is_exact_condition = isinstance(getattr(self.goal.step.statement, "condition", None), StateTest)
        if ending.kind == "replan" or is_exact_condition:
            return
        pop_ups, deeds = split_pop_ups(self.trace.deeds, self.givens)
        self.book.learn_pop_ups(pop_ups, self.givens)
        if ending.why == JUDGED:
            why_not = "the model called it a judgement"
        elif self._is_branch:
            note_verdict(self.book, self.givens, await self.session.stage.whole(), ending.kind == "yes")
            why_not = ""
        elif self.goal.check or ending.kind == "no":
            why_not = ""
        else:
            why_not = await self.book.learn_skill(deeds, self.givens)
        if why_not:
            self.session.journal.add(NotLearned(why_not))


def is_learned(store: LearnedStore, step: Step) -> bool:
    return bool(store.find(Skill, key_of(step)) or deciding_tests(store.find(Verdict, key_of(step)).values()))


async def close_pop_up(session: Session, step: Step, about: Command[str] | StateTest[str]) -> None:
    """Before an exact step: close a known pop-up, unless the step is about it."""
    if session.book is None:
        return
    page = await session.stage.whole()
    if layout_of(page).front is not None and not _is_in_dialog(about, page):
        frame = session.frame_number
        if line := await session.book.dismiss(Givens(session, step)):
            session.journal.add(Turned(frame, lines=(line,), replayed=True))


async def has_learned_mend(session: Session, step: Step, command: Command[str]) -> bool:
    """Whether an exact step's target is gone, and what once mended that can take its place."""
    book = session.book
    if book is None or command.target is None or not book.store.find(Skill, key_of(step)):
        return False
    await session.stage.current()
    if find(await session.stage.whole(), command.target, purpose_of(command.verb)):
        return False
    return await Replay(book, Givens(session, step)).is_ready()


def _is_in_dialog(about: Command[str] | StateTest[str], page: Screen) -> bool:
    layout = layout_of(page)
    if isinstance(about, StateTest):
        found = find_indexes(page, about.target, "point")
    elif about.target:
        found = find_indexes(page, about.target, purpose_of(about.verb))
    else:
        found = [occurrence.start for occurrence in occurrences(page, about.text)] if about.text else []
    return bool(set(found) & set(layout.members[layout.front]))
