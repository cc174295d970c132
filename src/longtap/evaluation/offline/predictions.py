"""Reads a file of predictions, and pairs them with the steps that they are for."""

import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from longtap.core.errors import InputError
from longtap.core.screen import Direction
from longtap.evaluation.datasets import android_control, os_atlas
from longtap.evaluation.datasets.reading import MISREADINGS
from longtap.evaluation.datasets.records import encoding_of, is_array, json_values, opened
from longtap.evaluation.episode import Area, Episode, Move, MoveKind, Spot, centre

type Paired = Iterator[tuple[Episode, list[Move | None]]]


class _Prediction(msgspec.Struct):
    action: MoveKind | dict[str, Any] | None = None
    point: Spot | None = None
    box: Area | None = None
    text: str | None = None
    direction: Direction | None = None


def pair_predictions(episodes: Iterable[Episode], path: Path, is_whole: bool = True) -> Paired:
    """Unless `is_whole`, the file may go on after the episodes end."""
    records = _records(path)
    first = list(islice(records, 1))
    # UGround's AndroidControl plans are a sample in no order.
    if first and isinstance(first[0], dict) and "image" in first[0] and isinstance(first[0].get("action"), dict):
        return _by_image(episodes, chain(first, records))
    return _in_order(iter(episodes), chain(first, records), path, is_whole)


def _in_order(episodes: Iterator[Episode], records: Iterator[Any], path: Path, is_whole: bool) -> Paired:
    steps = given = 0
    for episode in episodes:
        guesses = list(map(_move, islice(records, len(episode.steps))))
        steps, given = steps + len(episode.steps), given + len(guesses)
        if steps == given:
            yield episode, guesses
    given += sum(1 for _ in records) if is_whole else 0
    if steps != given:
        raise InputError(
            f"{path} has {given:,} predictions for {steps:,} records. Give one for each, in order; "
            'write {"point": null} where there is none.'
        )


def _by_image(episodes: Iterable[Episode], records: Iterable[Any]) -> Paired:
    moves: dict[tuple[str, int], Move | None] = {}
    for record in records:
        try:
            moves[os_atlas.episode_and_step(record["image"])] = _move(record)
        except MISREADINGS:
            continue
    for episode in episodes:
        yield episode, [moves.get((episode.id, step.number)) for step in episode.steps]


def _records(path: Path) -> Iterator[Any]:
    with opened(path) as file:
        if is_array(file):
            yield from json_values(file)
            return
        for line in io.TextIOWrapper(file, encoding_of(file), errors="replace"):
            try:
                # The standard decoder takes the NaN that Python writes, which may stand in a field of no concern here.
                yield from [json.loads(line)] if line.strip() else []
            except ValueError, RecursionError:
                yield None


def _move(record: object) -> Move | None:
    try:
        given = msgspec.convert(record, _Prediction, strict=False)
        if isinstance(given.action, dict):
            return android_control.move_of(given.action)
    except MISREADINGS:
        return None
    point = given.point or (given.box and centre(given.box))
    if given.action is None and point is None:
        return None
    return Move(given.action or "tap", point, given.text or "", given.direction)
