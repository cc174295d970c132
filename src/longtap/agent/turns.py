"""The turn loop: show the model the run, carry out its reply, and repeat until an ending holds."""

import re
from functools import partial

from longtap.agent.commands import CHECKS, PASSIVE, READS, carry_out
from longtap.agent.context import counter_request, turn_request
from longtap.agent.exact import holds
from longtap.agent.goal import Goal
from longtap.agent.guards import expressions, secret_misuse
from longtap.agent.progress import Progress
from longtap.agent.recall import RECALLS
from longtap.agent.reply import Ending, UnreadableReplyError, read_counter, read_turn
from longtap.agent.session import Session
from longtap.agent.situation import situation_of
from longtap.core.command import Command, StateTest
from longtap.core.errors import StepError
from longtap.core.listing import quoted
from longtap.core.screen import Screen
from longtap.core.values import Value
from longtap.journal.events import Believed, Line, Turned
from longtap.program import conform, show
from longtap.program.syntax import Assign, Expect, Expr, Step

MOST_TURNS = 100
LONGEST_OUTCOME = 600


class TurnLoop:
    """Pursues one goal. `run` returns the ending that held, or raises `StepError`."""

    def __init__(self, session: Session, goal: Goal) -> None:
        self.session, self.goal = session, goal
        self.keep = goal.step.keep
        self.has_result = False
        self.unseen_actions = False
        """Whether this turn acted, and no check of the screen has passed since."""
        self.progress = Progress()

    async def run(self) -> Ending:
        self._clear_result()
        try:
            for _ in range(MOST_TURNS):
                if ending := await self._take_turn():
                    return ending
            raise StepError(f"The step was not finished after {MOST_TURNS} turns.")
        finally:
            while self.session.scratch:
                self.session.scope.unset(self.session.scratch.pop())

    @property
    def result(self) -> Value:
        return conform(self.session.scope.visible()[self.keep.name], self.keep.type) if self.keep else None

    async def _take_turn(self) -> Ending | None:
        session = self.session
        shown, frame = await session.stage.current(), session.frame_number
        if session.summarizer:
            await session.summarizer.catch_up(leave=1)
        session.journal.commit()
        reply = await session.ask("turn", turn_request(situation_of(session, self.goal), session.settings))
        try:
            turn = read_turn(reply)
        except UnreadableReplyError as error:
            session.journal.add(Turned(frame, feedback=f"Your reply could not be read, so nothing ran. {error}"))
            self.progress.unreadable(str(error), session.secrets.hide(reply.text))
            return None
        session.recall.found = []
        if turn.belief:
            session.journal.add(Believed(shown.app, turn.belief))
        warning = self.progress.readable(shown, turn)
        lines = await self._run_lines(turn.steps, shown)
        ending = turn.ending if all(line.error is None for line in lines) else None
        record = partial(Turned, frame, turn.saw, turn.result, lines)
        if session.settings.counter_call and self.goal.kind != "judge" and (ending is None or ending.kind == "done"):
            session.journal.add(record())
            record, ending = partial(Turned, session.frame_number), await self._ask_counter()
        objection = await self._objection(ending) if ending else ""
        session.journal.add(record(feedback=" ".join(filter(None, [objection, warning]))))
        if ending and ending.kind == "give up":
            raise StepError(f"The model gave up: {ending.why or turn.result or 'it gave no reason'}")
        return None if objection else ending

    async def _ask_counter(self) -> Ending | None:
        session = self.session
        session.journal.commit()
        reply = await session.ask("counter", counter_request(situation_of(session, self.goal), session.settings))
        self.unseen_actions = False
        return read_counter(reply)

    async def _run_lines(self, steps: tuple[Step, ...], shown: Screen) -> tuple[Line, ...]:
        self.unseen_actions = False
        lines = []
        for step in steps:
            try:
                value = self.session.secrets.hide(await self._run_line(step, shown))
            except StepError as error:
                lines.append(Line(step.source, error=self.session.secrets.hide(str(error))))
                break
            lines.append(Line(step.source, "" if value is None else quoted(show(value), LONGEST_OUTCOME)))
        return tuple(lines)

    async def _run_line(self, step: Step, shown: Screen) -> Value:
        session, scope = self.session, self.session.scope
        if misuse := secret_misuse(step, session.secrets):
            raise StepError(misuse)
        match step.statement:
            case Assign(name=name) as assign:
                self._allow_write(name)
                scope.assign(assign)
                self._wrote(name)
            case Expect(condition=Expr() as condition):
                if not scope.holds(condition):
                    raise StepError("It is not true.")
            case Expect(condition=StateTest() as test):
                if not await holds(session.stage, scope.bind(test), wait=True):
                    raise StepError("It is not so.")
                self.unseen_actions = False
            case Command(verb=verb) as command:
                if self.goal.kind == "judge" and verb not in PASSIVE:
                    raise StepError("A question is answered by looking. Change nothing.")
                if step.keep:
                    self._allow_write(step.keep.name)
                value = await carry_out(session, scope.bind(command), shown)
                if verb not in READS | RECALLS:
                    self.unseen_actions = verb not in CHECKS
                if step.keep:
                    scope.set(step.keep.name, conform(value, step.keep.type))
                    self._wrote(step.keep.name)
                if verb not in RECALLS:
                    return value
                self.progress.gathered()
        return None

    async def _objection(self, ending: Ending) -> str:
        """Why the ending cannot be taken, or nothing."""
        if ending.kind in ("give up", "replan"):
            return ""
        if (ending.kind == "done") == (self.goal.kind == "judge"):
            return "End with yes or no." if self.goal.kind == "judge" else "This is not a question: end with done."
        if self.session.recall.found:
            return f"See what you recalled before you say {ending.kind}."
        try:
            if self.goal.check:
                await self.goal.check()
                return ""
            if self.unseen_actions:
                return f"No check followed these actions. Look at their result, and if it is right, say {ending.kind}."
            if self.keep and not self.has_result:
                return f"Not done: {self.keep.name} has not been set."
            _ = self.result
        except StepError as error:
            return f"Not done: {error}"
        return ""

    def _clear_result(self) -> None:
        """The last pass's result must not be mistaken for this one's."""
        if self.keep is None:
            return
        is_input = any(self.keep.name in re.findall(r"\w+", e.source) for e in expressions(self.goal.step.statement))
        if not is_input:
            self.has_result = self.keep.type is not None and self.keep.type.kind == "list"
            self.session.scope.set(self.keep.name, [] if self.has_result else None)

    def _allow_write(self, name: str) -> None:
        session = self.session
        named = re.findall(r"\w+", re.sub(r"\{.*?\}", "", self.goal.step.source))
        taken = name in session.scope.visible() and name not in session.scratch
        if name in session.secrets.values or (taken and name not in named):
            raise StepError(f"{name} belongs to the program. Use another name.")

    def _wrote(self, name: str) -> None:
        self.progress.gathered()
        if self.keep and name == self.keep.name:
            self.has_result = True
        elif name not in self.session.scratch and name not in re.findall(r"\w+", self.goal.step.source):
            self.session.scratch.append(name)
