"""Sums up the episodes of each variant, as figures, a table and a plot."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from msgspec import Struct

from longtap.evaluation.intervals import Rate
from longtap.evaluation.markdown import percent, table
from longtap.evaluation.online.trying import Outcome

_MEANS = ("actions", "model_calls", "fixed_tokens", "dynamic_tokens", "output_tokens", "seconds")


class Joint(Struct, frozen=True):
    """The episodes that both a variant and the first one solved. Failures end early or late, and blur a mean time."""

    episodes: int
    seconds: float
    seconds_of_first: float


class Row(Struct, frozen=True):
    """Costs are means over all episodes."""

    variant: str
    episodes: int
    solved: int
    success: float
    interval: tuple[float, float]
    false_done: int
    actions: float
    model_calls: float
    fixed_tokens: float
    dynamic_tokens: float
    output_tokens: float
    seconds: float
    jointly_solved: Joint | None
    tasks: dict[str, float]
    """The success on each task."""


class Report(Struct, frozen=True):
    benchmark: str
    player: str
    notes: list[str]
    variants: list[Row]
    outages: int
    folder: str

    def markdown(self) -> str:
        header = ["Variant", "Solved", "Success, % (95% interval)", "False done", "Actions", "Calls", "Fixed tokens"]
        header += ["Dynamic tokens", "Output tokens", "Seconds", f"Seconds where {self.variants[0].variant} solved too"]
        rows = table([header, *map(_cells, self.variants)])
        return "\n".join([f"{self.benchmark}, by {self.player}. Costs are means an episode.\n", rows, "", *self.notes])


def rows_of(variants: Sequence[str], outcomes: Sequence[Outcome]) -> list[Row]:
    groups = [[each for each in outcomes if each.variant == variant] for variant in variants]
    first = {(each.task, each.seed): each.seconds for each in groups[0] if each.success}
    return [_row(group, first) for group in groups]


def _row(outcomes: list[Outcome], first: dict[tuple[str, int], float]) -> Row:
    by_task: defaultdict[str, list[bool]] = defaultdict(list)
    for outcome in outcomes:
        by_task[outcome.task].append(outcome.success)
    rate = Rate()
    for successes in by_task.values():
        rate.add(sum(successes), len(successes))
    pairs = [(each.seconds, first[each.key[1:]]) for each in outcomes if each.success and each.key[1:] in first]
    return Row(
        variant=outcomes[0].variant,
        episodes=rate.count,
        solved=round(rate.hits),
        success=rate.value,
        interval=rate.interval,
        false_done=sum(each.false_done for each in outcomes),
        jointly_solved=Joint(len(pairs), *map(fmean, zip(*pairs, strict=True))) if pairs else None,
        tasks={task: fmean(successes) for task, successes in by_task.items()},
        **{name: fmean(getattr(each, name) for each in outcomes) for name in _MEANS},
    )


def _cells(row: Row) -> list[object]:
    joint = row.jointly_solved
    return [
        row.variant,
        f"{row.solved} of {row.episodes}",
        percent(row.success, row.interval),
        row.false_done,
        *(f"{getattr(row, name):,.{0 if name.endswith('tokens') else 1}f}" for name in _MEANS),
        f"{joint.seconds:.1f} against {joint.seconds_of_first:.1f}, on {joint.episodes}" if joint else "",
    ]


def plot(report: Report, file: Path) -> None:
    from matplotlib.figure import Figure

    rows = report.variants[::-1]
    names = [row.variant for row in rows]
    figure = Figure((11, 1.6 + 0.32 * len(rows)), dpi=120, layout="constrained")
    figure.suptitle(f"{report.benchmark}, by {report.player}", parse_math=False)
    success, tokens, calls = figure.subplots(1, 3, sharey=True)
    reach = [[100 * abs(row.interval[side] - row.success) for row in rows] for side in (0, 1)]
    success.barh(names, [100 * row.success for row in rows], xerr=reach, color="#3b7dd8", ecolor="#555")
    success.set(xlabel="Success, % (95% interval)", xlim=(0, 100))
    starts = [0.0] * len(rows)
    for kind, colour in (("fixed", "#b8c4d6"), ("dynamic", "#3b7dd8"), ("output", "#e8913a")):
        widths = [getattr(row, f"{kind}_tokens") / 1000 for row in rows]
        tokens.barh(names, widths, left=starts, label=kind, color=colour)
        starts = [start + width for start, width in zip(starts, widths, strict=True)]
    tokens.set(xlabel="Thousands of tokens an episode")
    tokens.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    calls.barh(names, [row.model_calls for row in rows], color="#3b7dd8")
    calls.set(xlabel="Model calls an episode")
    figure.savefig(file)
