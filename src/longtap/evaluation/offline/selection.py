"""Chooses the episodes to score, and reports on them. Nothing here needs a model."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct

from longtap.core.errors import InputError
from longtap.evaluation import datasets
from longtap.evaluation.datasets import DATASETS
from longtap.evaluation.datasets.reading import data_files, split_ids
from longtap.evaluation.episode import Episode
from longtap.evaluation.offline.predictions import pair_predictions
from longtap.evaluation.offline.rules import rules_named
from longtap.evaluation.offline.scoring import Score, Scoreboard


class Selection(Struct, frozen=True):
    """Which episodes of which data set."""

    benchmark: str
    paths: tuple[Path, ...]
    images: Path | None = None
    split: str | None = None
    limit: int | None = None

    def __post_init__(self) -> None:
        data_files(self.paths)
        if self.images and not self.images.is_dir():
            raise InputError(f"There is no folder {self.images}.")

    def episodes(self) -> Iterator[Episode]:
        wanted = split_ids(self.split) if self.split else None
        found = datasets.episodes(self.benchmark, self.paths, self.images)
        chosen = islice((each for each in found if wanted is None or each.id in wanted), self.limit)
        if (first := next(chosen, None)) is None:
            raise InputError(f"No episode in these files is in the split {self.split}.")
        yield first
        yield from chosen

    def rules(self, asked: str | None) -> str:
        known = DATASETS[self.benchmark].rules
        if asked and asked not in known:
            raise InputError(f'"{asked}" is not a rule set for {self.benchmark}. Choose from: {", ".join(known)}.')
        return asked or known[0]


def score_predictions(selection: Selection, predictions: Path, rules: str | None = None) -> dict[str, Any]:
    board = Scoreboard(rules := selection.rules(rules))
    for episode, guesses in pair_predictions(selection.episodes(), predictions, selection.limit is None):
        board.add(episode, guesses)
    return report_of(selection, rules, board)


def report_of(selection: Selection, rules: str, board: Scoreboard) -> dict[str, Any]:
    whole, groups = board.scores()
    return {
        "benchmark": selection.benchmark,
        "rules": rules,
        "rules_summary": rules_named(rules).summary,
        "episodes": board.episodes,
        "unreadable": board.unreadable,
        **_flat(whole),
        "groups": {name: _flat(score) for name, score in groups.items()},
        "notes": list(board.notes),
    }


def _flat(score: Score) -> dict[str, Any]:
    return {"steps": score.steps, **score.metrics, "intervals": score.intervals, "counts": score.counts}
