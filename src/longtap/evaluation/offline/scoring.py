"""Adds up the marks of episodes as they stream past."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from longtap.core.errors import InputError
from longtap.evaluation.episode import Episode, Move
from longtap.evaluation.intervals import Rate
from longtap.evaluation.offline.rules import UNREADABLE, Marks, rules_named


class Score(Struct, frozen=True):
    steps: int
    metrics: dict[str, float]
    """From 0 to 1."""
    intervals: dict[str, tuple[float, float]]
    """At 95%."""
    counts: dict[str, int]
    """How many steps or episodes each metric is over."""


class _Sums:
    def __init__(self) -> None:
        self.steps = 0
        self.rates: defaultdict[str, Rate] = defaultdict(Rate)

    def add(self, steps: int, totals: dict[str, tuple[float, int]]) -> None:
        self.steps += steps
        for metric, (hits, count) in totals.items():
            self.rates[metric].add(hits, count)

    def score(self) -> Score:
        rates = sorted(self.rates.items(), key=lambda pair: _ORDER.get(pair[0], len(_ORDER)))
        return Score(
            self.steps,
            {metric: rate.value for metric, rate in rates},
            {metric: rate.interval for metric, rate in rates},
            {metric: rate.count for metric, rate in rates},
        )


_ORDER = {metric: place for place, metric in enumerate(["type", "gr", "op_f1", "ele_acc", "sr"])}


class Scoreboard:
    def __init__(self, rules: str) -> None:
        self._name, self._rules = rules, rules_named(rules)
        self._whole = _Sums()
        self._groups: defaultdict[str, _Sums] = defaultdict(_Sums)
        self._has_elements = False
        self.episodes = self.unreadable = 0
        self.notes: dict[str, None] = {}

    def add(self, episode: Episode, guesses: Sequence[Move | None]) -> list[Marks]:
        """None is a prediction that could not be read. It is wrong, and stays in the count."""
        marks = [
            self._rules.mark(step, guess or UNREADABLE) for step, guess in zip(episode.steps, guesses, strict=True)
        ]
        totals = self._totals(marks)
        for sums in (self._whole, *map(self._groups.__getitem__, episode.groups)):
            sums.add(len(marks), totals)
        self.episodes += 1
        self.unreadable += guesses.count(None)
        self.notes.update(dict.fromkeys(episode.notes))
        self._has_elements = self._has_elements or any(step.elements for step in episode.steps)
        return marks

    def _totals(self, marks: list[Marks]) -> dict[str, tuple[float, int]]:
        totals: dict[str, tuple[float, int]] = {}
        for step in marks:
            for metric, mark in step.items():
                hits, count = totals.get(metric, (0, 0))
                totals[metric] = hits + mark, count + 1
        if "sr" in totals:
            totals["episode_sr"] = totals["sr"][0] == totals["sr"][1], 1
        for metric in self._rules.by_episode & totals.keys():
            totals[metric] = totals[metric][0] / totals[metric][1], 1
        return totals

    def scores(self) -> tuple[Score, dict[str, Score]]:
        """Of the whole, and of each group."""
        if self._rules.needs_elements and not self._has_elements:
            raise InputError(f"The rules {self._name} need the screens' elements, which these files do not have.")
        return self._whole.score(), {name: sums.score() for name, sums in sorted(self._groups.items())}
