"""Runs a suite: each task, on each seed, in each variant."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

from msgspec import DecodeError, Struct, json, structs

from longtap.agent.settings import Settings
from longtap.core.errors import DeviceError, InputError, MissingExtraError
from longtap.evaluation.folder import evaluation_folder, write_result, write_whole
from longtap.evaluation.online.attempt import Conditions
from longtap.evaluation.online.suites import SUITES
from longtap.evaluation.online.summary import Report, plot, rows_of
from longtap.evaluation.online.trying import Order, Outcome, Player
from longtap.evaluation.online.variants import BASE, vary
from longtap.evaluation.online.workers import run_orders

OUTCOMES_FILE, TABLE_FILE, PLOT_FILE = "episodes.jsonl", "table.md", "grid.png"
MOST_OUTAGES_IN_A_ROW = 3


class Plan(Struct, frozen=True):
    suite: str
    tasks: tuple[str, ...]
    player: Player
    seeds: tuple[int, ...] = (0,)
    variants: tuple[str, ...] = (BASE,)
    settings: Settings = Settings()
    conditions: Conditions = Conditions()
    shared_memory: bool = False
    """The episodes of a variant run in order in one home, so that each can use what the earlier ones learned."""

    def orders(self, folder: Path) -> list[Order]:
        return [
            Order(
                self.suite,
                task,
                variant,
                structs.replace(self.conditions, seed=seed, folder=folder),
                self.player,
                vary(self.settings, variant),
                f"home-{number}" if self.shared_memory else "",
            )
            for seed in self.seeds
            for task in self.tasks
            for number, variant in enumerate(self.variants)
        ]


def run_suite(
    plan: Plan,
    workers: int = 1,
    ray: str | None = None,
    output: Path | None = None,
    on_outcome: Callable[[Outcome], None] = lambda outcome: None,
) -> Report:
    """Each outcome is stored as it comes, so the same call goes on where it was stopped."""
    _require_runnable(plan, is_parallel=workers > 1 or bool(ray))
    # Outcomes from before a file of tasks was edited are not outcomes of the tasks that it has now.
    source = None if plan.suite in SUITES else hashlib.sha256(Path(plan.suite).read_bytes()).hexdigest()
    with evaluation_folder([plan, source], output) as folder:
        orders = {(each.variant, each.task, each.conditions.seed): each for each in plan.orders(folder)}
        known = {each.key: each for each in stored_outcomes(folder / OUTCOMES_FILE)}
        write_whole(folder / OUTCOMES_FILE, json.Encoder().encode_lines(known.values()))
        for outcome in known.values():
            on_outcome(outcome)
        to_do = [order for key, order in orders.items() if key not in known]
        with closing(run_orders(to_do, workers, ray)) as fresh, (folder / OUTCOMES_FILE).open("ab", 0) as log:
            for outcome in _until_an_outage_lasts(fresh):
                known[outcome.key] = outcome
                if not outcome.outage:
                    log.write(json.encode(outcome) + b"\n")
                on_outcome(outcome)
        return _finish(plan, [known[key] for key in orders], folder)


def _require_runnable(plan: Plan, is_parallel: bool) -> None:
    for variant in plan.variants:
        vary(plan.settings, variant)
    if not (plan.player.model or plan.player.oracle):
        raise InputError("Say what to measure: --model PROVIDER:NAME, or --oracle.")
    if is_parallel and plan.shared_memory:
        raise InputError(
            "With --shared-memory the order of episodes matters, so it does not go with --workers or --ray."
        )
    if is_parallel and plan.conditions.android is not None:
        raise InputError("A phone runs one episode at a time, so --android does not go with --workers or --ray.")
    if len(plan.variants) > 1 and not find_spec("matplotlib"):
        raise MissingExtraError("The plot of a grid", "eval")


def stored_outcomes(file: Path) -> Iterable[Outcome]:
    for line in file.read_bytes().splitlines() if file.exists() else ():
        # A killed process may have left half a line.
        with suppress(DecodeError):
            yield json.decode(line, type=Outcome)


def _until_an_outage_lasts(outcomes: Iterable[Outcome]) -> Iterable[Outcome]:
    in_a_row = 0
    for outcome in outcomes:
        if (in_a_row := in_a_row + 1 if outcome.outage else 0) == MOST_OUTAGES_IN_A_ROW:
            raise DeviceError(outcome.reason)
        yield outcome


def _finish(plan: Plan, outcomes: list[Outcome], folder: Path) -> Report:
    if (outages := sum(each.outage for each in outcomes)) == len(outcomes):
        raise DeviceError(outcomes[0].reason)
    notes = [SUITES[plan.suite].note] if plan.suite in SUITES else []
    notes += [f"Faults: {plan.conditions.faults}."] if plan.conditions.faults else []
    notes += [f"Size: {plan.conditions.size}."] if plan.conditions.size else []
    notes += ["Run on the Android path."] if plan.conditions.android is not None else []
    notes += ["Memory was shared between the episodes of a variant."] if plan.shared_memory else []
    notes += ["The server gave no token counts, so they are estimates."] * any(o.tokens_estimated for o in outcomes)
    notes += [f"{outages} episodes met an outage and count as failed. The same command tries them again."] * bool(
        outages
    )
    player = " with ".join(filter(None, ["the oracles" * plan.player.oracle, plan.player.model]))
    report = Report(Path(plan.suite).name, player, notes, rows_of(plan.variants, outcomes), outages, str(folder))
    write_whole(folder / TABLE_FILE, f"{report.markdown()}\n".encode())
    if len(plan.variants) > 1:
        plot(report, folder / PLOT_FILE)
    if not outages:
        write_result(folder, report)
    return report
