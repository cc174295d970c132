"""Gathers samples into a folder: each once, split by episode, and with look-backs brought up to their share."""

import hashlib
import math
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path

from msgspec import Struct, json
from msgspec.structs import replace

from longtap.evaluation.folder import write_whole
from longtap.training.data.samples import Sample
from longtap.training.rows import TEST_FILE, TRAIN_FILE, Row, row_of

MOST_COPIES = 8
type Step = list[Row]


class Summary(Struct, frozen=True):
    folder: str
    flags: str
    train_steps: int
    test_steps: int
    train_rows: int
    """Turns, with the copies that balance them."""
    look_back_steps: int
    look_back_share: float
    """Of the training steps, with those copies."""
    sources: dict[str, int]
    dropped: dict[str, int]


def is_held_out(episode: str, test_share: float) -> bool:
    """By a hash, so that an episode stays on its side when more data comes."""
    return int(hashlib.sha256(episode.encode(errors="replace")).hexdigest()[:8], 16) < test_share * 16**8


class Collection:
    def __init__(self, folder: Path, flags: str, dropped: Counter[str]) -> None:
        self._folder, self._flags, self._dropped = folder, flags, dropped
        self._steps: dict[str, tuple[Step, bool]] = {}

    def add(self, sample: Sample, episode: str, source: str, is_test: bool) -> None:
        about = {"episode": episode, "source": source, "distance": sample.distance, "flags": self._flags}
        rows = [row_of(request, label, self._folder, **about) for request, label in sample.turns]
        name = hashlib.sha256(json.encode([(row.prompt, row.images, row.completion) for row in rows])).hexdigest()[:16]
        if name in self._steps:
            self._dropped["duplicate steps"] += 1
        else:
            self._steps[name] = [replace(row, step=name) for row in rows], is_test

    def write(self, look_back_share: float) -> Summary:
        train, test = ([step for step, is_test in self._steps.values() if is_test == side] for side in (False, True))
        balanced = [
            step for step, count in zip(train, copies(train, look_back_share), strict=True) for _ in range(count)
        ]
        for name, steps in ((TRAIN_FILE, balanced), (TEST_FILE, test)):
            write_whole(self._folder / name, json.Encoder().encode_lines(row for step in steps for row in step))
        return Summary(
            str(self._folder),
            self._flags,
            len(train),
            len(test),
            sum(map(len, balanced)),
            sum(len(step) > 1 for step in train),
            sum(len(step) > 1 for step in balanced) / max(1, len(balanced)),
            dict(Counter(step[0].source for step in train + test)),
            dict(self._dropped),
        )


def copies(steps: list[Step], look_back_share: float) -> list[int]:
    """How often to write each step. Other trainers know no weights, and dropping the commoner kind would waste data."""
    weights = [1 + math.log2(max(1, step[0].distance)) if len(step) > 1 else 0 for step in steps]
    if not (plain := weights.count(0)) or plain == len(steps):
        return _rounded([weight / min(weights) if weight else 1 for weight in weights])
    odds, total = look_back_share / (1 - look_back_share), sum(weights)
    # The scale at which the nearest look-back is written once, unless the share asks for more.
    scale = max(1 / min(filter(None, weights)), min(odds * plain / total, MOST_COPIES / max(weights)))
    each_plain = min(MOST_COPIES, max(1, scale * total / odds / plain))
    return _rounded([scale * weight if weight else each_plain for weight in weights])


def _rounded(amounts: list[float]) -> list[int]:
    """Each is carried over to the next, so that the sum is kept."""
    return [max(1, round(later) - round(earlier)) for earlier, later in pairwise(accumulate(amounts, initial=0))]
