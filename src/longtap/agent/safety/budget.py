"""What one process may spend on a run, and the loops that would spend without end. Reaching a limit pauses the run."""

import re
import time
from collections import deque

from msgspec import Struct, field

from longtap.agent.settings import Limits
from longtap.core.errors import PauseError
from longtap.core.model import Usage
from longtap.core.screen import Screen
from longtap.program.syntax import Step

# What the item under way may still take past a limit, so that it is not left half done.
SPARE_ACTIONS = 100
SPARE_MINUTES = 5
SPARE_CALLS = 3
"""Only for an item that may have submitted something."""

MOST_STALE_PASSES = 50
MOST_STALE_MINUTES = 30
_REMEMBERED_SCREENS = 200
_TIME_OF_DAY = re.compile(r"\d+:\d\d(:\d\d)?")


class _Loop(Struct):
    passes: int = 0
    stale_passes: int = 0
    stale_since: float = field(default_factory=time.monotonic)
    new_screens: int = 0
    spent: int = 0


class Budget:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.actions = self._calls = self._tokens = self._spare_calls = 0
        self.failures = 0
        """Items in a row."""
        self._began = time.monotonic()
        self._screens: deque[int] = deque(maxlen=_REMEMBERED_SCREENS)
        self._new_screens = 0
        self._loops: dict[str, _Loop] = {}

    def before_item(self) -> None:
        self._require_room(0, 0)
        if self.failures >= self.limits.failures:
            raise PauseError(f"{self.failures} items in a row failed (--max-failures). The next would likely fail too.")

    def before_action(self) -> None:
        self._require_room(SPARE_ACTIONS, SPARE_MINUTES)

    def before_call(self, has_sent: bool) -> None:
        self.before_action()
        limits = self.limits
        for spent, most, what in ((self._calls, limits.calls, "model calls"), (self._tokens, limits.tokens, "tokens")):
            if most is not None and spent >= most:
                if not has_sent or self._spare_calls >= SPARE_CALLS:
                    raise PauseError(f"The limit of {most:,} {what} was reached.")
                self._spare_calls += 1
                break
        self._calls += 1

    def called(self, usage: Usage) -> None:
        self._tokens += usage.input_tokens + usage.output_tokens

    def saw(self, screen: Screen) -> None:
        words = "\n".join(f"{e.label} {e.value} {'checked' in e.states}" for e in screen.elements)
        if (shown := hash((screen.location, _TIME_OF_DAY.sub("", words)))) not in self._screens:
            self._screens.append(shown)
            self._new_screens += 1

    def before_pass(self, step: Step, is_first: bool) -> None:
        """Called at the head of a `while`. A loop that only waits or computes has longer to show something new."""
        loop = self._loops[step.id] = _Loop() if is_first else self._loops.get(step.id, _Loop())
        if loop.new_screens != self._new_screens:
            loop.stale_passes, loop.stale_since = 0, time.monotonic()
        elif loop.spent != self.actions + self._calls:
            loop.stale_passes += 1
        loop.passes, loop.new_screens, loop.spent = loop.passes + 1, self._new_screens, self.actions + self._calls
        name = f"The loop on line {step.line} ({step.source})"
        if loop.passes > self.limits.passes:
            raise PauseError(f"{name} has not ended after {self.limits.passes:,} passes (--max-passes).")
        if loop.stale_passes >= MOST_STALE_PASSES or time.monotonic() - loop.stale_since > MOST_STALE_MINUTES * 60:
            raise PauseError(f"{name} seems stuck: its passes no longer lead to any new screen.")

    def _require_room(self, spare_actions: int, spare_minutes: int) -> None:
        actions, minutes = self.limits.actions, self.limits.minutes
        if actions is not None and self.actions >= actions + spare_actions:
            raise PauseError(f"The limit of {actions:,} actions was reached.")
        if minutes is not None and time.monotonic() - self._began >= (minutes + spare_minutes) * 60:
            raise PauseError(f"The limit of {minutes:g} minutes was reached.")
