"""Lets the screen settle, after a crash, whether an item was submitted.

Before a step that a check follows, the journal notes that the check's text has been nowhere during the item. If the
page where the item began shows that text after the crash, the step's action arrived. Its absence proves nothing.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from msgspec import Struct

from longtap.agent.commands import PASSIVE
from longtap.agent.resuming.footing import Place
from longtap.agent.resuming.restart import Restart
from longtap.agent.session import Session
from longtap.core.command import Command
from longtap.core.errors import StepError
from longtap.core.listing import page_name
from longtap.core.novelty import COMPLAINT, sightings
from longtap.core.screen import Screen
from longtap.core.values import Value
from longtap.journal.events import Absent
from longtap.program import Computed, Cursor, Interpreter, ItemEnded, Perform, Scope
from longtap.program.syntax import Program, Step

MOST_PAGES = 200
MOST_STEPS_LEFT = 1000
_SHOWS = ("expect", "expect new", "wait for")


class Witness:
    """Watches one item, or a stretch of steps outside any loop."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._start: Screen | None = None
        self._pages: set[str] = set()

    def begin(self, is_pass: bool) -> None:
        self._start = None
        if is_pass:
            self._pages.clear()

    async def before(self, step: Step) -> None:
        if len(self._pages) > MOST_PAGES or _verb(step) in PASSIVE:
            return
        page = await self._session.stage.whole()
        self._start = start = self._start or page
        self._pages.add(_squeezed("".join(element.label for element in page.elements)))
        # A list that was scrolled may have dropped the rows that it shows after a fresh load.
        if (check := self._check_after(step)) and not any("up" in group.more for group in start.groups):
            text = _squeezed(check.text or "")
            if text and not any(text in seen for seen in self._pages):
                self._session.journal.add(Absent(step.id, check, start.location, page_name(start)))

    def _check_after(self, step: Step) -> Command[str] | None:
        scope, check = self._session.scope, self._session.interpreter.step_after(step)
        if check is None or step.keep or any(name in check.source for name in scope.functions):
            return None
        with suppress(StepError):
            if isinstance(check.statement, Command) and check.statement.verb in _SHOWS:
                return scope.bind(check.statement)
        return None


class WayOn(Struct, frozen=True):
    """A point inside an item that lies past all that it may have submitted."""

    cursor: Cursor
    variables: dict[str, Value]
    place: Place
    if_shown: Absent | None = None

    async def is_open(self, session: Session) -> bool:
        if (absent := self.if_shown) is None:
            return True
        page, text = await session.stage.whole(), absent.check.text or ""
        is_same_page = _identity(page.location, page_name(page)) == _identity(absent.location, absent.page)
        lines = (found.line.replace(text, " ").lower() for found in sightings(page, text, absent.check.near))
        return is_same_page and any(not COMPLAINT.search(line) for line in lines)


def find_way_on(restart: Restart, program: Program, today: date) -> WayOn | None:
    """None if only a person can say how the unfinished item is to go on."""
    latest, attempt = restart.latest, restart.attempt
    # The caller's functions are left out, since this must do nothing.
    interpreter = Interpreter(program, Scope(latest.variables, today), latest.cursor)
    step, absent = interpreter.step, attempt.absent
    place, is_between_steps = latest.place, latest.sent == len(attempt.sent)
    if attempt.item is None or step is None:
        return None
    if is_between_steps and _verb(step) == "ask" and not place.unsent_input:
        return WayOn(interpreter.cursor, latest.variables, place)
    if is_between_steps and (cursor := interpreter.cursor) and _only_ends(interpreter):
        return WayOn(cursor, latest.variables, place)
    # With two actions in doubt, the text may have come from the first alone.
    if absent is None or [step_id for step_id, _ in attempt.sent] != [absent.step]:
        return None
    interpreter = Interpreter(program, Scope(latest.variables, today), latest.cursor)
    sender = next((each for each in program.walk() if each.id == absent.step), None)
    if sender and sender.id == interpreter.cursor.at and isinstance(sender.statement, Command):
        interpreter.complete()
    if not (sender and (check := interpreter.step_after(sender)) and check.id == interpreter.cursor.at):
        return None
    # Outside a loop the check is an item of its own, and stays to be run.
    if attempt.item.index and isinstance(check.statement, Command):
        interpreter.complete()
    way = WayOn(interpreter.cursor, latest.variables, attempt.start.place, absent)
    return way if _only_ends(interpreter) else None


def _only_ends(interpreter: Interpreter) -> bool:
    """Whether the rest of the item needs nothing of the screen that was lost."""
    with suppress(StepError):
        for _ in range(MOST_STEPS_LEFT):
            match interpreter.next():
                case ItemEnded():
                    return True
                case Perform(step=step) if _verb(step) in ("open", "home", "wait"):
                    interpreter.complete()
                case Computed():
                    pass
                case _:
                    break
    return False


def _verb(step: Step) -> str:
    return step.statement.verb if isinstance(step.statement, Command) else ""


def _identity(location: str, name: str) -> tuple[str, str]:
    """A heading may count its rows, and the practice phone has another port each time."""
    return re.sub(r"^(https?://[^/]*):\d+", r"\1", location), re.sub(r"\d+", "", name)


def _squeezed(text: str) -> str:
    return re.sub(r"\W+", "", unicodedata.normalize("NFKC", text).casefold())
