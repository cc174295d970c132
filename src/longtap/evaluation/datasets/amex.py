"""AMEX: the episodes in `instruction_anno`, with the elements of `element_anno` where that is there too."""

from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct, convert

from longtap.core.screen import Box, Element
from longtap.evaluation.datasets.place import Place
from longtap.evaluation.datasets.records import read_records
from longtap.evaluation.episode import Episode, Move, MoveKind, RecordedStep, Size, Spot, swipe

_KINDS: dict[str, MoveKind] = {
    "TYPE": "type",
    "PRESS_BACK": "back",
    "PRESS_HOME": "home",
    "PRESS_ENTER": "enter",
    "TASK_COMPLETE": "done",
    "TASK_IMPOSSIBLE": "give up",
}


class _Step(Struct):
    action: str
    image_path: str
    device_dim: Size
    touch_coord: Spot
    lift_coord: Spot
    type_text: str = ""


def episode_of(record: dict[str, Any], place: Place) -> Episode:
    steps = tuple(
        RecordedStep(
            _move(step), place.image(step.image_path), step.device_dim, number, elements=_elements(step, place)
        )
        for number, step in enumerate(convert(record["steps"], list[_Step]))
    )
    return Episode(str(record["episode_id"]), record["instruction"], steps)


def _move(step: _Step) -> Move:
    if step.action == "TAP":
        return Move("tap", step.touch_coord)
    if step.action == "SWIPE":
        return swipe(step.touch_coord, step.lift_coord)
    return Move(_KINDS[step.action], text=step.type_text)


def _elements(step: _Step, place: Place) -> tuple[Element, ...]:
    file = place.find(f"{PurePosixPath(step.image_path).stem}.json")
    return tuple(
        Element("", "button", " ".join(filter(None, each.get("xml_desc") or [])), Box(*map(round, each["bbox"])))
        for annotation in (read_records(file) if file else ())
        for each in annotation["clickable_elements"]
    )
