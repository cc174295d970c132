"""`longtap eval` on live tasks."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from longtap.cli import options as o
from longtap.cli import settings_options as so
from longtap.cli.evaluating.shared import Faults, Output, SharedMemory, Size, Tasks, counting, seeds_of
from longtap.cli.terminal import output, output_json, say

if TYPE_CHECKING:
    from longtap.evaluation.online.trying import Outcome


def online(
    context: Context,
    *,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    oracle: Annotated[bool, Option("--oracle", help="Run each task's own program. A model only mends it.")] = False,
    task: Tasks = None,
    listing: Annotated[bool, Option("--list", help="Print the tasks' names, and run nothing.")] = False,
    seeds: Annotated[str, Option(metavar="LIST", help="Such as 0-4, or 1,7.")] = "0",
    size: Size = None,
    faults: Faults = "",
    android: Annotated[
        str | None, Option(metavar="[SERIAL]", help="Show the sandbox on a phone, and drive that.")
    ] = None,
    settings: so.Settings,
    grid: Annotated[bool, Option("--grid", help="Compare every history mode, and each part switched off.")] = False,
    variant: Annotated[
        list[str] | None,
        Option(metavar="CHANGE", help="A row to compare with the base: history=MODE, without=PART or counter-call."),
    ] = None,
    shared_memory: SharedMemory = False,
    workers: Annotated[int, Option(min=1, max=4096, metavar="N", help="Episodes that run side by side.")] = 1,
    ray: Annotated[str | None, Option(metavar="HOST:PORT", help="Run them on this Ray cluster.")] = None,
    folder: Output = None,
    as_json: o.Json = False,
) -> None:
    """Run live tasks, and check what each run left behind."""
    from longtap.api.defaults import choose_model, with_default_limits
    from longtap.evaluation.online.attempt import Conditions
    from longtap.evaluation.online.running import Plan, run_suite
    from longtap.evaluation.online.suites import choose_tasks, suite_of
    from longtap.evaluation.online.trying import Player
    from longtap.evaluation.online.variants import BASE, GRID

    suite = suite_of(context.info_name or "")
    tasks = choose_tasks(suite, task or [])
    if listing:
        return output_json({"tasks": tasks}) if as_json else output("\n".join(tasks))
    if model or not oracle:
        model, base_url = choose_model(model, base_url)
    variants = tuple(dict.fromkeys([BASE, *(GRID if grid else ()), *(variant or ())]))
    player, conditions = Player(model, base_url, oracle), Conditions(size=size, faults=faults, android=android)
    plan = Plan(
        suite, tuple(tasks), player, seeds_of(seeds), variants, with_default_limits(settings), conditions, shared_memory
    )
    with counting("episodes", len(tasks) * len(plan.seeds) * len(variants)) as advance:

        def show(outcome: Outcome) -> None:
            say(_line(outcome))
            advance(1)

        # Ray, and a user's tasks, print notices of their own.
        with redirect_stdout(sys.stderr):
            report = run_suite(plan, workers, ray, folder, show)
    output_json(report) if as_json else output(f"{report.markdown()}\nResults and runs: {report.folder}")
    raise Exit(1 if report.outages else 0)


def _line(outcome: Outcome) -> str:
    verdict = (
        "solved"
        if outcome.success
        else "OUTAGE"
        if outcome.outage
        else "FALSE DONE"
        if outcome.false_done
        else "FAILED"
    )
    why = "" if outcome.success else f": {(outcome.reason or outcome.faults[0])[:200]}"
    return f"{outcome.task}, seed {outcome.seed}, {outcome.variant}: {verdict}{why}"
