"""`longtap eval` on live tasks."""

import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Context, Exit, Option

from longtap.cli import options as o
from longtap.cli.evaluating.showing import Output, SharedMemory, counting
from longtap.cli.terminal import output, output_json, say
from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap.evaluation.online.trying import Outcome

MOST_SEEDS = 10_000


def online(
    context: Context,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    oracle: Annotated[bool, Option("--oracle", help="Run each task's own program. A model only mends it.")] = False,
    task: Annotated[list[str] | None, Option(metavar="NAME", help="Only this task. * matches anything.")] = None,
    listing: Annotated[bool, Option("--list", help="Print the tasks' names, and run nothing.")] = False,
    seeds: Annotated[str, Option(metavar="LIST", help="Such as 0-4, or 1,7.")] = "0",
    size: Annotated[int | None, Option(min=1, metavar="N", help="Items or steps, where a task can be scaled.")] = None,
    faults: o.Faults = "",
    android: o.AndroidSerial = None,
    history: o.History = "full",
    without: o.Without = None,
    compact: o.Compact = False,
    no_vision: o.NoVision = False,
    summarizer: o.Summarizer = None,
    summarizer_url: o.SummarizerUrl = None,
    grounder: o.Grounder = None,
    grounder_url: o.GrounderUrl = None,
    grounder_form: o.GrounderForm = None,
    memory: o.Memory = None,
    max_actions: o.MaxActions = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_minutes: o.MaxMinutes = None,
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
    import longtap
    from longtap.api.defaults import choose_model, with_default_limits
    from longtap.evaluation.online.attempt import Conditions
    from longtap.evaluation.online.running import Plan, run_suite
    from longtap.evaluation.online.suites import SUITES, choose_tasks
    from longtap.evaluation.online.trying import Player
    from longtap.evaluation.online.variants import BASE, GRID

    name = context.info_name or ""
    suite = name if name in SUITES else str(Path(name).absolute())
    tasks = choose_tasks(suite, task or [])
    if listing:
        return output_json({"tasks": tasks}) if as_json else output("\n".join(tasks))
    if model or not oracle:
        model, base_url = choose_model(model, base_url)
    settings = longtap.Settings(
        longtap.Limits(max_actions, max_calls, max_tokens, max_minutes),
        vision=not no_vision,
        history=cast(Any, history),
        without=cast(Any, tuple(without or ())),
        memory=longtap.MemorySettings.of(o.pairs("--memory", memory)),
        compact=compact,
        summarizer=summarizer,
        summarizer_url=o.server_of(summarizer, summarizer_url, model, base_url),
        grounder=grounder,
        grounder_url=o.server_of(grounder, grounder_url, model or grounder, base_url),
        grounder_form=grounder_form,
    )
    variants = tuple(dict.fromkeys([BASE, *(GRID if grid else ()), *(variant or ())]))
    player, conditions = Player(model, base_url, oracle), Conditions(size=size, faults=faults, android=android)
    plan = Plan(
        suite, tuple(tasks), player, seeds_of(seeds), variants, with_default_limits(settings), conditions, shared_memory
    )
    with counting("episodes", len(tasks) * len(plan.seeds) * len(variants)) as advance:

        def show(outcome: "Outcome") -> None:
            say(_line(outcome))
            advance(1)

        # Ray, and a user's tasks, print notices of their own.
        with redirect_stdout(sys.stderr):
            report = run_suite(plan, workers, ray, folder, show)
    output_json(report) if as_json else output(f"{report.markdown()}\nResults and runs: {report.folder}")
    raise Exit(1 if report.outages else 0)


def seeds_of(text: str) -> tuple[int, ...]:
    spans = [re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", part) for part in text.split(",")]
    ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0) for span in spans]
    if not all(ranges) or sum(map(len, ranges)) > MOST_SEEDS:
        raise InputError(f'--seeds takes up to {MOST_SEEDS:,} seeds, such as 0-4 or 1,7, and not "{text}".')
    return tuple(dict.fromkeys(seed for each in ranges for seed in each))


def _line(outcome: "Outcome") -> str:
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
