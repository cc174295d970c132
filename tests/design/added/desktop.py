"""A new kind of device, whose one window is a notepad that keeps its notes in a file."""

from contextlib import asynccontextmanager
from pathlib import Path

from longtap.api.devices.spec import DeviceSpec, Flag
from longtap.core.action import Effect
from longtap.core.screen import Box, Element, Screen


class Desktop(DeviceSpec, frozen=True):
    display: str = ""
    scale: int = 1

    chosen_by = (Flag("--desktop", "DISPLAY", "Use this computer's desktop.", field="display"),)
    tuned_by = (Flag("--scale", "N", "Pixels to a point."),)

    @asynccontextmanager
    async def open(self, place):
        yield _Window(Path(self.display), self.scale)


class _Window:
    def __init__(self, file, scale):
        self._file, self._scale, self._text = file, scale, ""

    async def observe(self):
        field = Element("field", "field", "Note", Box(0, 0, 100 * self._scale, 20), self._text)
        return Screen("Notepad", (400, 400), (field, Element("button", "button", "Store", Box(0, 30, 100, 50))))

    survey = observe

    async def act(self, action):
        if action.kind == "type":
            self._text = action.text
            return Effect(typed=action.text, harmless=True)
        with self._file.open("a") as notes:
            notes.write(f"{self._text} at {self._scale}\n")
        self._text = ""
        return Effect()

    async def wait_for_change(self, timeout):
        return False
