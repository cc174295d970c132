"""Keeps a model that mends a failed check from sending the same thing again on no evidence."""

from collections.abc import Iterator
from contextlib import contextmanager

from longtap.agent.skills.vocabulary import DISMISSIVE, SUBMITTING, words_of
from longtap.core.action import Action, Effect
from longtap.core.command import Command
from longtap.core.errors import StepError
from longtap.core.page_text import is_editable
from longtap.core.roles import TOGGLE_ROLES
from longtap.core.screen import Screen
from longtap.core.words import bare, fold

_SENDS = frozenset({"tap", "double_tap", "long_press", "press"})


class Resending:
    """A failed check does not show that nothing was stored: the list may be paged, or the message worded otherwise."""

    def __init__(self) -> None:
        self._typed: set[str] = set()
        """The text of the latest form."""
        self._senders: set[tuple[str, ...]] = set()
        """What may have sent it. With no form, the latest action that may have sent anything."""
        self._app = ""
        self._is_confirmed = False
        """Whether a check has passed since, so that the next thing to be sent is another matter."""
        self._is_barred = False
        self._is_refilled = False
        """Whether a form that holds the text now has it from the mending, and not from having been turned down."""

    def settle(self) -> None:
        """What was sent so far is no longer in doubt."""
        self._typed, self._senders, self._is_barred, self._is_confirmed = set(), set(), False, False

    @contextmanager
    def barred(self) -> Iterator[None]:
        """The doubt outlasts the block, since a later check of the same form may fail too."""
        self._is_barred, self._is_refilled = bool(self._senders), False
        try:
            yield
        finally:
            self._is_barred = False

    def require_evidence(self, action: Action, screen: Screen) -> None:
        if self._is_barred and (_name(action) in self._senders or self._submits_form(action, screen)):
            evidence = "expect no, with a value that was typed" if self._typed else "expect or expect no"
            raise StepError(
                "This was done already and may have been stored, so it was not done again. Go to where its outcome "
                f"would be listed. It can be repeated once a check there ({evidence}) has shown that it did not arrive."
            )

    def acted(self, action: Action, effect: Effect, screen: Screen) -> None:
        """`screen` is the one that it was done on."""
        role, label = (action.element.role, action.element.label) if action.element else ("", "")
        is_input = role in TOGGLE_ROLES or action.kind in ("type", "choose", "upload")
        if self._is_barred:
            if is_input:
                self._note_correction(fold(action.text), screen)
        elif action.kind in ("type", "choose") and action.text.strip():
            self._note_typing(fold(action.text))
        elif action.kind in _SENDS and not (effect.harmless or is_input or DISMISSIVE.fullmatch(bare(label))):
            if self._is_confirmed or not self._typed:
                self.settle()
            self._senders, self._app = self._senders | {_name(action)}, screen.app

    def checked(self, check: Command[str], page: Screen) -> None:
        """`check` has passed on `page`."""
        is_absent = check.verb == "expect no" and fold(check.text or "") in self._typed and not self._is_held_by(page)
        if self._is_barred and page.app == self._app and (is_absent or not self._typed):
            self.settle()
        self._is_confirmed = bool(self._senders)

    def _note_typing(self, text: str) -> None:
        """After a form was sent, new text begins another. Its own text again is a search for the outcome."""
        self._is_confirmed = False
        if not self._senders:
            self._typed.add(text)
        elif not any(text in sent for sent in self._typed):
            self._typed, self._senders = {text}, set()

    def _note_correction(self, text: str, screen: Screen) -> None:
        """A form that was turned down is still there, and may be corrected and sent again."""
        if not self._is_held_by(screen):
            self._is_refilled |= text in self._typed
        elif text not in self._typed and not self._is_refilled:
            self.settle()

    def _submits_form(self, action: Action, screen: Screen) -> bool:
        """Whichever way it was sent the first time, Enter or its button would send it again."""
        if action.kind == "press":
            return bool(self._typed) and action.text.lower().endswith("enter")
        label = action.element.label if action.element and action.element.role == "button" else ""
        return action.kind in _SENDS and bool(words_of(label) & SUBMITTING) and self._is_held_by(screen)

    def _is_held_by(self, page: Screen) -> bool:
        """Whether the form is still filled in. A search box holds only one of its values."""
        held = {fold(element.value or "") for element in page.elements if is_editable(element)}
        has_sender = any(("tap", element.role, element.label) in self._senders for element in page.elements)
        return bool(held & self._typed) and (has_sender or self._typed <= held)


def _name(action: Action) -> tuple[str, ...]:
    element = action.element
    return (action.kind, element.role, element.label) if element else (action.kind, action.text, str(action.point))
