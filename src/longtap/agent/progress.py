"""Notices a step that is going nowhere, and fails it."""

from collections import Counter

from longtap.agent.commands import MOVES
from longtap.agent.reply import Turn
from longtap.core.command import Command
from longtap.core.errors import StepError
from longtap.core.listing import clip, list_screen, quoted
from longtap.core.screen import Screen

MOST_UNREADABLE = 3
MOST_REPEATS = 3
MOST_IDLE_TURNS = 6


class Progress:
    def __init__(self) -> None:
        self._tries: Counter[tuple[int, tuple[str, ...], int]] = Counter()
        self._screens: set[int] = set()
        self._typing: set[str] = set()
        self._idle = 0
        self._unreadable = 0

    def unreadable(self, reason: str, reply: str) -> None:
        self._unreadable += 1
        if self._unreadable >= MOST_UNREADABLE:
            raise StepError(
                f"{MOST_UNREADABLE} replies in a row could not be read. {reason} The last was {quoted(reply.strip())}."
            )

    def readable(self, shown: Screen, turn: Turn) -> str:
        """Called before the turn's steps run. Returns a warning for the model, if one is due."""
        self._unreadable = 0
        screen, lines = hash(list_screen(shown)), tuple(step.source for step in turn.steps)
        self._idle = self._idle + 1 if screen in self._screens else 0
        self._screens.add(screen)
        attempt = screen, lines, self._headway(turn)
        self._tries[attempt] += 1
        tries = self._tries[attempt]
        if not lines and turn.ending and turn.ending.kind in ("give up", "replan"):
            return ""
        if tries >= MOST_REPEATS:
            what = clip("; ".join(lines), 200) or "the same reply"
            raise StepError(f"The model is going in a circle: it tried {what} {tries} times on the same screen.")
        if self._idle >= MOST_IDLE_TURNS:
            raise StepError(f"The model is stuck: {self._idle} turns in a row led to nothing new.")
        return "You have done exactly this on this screen before. Try another way, or give up." if tries > 1 else ""

    def _headway(self, turn: Turn) -> int:
        """A count that has grown when coming back to the same place is no circle.

        Going to an app again, as after each crash, needs only a new screen since. Other lines may store something
        twice, which also gives new screens. They need new text to have been typed, as for the next record.
        """
        verbs = {step.source: step.statement.verb for step in turn.steps if isinstance(step.statement, Command)}
        self._typing.update(line for line, verb in verbs.items() if verb == "type")
        return len(self._screens if verbs and MOVES.issuperset(verbs.values()) else self._typing)

    def gathered(self) -> None:
        self._idle = 0
