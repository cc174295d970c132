"""GUI-Odyssey: its annotation files, one an episode, and OS-Atlas's conversion. Points run from 0 to 1000."""

from typing import Any

from msgspec import Struct, convert

from longtap.evaluation.datasets import os_atlas
from longtap.evaluation.datasets.place import Place
from longtap.evaluation.episode import Area, Episode, Move, MoveKind, RecordedStep, Spot, swipe

_KEYS: dict[str, MoveKind] = {"KEY_HOME": "home", "KEY_BACK": "back", "KEY_APPSELECT": "recents"}
_KINDS: dict[str, MoveKind] = {
    "CLICK": "tap",
    "LONG_PRESS": "long press",
    "SCROLL": "scroll",
    "TEXT": "type",
    "COMPLETE": "done",
    "INCOMPLETE": "give up",
}


class _Step(Struct):
    screenshot: str
    action: str
    info: str | list[Spot] = ""
    low_level_instruction: str = ""
    sam2_bbox: list[float] | None = None


def episode_of(record: dict[str, Any], place: Place) -> Episode:
    if "conversations" in record:
        return os_atlas.episode_of(record, place, scrolls_by_finger=True)
    steps = tuple(
        RecordedStep(
            _move(step),
            place.image(step.screenshot),
            os_atlas.THOUSANDTHS,
            number,
            step.low_level_instruction,
            (convert(step.sam2_bbox, Area),) if step.sam2_bbox else (),
        )
        for number, step in enumerate(convert(record["steps"], list[_Step]))
    )
    task = record["task_info"]
    return Episode(str(record["episode_id"]), task["instruction"], steps, tuple(filter(None, [task.get("category")])))


def _move(step: _Step) -> Move:
    kind = _KINDS[step.action]
    if kind in ("done", "give up"):
        return Move(kind)
    if isinstance(step.info, str):
        return Move(kind, text=step.info) if kind == "type" else Move(_KEYS[step.info])
    return swipe(*step.info) if kind == "scroll" else Move(kind, step.info[0])
