"""Runs the lines that stand for an open step, whether a model has just written them or a skill replays them."""

import re

from longtap.agent.briefing.recall import RECALLS
from longtap.agent.commands import CHECKS, PASSIVE, READS, SELF_CHECKING, carry_out
from longtap.agent.exact import expect_state
from longtap.agent.goal import Goal
from longtap.agent.safety.guards import echo_misuse, expressions, function_misuse, secret_misuse
from longtap.agent.session import Session
from longtap.core.command import Command, StateTest
from longtap.core.errors import StepError
from longtap.core.listing import name_of, quoted
from longtap.core.screen import Screen
from longtap.core.values import Value
from longtap.journal.events import Line
from longtap.program import conform, show
from longtap.program.syntax import Assign, Expect, Expr, Step

LONGEST_OUTCOME = 600
LONGEST_NAME = 40


class Lines:
    """Use it in a `with` block, at whose end the variables that the lines made for themselves are dropped."""

    def __init__(self, session: Session, goal: Goal) -> None:
        self.session, self.goal = session, goal
        self.keep = goal.step.keep
        self.has_result = False
        self.unseen_actions = False
        """Whether a line acted, and no check of the screen has passed since."""
        self._read_since_action: set[str] = set()
        self.gains = 0
        """How many lines have set a variable or recalled something."""

    def __enter__(self) -> Lines:
        self._clear_result()
        return self

    def __exit__(self, *_: object) -> None:
        while self.session.scratch:
            self.session.scope.unset(self.session.scratch.pop())

    def result(self) -> Value:
        """Raises `StepError` while the step's result is missing or of the wrong type."""
        if self.keep and not self.has_result:
            raise StepError(f"{self.keep.name} has not been set.")
        return conform(self.session.scope.visible()[self.keep.name], self.keep.type) if self.keep else None

    async def run(self, step: Step, shown: Screen | None = None) -> Line:
        hide = self.session.secrets.hide
        source = step.source + self._what_was_numbered(step, shown)
        try:
            value = hide(await self._run(step, shown))
        except StepError as error:
            return Line(source, error=hide(str(error)))
        return Line(source, "" if value is None else quoted(show(value), LONGEST_OUTCOME))

    def require_allowed(self, step: Step) -> None:
        """Call this before any of the line's expressions is evaluated."""
        secrets, scope, goal = self.session.secrets, self.session.scope, self.goal.step
        misuse = secret_misuse(step, secrets) or echo_misuse(step, goal, scope.visible(), secrets)
        if misuse := misuse or function_misuse(step, goal, scope.functions):
            raise StepError(misuse)

    async def _run(self, step: Step, shown: Screen | None) -> Value:
        session, scope = self.session, self.session.scope
        self.require_allowed(step)
        match step.statement:
            case Assign(name=name) as assign:
                self._allow_write(name)
                scope.assign(assign)
                self._wrote(name)
            case Expect(condition=Expr() as condition):
                if not scope.confirms(condition):
                    raise StepError("It is not true.")
                if self._read_since_action.intersection(re.findall(r"\w+", condition.source)):
                    self.unseen_actions = False
            case Expect(condition=StateTest() as test):
                await expect_state(session.stage, scope.bind(test))
                self.unseen_actions = False
            case Command(verb=verb) as command:
                if self.goal.kind == "judge" and verb not in PASSIVE:
                    raise StepError("A question is answered by looking. Change nothing.")
                if step.keep:
                    self._allow_write(step.keep.name)
                value = await carry_out(session, scope.bind(command), shown)
                if verb not in READS | RECALLS | SELF_CHECKING:
                    self.unseen_actions = verb not in CHECKS
                if verb not in PASSIVE:
                    self._read_since_action.clear()
                elif verb in READS and step.keep:
                    self._read_since_action.add(step.keep.name)
                if step.keep:
                    scope.set(step.keep.name, conform(value, step.keep.type))
                    self._wrote(step.keep.name)
                if verb not in RECALLS:
                    return value
                self.gains += 1
        return None

    def _what_was_numbered(self, step: Step, shown: Screen | None) -> str:
        """A number means nothing once its frame is gone, so the record of the line says what it stood for."""
        target = step.statement.target if isinstance(step.statement, Command) else None
        if shown is None or target is None or target.number is None or not 1 <= target.number <= len(shown.elements):
            return ""
        return f"  # that was {name_of(self.session.secrets.hide(shown.elements[target.number - 1]), LONGEST_NAME)}"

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
        self.gains += 1
        if self.keep and name == self.keep.name:
            self.has_result = True
        elif name not in self.session.scratch and name not in re.findall(r"\w+", self.goal.step.source):
            self.session.scratch.append(name)
