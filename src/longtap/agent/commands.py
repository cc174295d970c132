"""Carries out one exact step, whoever wrote it."""

from functools import partial

from longtap.agent.briefing.recall import RECALLS
from longtap.agent.exact import perform
from longtap.agent.safety.guards import is_vouched_for
from longtap.agent.session import Session
from longtap.core.command import Command, Verb
from longtap.core.errors import PauseError, StepError
from longtap.core.screen import Screen
from longtap.core.values import Value
from longtap.journal.events import LookedBack
from longtap.program.syntax import Expect, Open, Step

CHECKS: frozenset[Verb] = frozenset({"expect", "expect new", "expect no", "wait for"})
READS: frozenset[Verb] = frozenset({"read", "read screen", "read list", "read table"})
LOOKS_AROUND: frozenset[Verb] = frozenset({"scroll", "scroll to", "hover", "wait"})
SELF_CHECKING: frozenset[Verb] = frozenset({"type", "choose", "check", "uncheck"})
"""These read their result back, and fail if it is wrong."""
MOVES: frozenset[Verb] = frozenset({"open", "back", "home", "switch to tab"})
PASSIVE = CHECKS | READS | RECALLS | LOOKS_AROUND | {"ask"}
_MAY_SEND: frozenset[Verb] = frozenset({"tap", "double tap", "long press", "press"})


def is_check(step: Step) -> bool:
    statement = step.statement
    return isinstance(statement, Expect) or (isinstance(statement, Command) and statement.verb in CHECKS)


async def carry_out(session: Session, command: Command[str], shown: Screen | None = None) -> Value:
    """`shown` is the frame that a model's `[12]` or `(x, y)` refers to."""
    if session.summarizer:
        await session.summarizer.catch_up()
    if command.verb in RECALLS:
        session.journal.commit()
        value = session.recall.perform(session.secrets.hide(command))
        found = session.recall.found[-1]
        session.journal.add(LookedBack(found.source, found.lines, found.frame))
        return value
    if command.verb == "ask":
        return await _hand_over(session, command.text or "")
    if command.verb in ("open", "upload"):
        check = session.permissions.check_open if command.verb == "open" else session.permissions.check_upload
        check(command.text or "", partial(_vouched_text, session))
    if command.verb in _MAY_SEND:
        await session.stage.current()
        if lost := session.watch.take_lost_form():
            raise StepError(lost)
    value = await (session.grounder.perform if session.grounder else perform)(session.stage, command, shown)
    if command.verb in CHECKS:
        session.resending.checked(command, await session.stage.whole())
    return session.secrets.hide(value) if session.settings.hide_reads else value


async def _hand_over(session: Session, question: str) -> str:
    question, sites = session.secrets.hide(question), session.permissions.sites
    session.journal.commit()
    # A login may lead the person through other sites.
    sites.lifted = True
    try:
        answer = await session.person(question) if session.person else None
    finally:
        sites.lifted = False
    if answer is None:
        raise PauseError(
            f"A person is needed: {question}\nResume with --answer TEXT, or in a terminal. --show opens the window."
        )
    await session.stage.look()
    return answer


def _vouched_text(session: Session) -> str:
    step = session.interpreter.step
    if step is None or not is_vouched_for(step, session.program, session.permissions.given.program):
        return ""
    match step.statement:
        case Open(words=text) | Command(text=text) if text is not None:
            return session.scope.render(text)
    return ""
