"""A device, with what is known of its screen."""

import asyncio
import time
from collections import deque
from typing import Protocol

from longtap.core.action import Action, Effect
from longtap.core.command import Command
from longtap.core.device import Device
from longtap.core.errors import SentError, StepError
from longtap.core.layout import layout_of
from longtap.core.screen import Screen

_REMEMBERED = 64
_PROMPT_LOOKS = 10
_RESTLESS_PAUSE = 0.5


class Recorder(Protocol):
    def intend(self, action: Action) -> None:
        """Called before each action is sent. It may raise, to stop the run."""

    def acted(self, action: Action, effect: Effect | None, error: str | None) -> None:
        """`effect` is None if the device refused the action and sent nothing."""

    def saw(self, screen: Screen) -> None:
        """Called with each new observation."""


class RefusedError(StepError):
    """The device sent nothing, so the action is safe to try again."""


class Stage:
    def __init__(self, device: Device, recorder: Recorder, patience: float = 5.0) -> None:
        self.device = device
        self.patience = patience
        """Seconds to wait for something that is not there yet."""
        self.before: tuple[Screen, ...] = ()
        """The whole page before the last action. If that was only a dialog, the page behind it too."""
        self.awaited: Command[str] | None = None
        """After a resume there is no `before`. This check's text is known to have been absent then."""
        self.last: tuple[Action, Effect] | None = None
        """The last action that was not incidental."""
        self.typed: deque[str] = deque(maxlen=_REMEMBERED)
        self.notices: deque[str] = deque(maxlen=_REMEMBERED)
        """Lines that an action is known to have brought, such as "Saved"."""
        self._recorder = recorder
        self._screen: Screen | None = None
        self._whole: Screen | None = None
        self._is_stale = True
        self._unasked_changes = 0
        """Since the last action."""

    @property
    def screen(self) -> Screen:
        """The latest observation."""
        if self._screen is None:
            raise RuntimeError("Nothing has been observed yet: call look() first.")
        return self._screen

    async def look(self) -> Screen:
        self._screen, self._whole = await self.device.observe(), None
        self._is_stale = False
        self._recorder.saw(self._screen)
        return self._screen

    async def current(self) -> Screen:
        """The latest observation, or a new one if the screen has changed since."""
        return await self.look() if self._is_stale or await self.device.wait_for_change(0) else self.screen

    async def whole(self) -> Screen:
        """All that the page holds, on screen or not."""
        screen = await self.look() if self._is_stale else self.screen
        if self._whole is None:
            self._whole = screen if screen.whole else await self.device.survey()
        return self._whole

    async def changes_by(self, deadline: float) -> bool:
        """Wait for the screen to change before `deadline` on the monotonic clock, and look at it if it does."""
        left = deadline - time.monotonic()
        if left <= 0 or not await self.device.wait_for_change(left):
            return False
        # A screen that never rests would otherwise be captured and stored many times a second.
        self._unasked_changes += 1
        if self._unasked_changes > _PROMPT_LOOKS:
            await asyncio.sleep(min(_RESTLESS_PAUSE, left))
        await self.look()
        return True

    async def act(self, action: Action, *, incidental: bool = False) -> Effect:
        """An `incidental` action only serves another, so `expect new` does not count it as the last."""
        before = self.before if incidental or self._screen is None else self._with_backdrop(await self.whole())
        self._recorder.intend(action)
        self._is_stale, self._unasked_changes = True, 0
        try:
            effect = await self.device.act(action)
        except SentError as error:
            self._recorder.acted(action, Effect(), str(error))
            raise
        except StepError as refusal:
            self._recorder.acted(action, None, str(refusal))
            raise RefusedError(str(refusal)) from refusal
        self.before, self.last = before, self.last if incidental else (action, effect)
        if action.kind == "type":
            self.typed.append(action.text)
        self._recorder.acted(action, effect, None)
        await self.look()
        return effect

    async def put_keyboard_away(self) -> None:
        if (await self.whole()).keyboard:
            await self.act(Action("reveal", text="what the keyboard hides"), incidental=True)

    def _with_backdrop(self, page: Screen) -> tuple[Screen, ...]:
        layout = layout_of(page)
        is_only_dialog = layout.front is not None and len(layout.members[layout.front]) == len(page.elements)
        return (*self.before[:1], page) if is_only_dialog else (page,)
