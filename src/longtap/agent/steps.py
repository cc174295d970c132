"""Settles one step that the interpreter cannot: exactly, by a learned skill, or else with the model."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial

from msgspec import Struct, structs

from longtap.agent.commands import CHECKS, carry_out
from longtap.agent.exact import expect_state, holds
from longtap.agent.goal import Goal
from longtap.agent.lines import Lines
from longtap.agent.reply import Ending
from longtap.agent.session import Session
from longtap.agent.skills.attempt import Attempt, close_pop_up, has_learned_mend
from longtap.agent.turns import TurnLoop
from longtap.core.command import Command, StateTest
from longtap.core.errors import AmbiguousTargetError, SentError, StepError
from longtap.core.page_text import occurrences
from longtap.core.values import Value
from longtap.journal.events import Performer
from longtap.program import write_command
from longtap.program.syntax import Expect, Open, Step, Text, Worded


class Outcome(Struct, frozen=True):
    by: Performer
    value: Value = None
    replan: str | None = None
    """The model's reason for asking to rewrite the program from this step on."""


async def perform_step(session: Session, step: Step) -> Outcome:
    if isinstance(step.statement, Open):
        return await _pursue(session, Goal("do", step, session.scope.in_words(step.statement.words)))
    assert isinstance(step.statement, Command)
    command = session.scope.bind(step.statement)
    if command.target or command.verb in CHECKS | {"read list", "read table"}:
        await close_pop_up(session, step, command)
    if await has_learned_mend(session, step, command):
        return await _pursue(session, Goal("mend", step, write_command(command), "Its target is not on the page."))
    try:
        return Outcome("exact", await carry_out(session, command))
    except SentError:
        # A model would mend it by sending it again.
        raise
    except StepError as error:
        check = await _check_again(session, command) if command.verb in CHECKS else None
        return await _mend(session, Goal("mend", step, write_command(command), str(error), check), error)


async def judge_step(session: Session, step: Step, condition: StateTest[Text] | Worded) -> Outcome:
    if isinstance(condition, Worded):
        return await _pursue(session, Goal("judge", step, session.scope.in_words(condition.words)))
    test = session.scope.bind(condition)
    await close_pop_up(session, step, test)
    try:
        if isinstance(step.statement, Expect):
            return await _expect(session, step, test)
        return Outcome("exact", await holds(session.stage, test))
    except AmbiguousTargetError as error:
        return await _mend(session, Goal("judge", step, f"{step.source} ({error})"), error)


async def _expect(session: Session, step: Step, test: StateTest[str]) -> Outcome:
    check = partial(expect_state, session.stage, test)
    try:
        await check()
    except AmbiguousTargetError, SentError:
        raise
    except StepError as error:
        mended = await _mend(session, Goal("mend", step, step.source, str(error), check), error)
        return structs.replace(mended, value=True)
    return Outcome("exact", True)


async def _mend(session: Session, goal: Goal, cause: StepError) -> Outcome:
    if session.model is None:
        raise cause
    try:
        with session.resending.barred() if goal.check else nullcontext():
            return await _pursue(session, goal, replay=False)
    except StepError as error:
        raise StepError(f"{cause} {error}") from error


async def _pursue(session: Session, goal: Goal, replay: bool = True) -> Outcome:
    with Lines(session, goal) as lines:
        attempt = session.book and Attempt(session.book, lines)
        if attempt and replay and (answer := await attempt.replay()) is not None:
            return Outcome("skill", answer if goal.kind == "judge" else lines.result())
        if session.model is None:
            raise StepError(f"{attempt.why_not if attempt else ''} It needs a model.".strip())
        with session.resending.barred() if attempt and attempt.only_checks_failed else nullcontext():
            ending = await TurnLoop(lines, attempt.trace.run if attempt else lines.run).run()
        if attempt:
            await attempt.learn(ending)
        match ending:
            case Ending(kind="replan", why=why):
                return Outcome("model", replan=why)
            case Ending(kind="done"):
                return Outcome("model", lines.result())
            case Ending(kind=kind):
                return Outcome("model", kind == "yes")


async def _check_again(session: Session, command: Command[str]) -> Callable[[], Awaitable[object]]:
    """Text that is absent now is new whenever it comes, even if the last action of the recovery did not bring it."""
    if command.verb == "expect new" and not occurrences(await session.stage.whole(), command.text or ""):
        command = structs.replace(command, verb="expect")
    return lambda: carry_out(session, command)
