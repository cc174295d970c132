"""Turns a task in words into a checked program, and rewrites the rest of one that does not fit."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from inspect import signature

from msgspec import Struct

from longtap.agent import prompts
from longtap.agent.briefing.views import column_notes, shape
from longtap.agent.commands import MOVES, PASSIVE, is_check
from longtap.agent.experience.advice import Adviser
from longtap.agent.reply import UnreadableReplyError, answer_text, fenced
from longtap.agent.safety.guards import secret_misuse
from longtap.core.command import Command
from longtap.core.errors import StepError
from longtap.core.listing import clip, list_screen
from longtap.core.model import Image, Reply, Request
from longtap.core.screen import Screen
from longtap.core.secrets import Secrets
from longtap.core.values import Value
from longtap.program import FUNCTION_SIGNATURES, ProgramError, check, parse
from longtap.program.functions import NO_FUNCTIONS, Function, Functions
from longtap.program.syntax import Fail, Open, Program, Step, is_held_instruction

MOST_TRIES = 4
SCREEN_BUDGET = 3000
REPLY_TOKENS = 8192


class Replan(Struct, frozen=True):
    program: str
    """The running program, with its current line marked."""
    why: str
    lines: list[str]
    """What the current step has already done."""


class Rejected(Struct, frozen=True):
    source: str
    problems: str


class Planner(Struct, frozen=True):
    ask: Callable[[str, Request], Awaitable[Reply]]
    task: str
    variables: Mapping[str, Value]
    secrets: Secrets
    today: date
    screen: Screen | None = None
    """Without secrets."""
    images: tuple[Image, ...] = ()
    functions: Functions = NO_FUNCTIONS
    """The user's own."""
    adviser: Adviser | None = None

    async def plan(self) -> Program:
        return await self._write(
            None, lambda program: self._faults(program, list(program.walk())) or unchecked(program)
        )

    async def replan(self, replan: Replan, old: Program, adopt: Callable[[Program], None]) -> Program:
        """`adopt` raises `ProgramError` if the new program would lose finished work."""

        def faults(program: Program) -> str:
            old_lines = {step.source for step in old.walk()}
            found = self._faults(program, [step for step in program.walk() if step.source not in old_lines])
            # A user's checks are the user's idea of success, and no model may loosen them.
            found = found or (unchecked(program) if self.task else dropped_checks(old, program))
            if not found:
                adopt(program)
            return found

        return await self._write(replan, faults)

    def _faults(self, program: Program, written: list[Step]) -> str:
        if problems := check(program, self.variables, self.functions):
            raise ProgramError(problems, program.source)
        misuses = ((step, secret_misuse(step, self.secrets)) for step in written)
        return "\n".join(f"line {step.line}: {misuse}" for step, misuse in misuses if misuse)

    async def _write(self, replan: Replan | None, faults: Callable[[Program], str]) -> Program:
        rejected, advice = None, await self.adviser.advise(self.screen) if self.adviser else []
        for _ in range(MOST_TRIES):
            reply = await self.ask("replan" if replan else "plan", self._request(replan, rejected, advice))
            source = ""
            try:
                text = answer_text(reply)
                source = (fenced(text) or text).strip("\n") + "\n"
                program = parse(source)
                if not (problems := faults(program)):
                    return program
            except (UnreadableReplyError, ProgramError) as error:
                problems = str(error)
            rejected = Rejected(source, clip(problems, 2000))
        raise StepError(f"The model wrote no usable program in {MOST_TRIES} tries. The last one's fault:\n{problems}")

    def _request(self, replan: Replan | None, rejected: Rejected | None, advice: list[str]) -> Request:
        variables = [
            f"{name} is a secret: write {{{name}}}"
            if name in self.secrets.values
            else "\n  ".join([f"{name} = {shape(value, self.secrets)}", *column_notes(value, self.secrets)])
            for name, value in self.variables.items()
        ]
        text = prompts.render(
            "plan",
            task=self.task,
            variables=[*variables, *map(_introduce, self.functions.items())],
            today=f"{self.today} ({self.today:%A})",
            screen=self.screen and list_screen(self.screen, SCREEN_BUDGET),
            advice=advice,
            replan=replan,
            rejected=rejected,
        )
        system = prompts.render("plan_system", functions=FUNCTION_SIGNATURES)
        return Request(system, (text, *self.images), REPLY_TOKENS)


def _introduce(named: tuple[str, Function]) -> str:
    name, function = named
    return clip(f"{name}{signature(function)} is a function. {' '.join((function.__doc__ or '').split())}", 400)


def unchecked(program: Program) -> str:
    """Names a change that nothing checks or reads afterwards."""
    last_change = None
    for step in program.walk():
        if _can_fail_run(step) or step.keep or is_held_instruction(step):
            last_change = None
        elif isinstance(step.statement, Open) or (
            isinstance(step.statement, Command) and step.statement.verb not in PASSIVE | MOVES
        ):
            last_change = step
    if last_change is None:
        return ""
    return f"Nothing checks the outcome of line {last_change.line}. Add an expect that fails if it did not work."


def dropped_checks(old: Program, new: Program) -> str:
    def checks(program: Program) -> Counter[str]:
        return Counter(step.source for step in program.walk() if _can_fail_run(step))

    return "\n".join(f"The check `{source}` must stay." for source in checks(old) - checks(new))


def _can_fail_run(step: Step) -> bool:
    return is_check(step) or isinstance(step.statement, Fail)
