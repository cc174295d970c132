"""AndroidControl: the original TFRecord, and the JSON conversions of OS-Atlas and UI-R1."""

import json
from functools import partial
from typing import Any

from msgspec import Struct, convert

from longtap.core.screen import Box, Direction, Element, Role
from longtap.evaluation.datasets import os_atlas
from longtap.evaluation.datasets.place import Place
from longtap.evaluation.episode import POINTING, Episode, Move, MoveKind, RecordedStep, size_of

USUAL_SCREEN = (1080, 2400)
_ASSUMED = "Where a screenshot was not found, the screen was taken to be 1080 by 2400. Distances depend on that."
_KINDS: dict[str, MoveKind] = {
    "click": "tap",
    "long_press": "long press",
    "input_text": "type",
    "type_text": "type",
    "scroll": "scroll",
    "open_app": "open",
    "navigate_back": "back",
    "navigate_home": "home",
    "keyboard_enter": "enter",
    "wait": "wait",
    "status": "done",
}


class _Action(Struct):
    action_type: str
    x: float | None = None
    y: float | None = None
    text: str = ""
    app_name: str = ""
    direction: Direction | None = None
    goal_status: str = ""


def episode_of(record: dict[str, Any], place: Place) -> Episode:
    if "conversations" in record:
        return os_atlas.episode_of(record, place, scrolls_by_finger=False)
    return _from_ui_r1(record, place) if "gt" in record else _from_example(record)


def move_of(action: object) -> Move:
    """From the data set's own JSON, such as `{"action_type": "click", "x": 54, "y": 525}`."""
    given = convert(action, _Action, strict=False)
    point = None if given.x is None or given.y is None else (given.x, given.y)
    kind = "give up" if given.goal_status == "infeasible" else _KINDS[given.action_type]
    return Move(kind, point, given.text or given.app_name, given.direction)


def _recorded(action: object) -> Move:
    move = move_of(action)
    if (move.kind in POINTING and not move.point) or (move.kind == "scroll" and not move.direction):
        raise ValueError(f"its {move.kind} has no place or direction")
    return move


def _from_ui_r1(record: dict[str, Any], place: Place) -> Episode:
    episode, number = os_atlas.episode_and_step(record["image"])
    move, image = _recorded(record["gt"]), place.image(record["image"])
    is_there = place.find(record["image"]) is not None
    step = RecordedStep(
        move, image, size_of(image()) if is_there else USUAL_SCREEN, number, convert(record["task"], str)
    )
    return Episode(episode, "", (step,), notes=() if is_there else (_ASSUMED,))


def _from_example(example: dict[str, list[Any]]) -> Episode:
    """There is one screenshot more than there are actions. The last has no label, and is left out."""
    from longtap.evaluation.datasets.tfrecord import read_nodes

    steps = tuple(
        RecordedStep(
            _recorded(json.loads(action)),
            partial(bytes, example["screenshots"][number]),
            (example["screenshot_widths"][number], example["screenshot_heights"][number]),
            number,
            example["step_instructions"][number].decode(),
            elements=tuple(map(_element, filter(_is_listed, read_nodes(example["accessibility_trees"][number])))),
        )
        for number, action in enumerate(example["actions"])
    )
    return Episode(str(example["episode_id"][0]), example["goal"][0].decode(), steps)


def _is_listed(node: Any) -> bool:
    """AndroidWorld's choice of elements, which the public scorers build on."""
    return bool(node.visible and (not node.children or node.description or node.scrollable))


def _element(node: Any) -> Element:
    role: Role = "field" if node.editable else "checkbox" if node.checkable else "button" if node.clickable else "text"
    value = node.text if node.editable else None
    label, *aliases = [name for name in (node.text * (not node.editable), node.description, node.hint) if name] or [""]
    box = Box(node.bounds.left, node.bounds.top, node.bounds.right, node.bounds.bottom)
    return Element("", role, label, box, value, frozenset({"checked"} if node.checked else ()), tuple(aliases))
