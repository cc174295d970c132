"""Decides how a stopped run goes on: by itself, by what the screen shows, or by the word of a person."""

import json
from collections.abc import Callable
from datetime import date
from typing import Literal

from longtap.agent.resuming.restart import Attempt, Restart
from longtap.agent.resuming.retrying import retry
from longtap.agent.resuming.witness import find_way_on
from longtap.agent.runner import Runner, item_name
from longtap.core.errors import InputError, PauseError
from longtap.core.listing import clip, name_of
from longtap.journal.events import Ended, ItemClosed, Position
from longtap.program import parse

type Verdict = Literal["redo", "skip"] | None

MOST_NAMED = 50


class GoingOn:
    """Takes up the unfinished item, and then the rest."""

    def __init__(self, restart: Restart, verdict: Verdict, today: date) -> None:
        self.program, self._attempt, self._verdict = parse(restart.source), restart.attempt, verdict
        if verdict == "skip" and self._attempt.item is None:
            raise InputError("The run stopped between items, so there is none to skip.")
        self._mark = self._attempt.start if verdict == "skip" else restart.mark
        in_doubt = bool(self._attempt.sent) and verdict is None
        self._way = find_way_on(restart, self.program, today) if in_doubt else None
        self._awaited = restart.absent.check if restart.absent else None
        self.location = (self._way or self._mark).place.location
        self.question = self._question() if in_doubt and not self._way else ""
        """What a person must settle before the device is worth opening."""

    async def run(self, runner: Runner) -> Ended:
        session = runner.session
        if self._way and not await self._way.is_open(session):
            raise PauseError(self._question())
        point = self._way or self._mark
        session.stage.awaited = self._awaited
        session.load(self.program, point.variables, point.cursor)
        if self._verdict == "skip" and self._attempt.item:
            session.interpreter.skip_item()
            session.save()
            session.journal.add(ItemClosed(self._attempt.item, "skipped"))
        return await runner.run()

    def _question(self) -> str:
        return (
            f"The run stopped during {_describe(self._attempt)} that may have submitted it. Look in the app, then "
            "resume with --redo to do it again or with --skip to go on without it."
        )


class TryingAgain:
    """Takes up the items that were set aside. A verdict is on all of those in doubt, or on the `only` ones."""

    def __init__(self, restart: Restart, verdict: Verdict, only: set[int], relocate: Callable[[str], str]) -> None:
        self.program, self._restart, self._relocate = parse(restart.source), restart, relocate
        failed = restart.failed.values()
        chosen = [each for each in failed if not only or (each.item and each.item.index in only)]
        if unknown := only - {each.item.index for each in chosen if each.item}:
            raise InputError(f"Item {min(unknown)} is not one of the failed items.")
        self._skipped = [each for each in chosen if verdict == "skip" and (each.sent or only)]
        self._tried = [each for each in chosen if each not in self._skipped and (verdict or not each.sent)]
        self._doubtful = [each for each in failed if each.sent and not (verdict and each in chosen)]
        self.location = ""
        self.question = self._question() if self._doubtful and not (self._tried or self._skipped) else ""

    async def run(self, runner: Runner) -> Ended:
        runner.journal.position = Position()
        for item in (each.item for each in self._skipped if each.item):
            runner.journal.add(ItemClosed(item, "skipped"))
        ended = await retry(runner, self.program, self._restart.latest, self._tried, self._relocate)
        return Ended("paused", ended.answer, self._question()) if self._doubtful else ended

    def _question(self) -> str:
        named = "".join(f"\n  {_describe(each)}" for each in self._doubtful[:MOST_NAMED])
        more = f"\n  and {len(self._doubtful) - MOST_NAMED} more" if len(self._doubtful) > MOST_NAMED else ""
        return (
            f"These may have been submitted before they failed:{named}{more}\nLook in the app, then resume with --redo "
            "to do them again or with --skip to leave them. With --item N, either is for that item alone."
        )


def _describe(attempt: Attempt) -> str:
    item, action = attempt.item, attempt.sent[-1][1]
    data = f" ({clip(json.dumps(item.value, ensure_ascii=False), 600)})" if item and item.value is not None else ""
    what = action.kind.replace("_", " ") + (f" on {name_of(action.element)}" if action.element else "")
    return f"{item_name(item) if item else 'a step'}{data}, after a {what}"
