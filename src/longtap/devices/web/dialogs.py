"""A native dialog as a screen. It stays open until a step answers it."""

from contextlib import suppress
from secrets import token_hex

from playwright.async_api import Dialog, Error

from longtap.core.action import Action
from longtap.core.errors import StepError
from longtap.core.screen import Box, Element, Group

LEAVE_MESSAGE = "Leave this page? Changes you made may not be saved."
NOTE = "The browser shows a dialog. The screenshot is of the page behind it."


class OpenDialog:
    def __init__(self, dialog: Dialog) -> None:
        self._dialog = dialog
        self._ref = f"dialog-{token_hex(4)}"
        self.message = LEAVE_MESSAGE if dialog.type == "beforeunload" else dialog.message
        self.text = dialog.default_value

    def shows(self, dialog: Dialog) -> bool:
        return dialog is self._dialog

    def layout(self, size: tuple[int, int]) -> tuple[tuple[Element, ...], Group]:
        """Drawn where Chromium draws it, at the top centre."""
        left, right = max(0, size[0] // 2 - 220), min(size[0], size[0] // 2 + 220)
        message = " ".join(self.message.split())
        elements = [Element(f"{self._ref}.message", "text", message, Box(left + 16, 16, right - 16, 56), group=0)]
        if self._dialog.type == "prompt":
            box = Box(left + 16, 64, right - 16, 96)
            elements.append(Element(f"{self._ref}.field", "field", message, box, self.text, group=0))
        for index, name in enumerate(("OK",) if self._dialog.type == "alert" else ("OK", "Cancel")):
            box = Box(right - 192 + 96 * index, 108, right - 112 + 96 * index, 140)
            elements.append(Element(f"{self._ref}.{name}", "button", name, box, group=0))
        return tuple(elements), Group(self._ref, "dialog", Box(left, 0, right, 156))

    def part_meant(self, action: Action, size: tuple[int, int]) -> str:
        """`field`, `OK` or `Cancel`. Any action that is not for the dialog is refused."""
        if action.kind == "press" and action.text.lower() in ("enter", "escape", "esc"):
            return "OK" if action.text.lower() == "enter" else "Cancel"
        for element in self.layout(size)[0]:
            aimed = (
                action.element.ref == element.ref
                if action.element
                else action.point and element.box.holds(action.point)
            )
            if aimed and (action.kind, element.role) in (("tap", "button"), ("type", "field")):
                return element.ref.rpartition(".")[2]
        raise StepError(f'A dialog is open and must be answered first: "{self.message}"')

    async def answer(self, *, accept: bool) -> None:
        # A person at a shown browser may have answered it a moment ago.
        with suppress(Error):
            await (self._dialog.accept(self.text) if accept else self._dialog.dismiss())
