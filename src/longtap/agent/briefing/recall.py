"""The recall steps. They read the journal, touch no device, and leave what they found for the next turn."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from longtap.agent.settings import Settings
from longtap.core.command import Command, Target, Verb
from longtap.core.errors import StepError
from longtap.core.listing import clip, page_name, quoted
from longtap.core.model import Image
from longtap.core.page_text import page_text
from longtap.core.picture import picture_of
from longtap.core.values import Value
from longtap.journal.element_history import element_history
from longtap.journal.log import Journal
from longtap.program import show, write_command

RECALLS: frozenset[Verb] = frozenset({"look back", "read frame", "search history", "history of"})
MOST_PER_STEP = 8
MOST_HELD = 3
MOST_VALUES = 20
LONGEST_DOCUMENT = 4000


class Recalled(Struct, frozen=True):
    source: str
    lines: tuple[str, ...]
    frame: int | None = None
    image: Image | None = None


class Recall:
    def __init__(self, journal: Journal, settings: Settings) -> None:
        self._journal, self._settings = journal, settings
        self.found: list[Recalled] = []
        """What the next turn is shown."""
        self._used = 0

    def begin_step(self) -> None:
        self._used = 0

    def perform(self, command: Command[str]) -> Value:
        view = self._settings.view
        if not (view.look_back if command.verb == "look back" else view.documents):
            raise StepError(f"`{command.verb}` is switched off in this run.")
        self._used += 1
        if self._used > MOST_PER_STEP:
            raise StepError(f"One step may recall at most {MOST_PER_STEP} times. Go on with what you have.")
        source, value = write_command(command), None
        match command.verb:
            case "look back":
                recalled = self._look_back(source, self._frame_number(command))
            case "read frame":
                recalled, value = self._read_frame(source, self._frame_number(command))
            case "search history":
                recalled, value = self._search(source, command.text or "")
            case _:
                recalled, value = self._history_of(source, command.target)
        self.found = [*self.found, recalled][-MOST_HELD:]
        return value

    def _frame_number(self, command: Command[str]) -> int:
        number, newest = command.number or "", self._journal.frame_count
        if not number.isdecimal() or not 1 <= int(number) <= newest:
            raise StepError(f"There is no frame {number}. The frames so far are 1 to {newest}.")
        return int(number)

    def _look_back(self, source: str, frame: int) -> Recalled:
        screen = self._journal.frame(frame)
        if screen.image is None:
            raise StepError(f"Frame {frame} has no screenshot.")
        return Recalled(
            source, (f"Its screenshot is attached. It was of {page_name(screen)}.",), frame, picture_of(screen)
        )

    def _read_frame(self, source: str, frame: int) -> tuple[Recalled, Value]:
        screen = self._journal.frame(frame, with_image=False)
        text = page_text(screen)
        # No element numbers, so nothing here can be mistaken for a target.
        lines = (quoted(line, LONGEST_DOCUMENT) for line in clip(text, LONGEST_DOCUMENT).split("\n"))
        return Recalled(source, (page_name(screen), *lines), frame), text

    def _search(self, source: str, query: str) -> tuple[Recalled, Value]:
        hits = self._journal.search(query)
        lines = tuple(f"{name_frames(hit.frame, hit.last_frame)}, {hit.page}: {quoted(hit.text)}" for hit in hits)
        return Recalled(source, lines or ("No frame has these words.",)), msgspec.to_builtins(hits)

    def _history_of(self, source: str, target: Target[str] | None) -> tuple[Recalled, Value]:
        if target is None or target.label is None:
            raise StepError('Name the field or label in words, as in: history of "Balance"')
        history = element_history(self._journal, target)

        def lines() -> Iterator[str]:
            for held in history[-MOST_VALUES:]:
                mark = "the latest seen there; it may have changed since" if held.latest else "replaced later"
                yield f"{name_frames(held.frame, held.last_frame)}, {held.page}: {quoted(show(held.value))} ({mark})"

        return Recalled(source, tuple(lines()) or ("No frame showed a value for it.",)), msgspec.to_builtins(history)


def name_frames(first: int, last: int) -> str:
    return f"frame {first}" if first == last else f"frame {first} (last in {last})"
