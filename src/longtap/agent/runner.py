"""Drives the interpreter to the end of a program, and records each step on the way."""

import asyncio
from collections.abc import Mapping

from longtap.agent.planner import Planner, Replan
from longtap.agent.session import Session
from longtap.agent.steps import Outcome, judge_step, perform_step
from longtap.agent.views import marked_program
from longtap.core.errors import StepError
from longtap.core.listing import quoted
from longtap.core.values import Value
from longtap.journal.events import Ended, ItemBegan, ItemClosed, Position, ProgramSet, StepBegan, StepEnded
from longtap.program import Computed, Finished, Item, ItemEnded, ItemStarted, Judge, Perform, show
from longtap.program.syntax import Step

MOST_REPLANS = 5
LONGEST_OUTCOME = 200


def planner_for(session: Session, variables: Mapping[str, Value]) -> Planner:
    scope, seen = session.scope, (session.frame, session.screenshot())
    return Planner(
        session.ask, session.task, variables, session.secrets, scope.today, *seen, scope.functions, session.adviser
    )


class Runner:
    def __init__(self, session: Session, stop: asyncio.Event) -> None:
        """Once `stop` is set, the run pauses before its next item."""
        self.session, self.stop = session, stop
        self.journal, self.interpreter = session.journal, session.interpreter
        self.replans = 0

    async def run(self) -> Ended:
        if item := self.interpreter.item:
            self._begin(item)
        while True:
            try:
                if ended := await self._advance():
                    return ended
            except StepError as error:
                return self._fail(error)
            # A program of computed steps alone never waits, and would otherwise be deaf to Ctrl-C.
            await asyncio.sleep(0)

    async def _advance(self) -> Ended | None:
        match self.interpreter.next():
            case Finished(answer=answer):
                self.session.save()
                return Ended("done", answer)
            case ItemStarted(item=item):
                self.session.save()
                self._begin(item)
                if reason := self._reason_to_pause():
                    return Ended("paused", reason=reason)
            case ItemEnded(item=item):
                self.session.save()
                self.journal.add(ItemClosed(item, "done"))
            case Computed(step=step, note=note):
                self._enter(step)
                self._leave(StepEnded("exact", note))
            case Perform(step=step):
                self._enter(step)
                await self._settle(step, await perform_step(self.session, step), is_answer=False)
            case Judge(step=step, condition=condition):
                self._enter(step)
                await self._settle(step, await judge_step(self.session, step, condition), is_answer=True)
        return None

    def _begin(self, item: Item) -> None:
        self.journal.position = Position(item.step, item.key)
        self.journal.add(ItemBegan(item))
        if item.index:
            self.session.watch.forget()

    def _reason_to_pause(self) -> str | None:
        most = self.session.settings.limits.actions
        if most is not None and self.session.actions >= most:
            return f"The limit of {most} actions was reached."
        return "Stopped on request." if self.stop.is_set() else None

    def _enter(self, step: Step) -> None:
        item = self.interpreter.item
        self.journal.position = Position(step.id, item.key if item else "", self.interpreter.path())
        self.journal.add(StepBegan(step.source))
        self.session.recall.begin_step()

    def _leave(self, ended: StepEnded) -> None:
        self.journal.add(ended)
        self.session.save()

    async def _settle(self, step: Step, outcome: Outcome, is_answer: bool) -> None:
        if outcome.replan is not None:
            await self._replan(step, outcome.replan)
            self._leave(StepEnded("model", error=f"replanned: {outcome.replan}"))
        elif is_answer:
            self.interpreter.decide(bool(outcome.value))
            self._leave(StepEnded(outcome.by, "yes" if outcome.value else "no"))
        else:
            self.interpreter.complete(outcome.value)
            value = self.session.secrets.hide(outcome.value)
            self._leave(StepEnded(outcome.by, "" if value is None else quoted(show(value), LONGEST_OUTCOME)))

    async def _replan(self, step: Step, why: str) -> None:
        session = self.session
        self.replans += 1
        if self.replans > MOST_REPLANS:
            raise StepError(f"The program still does not fit after {MOST_REPLANS} rewrites: {why}")
        assert session.tree.current is not None
        replan = Replan(
            marked_program(session.program, step), why, [line.source for line in session.tree.current.worked]
        )
        planner = planner_for(session, session.scope.visible())
        session.program = await planner.replan(replan, session.program, self.interpreter.replace)
        self.journal.add(ProgramSet(session.program.source, why))

    def _fail(self, error: StepError) -> Ended:
        step, item, visit = self.interpreter.step, self.interpreter.item, self.session.tree.current
        if step and (visit is None or visit.ended):
            self._enter(step)
        by_model = bool(self.session.tree.current and self.session.tree.current.turns)
        self.journal.add(StepEnded("model" if by_model else "exact", error=str(error)))
        reason = f"line {step.line} ({step.source}): {error}" if step else str(error)
        if item:
            self.journal.add(ItemClosed(item, "failed", reason))
        return Ended("failed", reason=f"{item_name(item)}, {reason}" if item and item.index else reason)


def item_name(item: Item) -> str:
    if item.index is None:
        return f"step {item.step}"
    return f"item {item.index}" + (f" of {item.total}" if item.total else "")
