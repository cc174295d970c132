"""OS-Atlas's conversion of AndroidControl and GUI-Odyssey: one conversation a step, with points from 0 to 1000."""

import re
from pathlib import PurePosixPath
from typing import Any

from msgspec import convert

from longtap.core.screen import Direction
from longtap.evaluation.datasets.place import Place
from longtap.evaluation.episode import OPPOSITE, Episode, Move, MoveKind, RecordedStep, Spot

THOUSANDTHS = (1000, 1000)
_KINDS: dict[str, MoveKind] = {
    "CLICK": "tap",
    "LONG_PRESS": "long press",
    "TYPE": "type",
    "SCROLL": "scroll",
    "OPEN_APP": "open",
    "PRESS_BACK": "back",
    "PRESS_HOME": "home",
    "PRESS_RECENT": "recents",
    "ENTER": "enter",
    "WAIT": "wait",
    "COMPLETE": "done",
    "IMPOSSIBLE": "give up",
}


def episode_of(record: dict[str, Any], place: Place, scrolls_by_finger: bool) -> Episode:
    prompt, answer = (turn["value"] for turn in record["conversations"])
    wish = prompt.rpartition("\nTask: ")[2].partition("\nHistory:")[0]
    task, _, instruction = wish.partition(" You need to: ")
    episode, number = episode_and_step(record["image"])
    move = _move(answer.rpartition("actions:\n")[2].strip(), scrolls_by_finger)
    step = RecordedStep(move, place.image(record["image"]), THOUSANDTHS, number, instruction.strip())
    return Episode(episode, task.strip(), (step,))


def episode_and_step(image: str) -> tuple[str, int]:
    """From `episode_140_screenshot_2.png`, `140/screenshot_2.png` or `140_2.png`."""
    numbers = re.findall(r"\d+", str(PurePosixPath(image).with_suffix("")))
    if len(numbers) < 2:
        raise ValueError(f"the image's name, {image}, does not hold an episode and a step")
    return numbers[-2], int(numbers[-1])


def _move(action: str, scrolls_by_finger: bool) -> Move:
    name, _, argument = action.partition(" ")
    kind, text = _KINDS[name], argument.removeprefix("[").removesuffix("]")
    if kind in ("tap", "long press"):
        return Move(kind, convert(re.findall(r"[\d.]+", argument), Spot, strict=False))
    if kind == "scroll":
        direction: Direction = convert(text.lower(), Direction)
        return Move(kind, direction=OPPOSITE[direction] if scrolls_by_finger else direction)
    return Move(kind, text=text)
