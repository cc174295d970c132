"""Look-back labels with no teacher: the action uses a value that is absent from the prompt and present in a frame."""

import re

from msgspec import Struct

from longtap.agent.briefing.recall import MOST_HELD
from longtap.core.screen import Screen
from longtap.evaluation.replay import Scene

_USES_A_VALUE = ("type", "choose", "done")


class Need(Struct, frozen=True):
    frames: tuple[int, ...] = ()
    """Few frames that hold the whole value between them."""
    others: tuple[int, ...] = ()
    """Every frame that would serve as the first."""
    is_unfounded: bool = False
    """The value is in no frame either, so the label would teach the model to make things up."""


class Evidence:
    """The text of an episode's frames so far, whether or not the prompts list it."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    def add(self, scene: Scene) -> None:
        step = scene.step
        screens = [each.screen() for each in step.sightings] or [Screen("", (0, 0), step.elements)]
        for screen in screens:
            self._texts.append("\n".join(f"{each.label} {each.value or ''}" for each in screen.elements).casefold())

    def need(self, scene: Scene) -> Need:
        move = scene.step.move
        if move.kind not in _USES_A_VALUE or move.text == "done" or not any(self._texts):
            return Need()
        shown = "\n".join([self._texts[-1], *(part for part in scene.request().parts if isinstance(part, str))])
        missing = {word for word in re.findall(r"\w+", move.text.casefold()) if not _says(shown.casefold(), word)}
        held = {frame: {word for word in missing if _says(text, word)} for frame, text in enumerate(self._texts, 1)}
        frames: list[int] = []
        while missing and len(frames) < MOST_HELD:
            frames.append(best := max(held, key=lambda frame: (len(held[frame] & missing), frame)))
            missing = missing - held[best]
        if missing:
            return Need(is_unfounded=True)
        return Need(tuple(frames), tuple(frame for frame in held if frames and held[frame] >= held[frames[0]]))


def _says(text: str, word: str) -> bool:
    """As a whole word, except in scripts that put no spaces between words."""
    return bool(re.search(rf"(?<![0-9a-z]){re.escape(word)}(?![0-9a-z])", text))
