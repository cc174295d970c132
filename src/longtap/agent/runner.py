"""Drives the interpreter to the end of a program, and records each step on the way."""

import asyncio
from collections.abc import Mapping

from longtap.agent.briefing.views import marked_program
from longtap.agent.planner import Planner, Replan
from longtap.agent.resuming.returning import return_to
from longtap.agent.resuming.witness import Witness
from longtap.agent.session import Session
from longtap.agent.steps import Outcome, judge_step, perform_step
from longtap.core.errors import PauseError, StepError
from longtap.core.listing import quoted
from longtap.core.values import Value
from longtap.core.words import empty_caches
from longtap.journal.events import Ended, ItemBegan, ItemClosed, Position, ProgramSet, StepBegan, StepEnded
from longtap.program import Computed, Event, Finished, Interpreter, Item, ItemEnded, ItemStarted, Judge, Perform, show
from longtap.program.syntax import Fail, Step, While

MOST_REPLANS = 5
ITEMS_CACHED = 50
LONGEST_OUTCOME = 200


def planner_for(session: Session, variables: Mapping[str, Value]) -> Planner:
    scope, seen = session.scope, (session.frame, session.screenshot())
    return Planner(
        session.ask, session.task, variables, session.secrets, scope.today, *seen, scope.functions, session.adviser
    )


class Runner:
    def __init__(self, session: Session, stop: asyncio.Event) -> None:
        """Once `stop` is set, the run pauses before its next item."""
        self.session, self.stop, self.journal = session, stop, session.journal
        self.replans = 0
        self._witness = Witness(session)
        self._variables_before: dict[str, tuple[Value, int]] = {}

    @property
    def interpreter(self) -> Interpreter:
        return self.session.interpreter

    async def run(self) -> Ended:
        """Raises `PauseError` where a person is needed."""
        if item := self.interpreter.item:
            self._begin(item)
        while True:
            try:
                if isinstance(event := await self._advance(), Finished):
                    return Ended("done", event.answer)
            except StepError as error:
                item, set_aside = self.interpreter.item, self._can_go_on()
                touched, start = self.session.footing.touched, self.session.footing.start
                reason = self._fail(error, set_aside)
                if not (item and set_aside):
                    return Ended("failed", reason=f"{item_name(item)}, {reason}" if item and item.index else reason)
                # Loading the page again would lose the input of earlier items.
                if item.index and touched and not start.unsent_input:
                    await return_to(self.session, start.app, start.location)
            # A program of computed steps alone never waits, and would otherwise be deaf to Ctrl-C.
            await asyncio.sleep(0)

    async def run_again(self) -> bool:
        """Runs the current item alone, and says whether it was done."""
        assert self.interpreter.item is not None
        self._require_leave()
        self._begin(self.interpreter.item)
        try:
            while not isinstance(await self._advance(), ItemEnded):
                await asyncio.sleep(0)
        except StepError as error:
            self._fail(error, set_aside=True)
            return False
        return True

    async def _advance(self) -> Event:
        match event := self.interpreter.next():
            case Finished():
                self.session.save()
            case ItemStarted(item=item):
                self.session.save()
                self._begin(item)
                self._require_leave()
            case ItemEnded(item=item):
                self.session.save()
                self.journal.add(ItemClosed(item, "done"))
                self.session.budget.failures = 0
            case Computed(step=step, note=note):
                self._enter(step)
                self._leave(StepEnded("exact", note))
                self._count_pass(step)
            case Perform(step=step):
                self._enter(step)
                await self._witness.before(step)
                await self._settle(step, await perform_step(self.session, step), is_answer=False)
                self.journal.commit()
            case Judge(step=step, condition=condition):
                self._enter(step)
                await self._settle(step, await judge_step(self.session, step, condition), is_answer=True)
                self._count_pass(step)
        return event

    def _begin(self, item: Item) -> None:
        self.journal.position = Position(item.step, item.key)
        self.journal.add(ItemBegan(item, again=self.session.aside))
        self.journal.commit()
        self._witness.begin(is_pass=item.index is not None)
        # A list grows in place, so its length is all that a way back needs.
        self._variables_before = {
            name: (value, len(value) if isinstance(value, list) else 0)
            for name, value in self.session.scope.visible().items()
        }
        if item.index:
            self.session.watch.forget()
            self.session.resending.settle()
            if item.index % ITEMS_CACHED == 0:
                empty_caches()

    def _require_leave(self) -> None:
        self.session.budget.before_item()
        if self.stop.is_set():
            raise PauseError("Stopped on request.")

    def _count_pass(self, step: Step) -> None:
        blocks = self.interpreter.cursor.blocks
        if isinstance(step.statement, While) and blocks and blocks[-1].step == step.id:
            self.session.budget.before_pass(step, is_first=blocks[-1].index == 1)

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

    def _can_go_on(self) -> bool:
        """After a failed pass, a `while` would only make the same pass again. A `fail` outside a loop means stop."""
        item = self.interpreter.item
        if item is None or not self.session.settings.keep_going:
            return False
        head = next(step for step in self.session.program.walk() if step.id == item.step)
        return not isinstance(head.statement, While | Fail)

    def _fail(self, error: StepError, set_aside: bool) -> str:
        step, item, visit = self.interpreter.step, self.interpreter.item, self.session.tree.current
        if step and (visit is None or visit.ended):
            self._enter(step)
        by_model = bool(self.session.tree.current and self.session.tree.current.turns)
        self.journal.add(StepEnded("model" if by_model else "exact", error=str(error)))
        reason = f"line {step.line} ({step.source}): {error}" if step else str(error)
        if set_aside:
            self._abandon_item()
        if item:
            self.journal.add(ItemClosed(item, "failed", reason, self.session.frame_number, set_aside))
        return reason

    def _abandon_item(self) -> None:
        """Its changes to variables are taken back, or another try would add its results twice."""
        scope, before = self.session.scope, self._variables_before
        self.interpreter.skip_item()
        for name, now in scope.visible().items():
            if name not in before:
                scope.unset(name)
            elif (old := before[name][0]) is not now or (isinstance(now, list) and len(now) != before[name][1]):
                scope.set(name, old[: before[name][1]] if isinstance(old, list) else old)
        self.session.save()
        self.session.budget.failures += 1


def item_name(item: Item) -> str:
    if item.index is None:
        return f"step {item.step}"
    return f"item {item.index}" + (f" of {item.total}" if item.total else "")
