"""Android in the Wild: the original TFRecord, and the JSON of Android in the Zoo. Points are y first, from 0 to 1."""

import json
import math
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

import PIL.Image
from msgspec import Struct, convert

from longtap.core.screen import Box, Element
from longtap.evaluation.datasets.place import Place
from longtap.evaluation.episode import Area, Episode, Move, MoveKind, RecordedStep, Size, Spot, size_of, swipe

LONGEST_TAP = 0.04
_GESTURE = 4
_KINDS: dict[int, MoveKind] = {3: "type", 5: "back", 6: "home", 7: "enter", 10: "done", 11: "give up"}


class _Step(Struct):
    episode_id: str
    step_id: int
    instruction: str
    result_action_type: int
    result_action_text: str
    result_touch_yx: Spot
    result_lift_yx: Spot
    ui_positions: list[Area]
    """Top, left, height and width: fractions of the screen, or pixels."""
    ui_text: list[str]
    ui_types: list[str]


def episode_of(record: dict[str, Any], place: Place) -> Episode:
    if "image/encoded" in record:
        size = record["image/width"][0], record["image/height"][0]
        return _episode(_from_example(record), partial(_png, record["image/encoded"][0], size), size)
    packed = ("result_touch_yx", "result_lift_yx", "ui_positions", "ui_text", "ui_types")
    unpacked = {key: json.loads(record[key]) for key in packed if isinstance(record[key], str)}
    step = convert(record | unpacked | {"episode_id": str(record["episode_id"])}, _Step, strict=False)
    image = place.image(record["image_path"])
    size = (record["image_width"], record["image_height"]) if "image_width" in record else size_of(image())
    return _episode(step, image, size)


def _from_example(example: dict[str, list[Any]]) -> _Step:
    def texts(name: str) -> list[str]:
        return [value.decode() for value in example.get(name, [])]

    flat = example.get("image/ui_annotations_positions", [])
    return _Step(
        texts("episode_id")[0],
        example["step_id"][0],
        texts("goal_info")[0],
        example["results/action_type"][0],
        "".join(texts("results/type_action")),
        tuple(example["results/yx_touch"]),
        tuple(example["results/yx_lift"]),
        [tuple(flat[start : start + 4]) for start in range(0, len(flat), 4)],
        texts("image/ui_annotations_text"),
        texts("image/ui_annotations_ui_types"),
    )


def _episode(step: _Step, image: Callable[[], bytes], size: Size) -> Episode:
    in_pixels = any(number > 1.5 for position in step.ui_positions for number in position)
    across, down = (1, 1) if in_pixels else size
    elements = tuple(
        Element(
            "",
            "text" if kind == "TEXT" else "image",
            text or kind.removeprefix("ICON_").replace("_", " ").lower(),
            Box(*map(round, (left * across, top * down, (left + width) * across, (top + height) * down))),
        )
        for (top, left, height, width), text, kind in zip(step.ui_positions, step.ui_text, step.ui_types, strict=True)
    )
    move = _move(step).rescaled((1, 1), size)
    return Episode(
        step.episode_id, step.instruction, (RecordedStep(move, image, size, step.step_id, elements=elements),)
    )


def _move(step: _Step) -> Move:
    if step.result_action_type != _GESTURE:
        return Move(_KINDS[step.result_action_type], text=step.result_action_text)
    touch, lift = step.result_touch_yx[::-1], step.result_lift_yx[::-1]
    return Move("tap", touch) if math.dist(touch, lift) <= LONGEST_TAP else swipe(touch, lift)


def _png(pixels: bytes, size: Size) -> bytes:
    PIL.Image.frombytes("RGB", size, pixels).save(picture := BytesIO(), "PNG")
    return picture.getvalue()
