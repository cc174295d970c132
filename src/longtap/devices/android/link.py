"""What `AndroidDevice` needs of a connection to a phone."""

from pathlib import Path
from typing import Protocol

from longtap.core.screen import Point


class Link(Protocol):
    """Places are in the display's pixels, as it is turned now. Any method raises `DeviceError` if the phone is lost."""

    async def dump(self) -> str:
        """The windows in uiautomator's XML, or whatever the phone said instead."""

    async def mend(self, xml: str) -> str:
        """The latest dump, with any characters that it lost put back."""

    async def screenshot(self) -> bytes | None:
        """A JPEG or PNG, or None if the phone gives none."""

    async def take_toast(self) -> str | None:
        """The passing message shown since the last call. A dump does not hold it."""

    async def await_event(self, seconds: float) -> bool:
        """True as soon as a window reports a change, or False after `seconds`."""

    async def tap(self, place: Point) -> None: ...

    async def double_tap(self, place: Point) -> None: ...

    async def long_press(self, place: Point) -> None: ...

    async def swipe(self, start: Point, end: Point) -> None:
        """What is scrolled must stop where the finger does."""

    async def drag(self, *places: Point) -> None:
        """Between two places, the finger first holds long enough to lift an item. Along more, it draws at once."""

    async def press(self, code: int, meta: int = 0) -> None:
        """Android's key code and meta state."""

    async def fill(self, text: str, *, in_tree: bool) -> None:
        """Replace the content of the field that has the focus, which the dump may not show."""

    async def shell(self, *words: str) -> str:
        """What a command prints. Each word is quoted."""

    async def push(self, file: Path, destination: str) -> None: ...

    async def close(self) -> None: ...
