"""What the agent needs from a browser or a phone."""

from typing import Protocol

from longtap.core.action import Action, Effect
from longtap.core.screen import Screen


class Device(Protocol):
    """Any method raises `DeviceError` when the device is lost or a capture fails."""

    async def observe(self) -> Screen:
        """The visible, uncovered elements and a screenshot."""

    async def survey(self) -> Screen:
        """Every element that the current page has now, whatever its `place`. It need not have an image."""

    async def act(self, action: Action) -> Effect:
        """Send one action and return once the screen has settled, or a bounded wait for that is over.

        Raises `StepError`, with nothing sent, if the element is gone, covered or cannot take the action,
        and `SentError` if it failed later than that.
        """

    async def wait_for_change(self, timeout: float) -> bool:
        """Return True once the screen may differ from the last capture, or False after `timeout` seconds."""

    async def close(self) -> None:
        """Release what this object opened."""
