"""The link to AndroidWorld's emulator.

uiautomator2 would switch off the accessibility service that the benchmark's checkers read, so this goes through the
benchmark's own controller. Its `JSONAction` is not used: that presses Enter after typing, drops letters beyond ASCII,
and swipes without coordinates.
"""

import asyncio
import io
import math
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from android_world.env import adb_utils
from PIL import Image

from longtap.core.errors import DeviceError, SentError
from longtap.core.screen import Point
from longtap.devices.android.keys import CODES, CONTROL
from longtap.evaluation.androidworld.forest import as_dump, is_landscape

POLL = 0.25
"""The emulator sends its tree on a timer, and no events."""
_CALL_LIMIT = 60
_MODIFIER_CODES = {0x1: 59, 0x2: 57, CONTROL: 113, 0x10000: 117}
# Long texts arrive out of order, so words go singly. `input text` reads "%s" as a space, so a piece ends at "%".
_PIECES = re.compile(r"\n|[^ %\n]*[ %]|[^ %\n]+")


def package_named(name: str) -> str | None:
    """The benchmark's tasks use names of its own, such as "Simple SMS Messenger"."""
    activity: str | None = adb_utils.get_adb_activity(name)
    return activity and activity.partition("/")[0]


@contextmanager
def _emulator_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # They come from gRPC, adb and the benchmark, and share no base.
        raise DeviceError(f"The emulator failed: {error}") from error


class EmulatorLink:
    """The environment is not made for threads, so each call blocks."""

    def __init__(self, env: Any) -> None:
        self._env = env
        self._rotation = 0

    async def dump(self) -> str:
        with _emulator_errors():
            self._state = self._env.get_state()
            self._rotation = self._env.orientation if is_landscape(self._state.forest) else 0
        return as_dump(self._state.forest, self._rotation)

    async def mend(self, xml: str) -> str:
        return xml

    async def screenshot(self) -> bytes | None:
        """The one that came with the latest dump. The emulator gives it as the device is built, not as it is held."""
        picture, image = io.BytesIO(), Image.fromarray(self._state.pixels)
        image.rotate(90 * self._rotation * (image.height > image.width), expand=True).save(picture, "JPEG")
        return picture.getvalue()

    async def take_toast(self) -> str | None:
        return None

    async def await_event(self, seconds: float) -> bool:
        await asyncio.sleep(max(seconds, POLL))
        return False

    async def tap(self, place: Point) -> None:
        await self._input("tap", *place)

    async def double_tap(self, place: Point) -> None:
        tap = f"input tap {place.x} {place.y}"
        self._run(f"{tap} && {tap}")

    async def long_press(self, place: Point) -> None:
        await self._input("swipe", *place, *place, 1000)

    async def swipe(self, start: Point, end: Point) -> None:
        # At a pixel a millisecond, a list coasts far less than the overlap between two views.
        await self._input("swipe", *start, *end, max(500, round(math.dist(start, end))))

    async def drag(self, *places: Point) -> None:
        if places[2:]:
            for motion, place in (("DOWN", places[0]), *(("MOVE", place) for place in places[1:]), ("UP", places[-1])):
                await self._input("motionevent", motion, *place)
        else:
            await self._input("draganddrop", *places[0], *places[1], 1000)

    async def press(self, code: int, meta: int = 0) -> None:
        held = [modifier for bit, modifier in _MODIFIER_CODES.items() if meta & bit]
        await self._input("keycombination" if held else "keyevent", *held, code)

    async def fill(self, text: str, *, in_tree: bool) -> None:
        if foreign := re.search(r"[^ -~\n]", text):
            raise SentError(f"AndroidWorld can type only plain ASCII, and not {foreign[0]!r}. Nothing was typed.")
        await self.press(CODES["a"], CONTROL)
        await self.press(CODES["Backspace"])
        for piece in _PIECES.findall(text):
            await (self.press(CODES["Enter"]) if piece == "\n" else self._input("text", piece))

    async def shell(self, *words: str) -> str:
        return self._run(shlex.join(words))

    async def push(self, file: Path, destination: str) -> None:
        self._adb("push", str(file.absolute()), destination)

    async def close(self) -> None:
        """The emulator belongs to the benchmark."""

    async def _input(self, *words: object) -> None:
        await self.shell("input", *map(str, words))

    def _run(self, line: str) -> str:
        # After any other status, the controller restarts adb and runs the command a second time.
        return self._adb("shell", f"{line} || true")

    def _adb(self, *arguments: str) -> str:
        with _emulator_errors():
            response = adb_utils.issue_generic_request(list(arguments), self._env.controller, _CALL_LIMIT)
        if response.status != response.Status.OK:
            raise DeviceError(f"The emulator failed: {response.error_message}")
        return str(response.generic.output, "utf-8", "replace")
