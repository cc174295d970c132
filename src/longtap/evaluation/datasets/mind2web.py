"""Multimodal-Mind2Web: its Parquet rows, one a step, and SeeClick's JSON, one record a task. Boxes are in pixels."""

import json
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

import PIL.Image
from msgspec import convert

from longtap.evaluation.datasets.place import Place
from longtap.evaluation.episode import Area, Episode, Move, MoveKind, RecordedStep, centre

_KINDS: dict[str, MoveKind] = {"CLICK": "tap", "TYPE": "type", "SELECT": "choose"}


def episode_of(record: dict[str, Any], place: Place) -> Episode:
    task = record["annotation_id"]
    if "actions" in record:
        steps = tuple(_from_seeclick(task, action, number, place) for number, action in enumerate(record["actions"]))
        return Episode(task, record["confirmed_task"], steps)
    # The files are named after the splits: test_website-00000-of-00002.parquet.
    return Episode(task, record["confirmed_task"], (_from_row(record, place),), (place.file.stem.partition("-")[0],))


def _from_row(row: dict[str, Any], place: Place) -> RecordedStep:
    """The candidates are never made elements, since a listing of the positive ones would be the answer."""
    attributes = [_unpacked(_unpacked(candidate)["attributes"]) for candidate in row["pos_candidates"]]
    targets = _areas([each["bounding_box_rect"].split(",") for each in attributes if each.get("bounding_box_rect")])
    shot = row["screenshot"]
    image: Callable[[], bytes]
    if shot is None:
        image = _blank_page
    elif isinstance(shot, str):
        image = place.image(shot)
    else:
        image = partial(bytes, shot["bytes"])
    move = _move(_unpacked(row["operation"]), targets)
    return RecordedStep(move, image, None, int(row["target_action_index"]), targets=targets)


def _blank_page() -> bytes:
    """A few rows have no screenshot. They stay in the count."""
    PIL.Image.new("L", (1280, 720), "white").save(picture := BytesIO(), "PNG")
    return picture.getvalue()


def _from_seeclick(task: str, action: dict[str, Any], number: int, place: Place) -> RecordedStep:
    box = action.get("bbox")
    targets = _areas([[box[key] for key in ("x", "y", "width", "height")]] if box else [])
    image = place.image(f"{task}-{action['action_uid']}.jpg") if box else _blank_page
    return RecordedStep(_move(action["operation"], targets), image, None, number, targets=targets)


def _move(operation: dict[str, str], targets: tuple[Area, ...]) -> Move:
    kind = _KINDS[operation["op"]]
    return Move(kind, centre(targets[0]) if targets else None, "" if kind == "tap" else operation["value"])


def _areas(rectangles: list[list[Any]]) -> tuple[Area, ...]:
    """A node that was not rendered has a negative size."""
    sized = convert(rectangles, list[tuple[float, float, float, float]], strict=False)
    return tuple((x, y, x + width, y + height) for x, y, width, height in sized if width > 0 and height > 0)


def _unpacked(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value
