"""`longtap data`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from longtap.cli import options as o
from longtap.cli import settings_options as so
from longtap.cli.evaluating import shared as e
from longtap.cli.terminal import output, output_json, say
from longtap.cli.training import shared as s
from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap.evaluation.online.running import Plan
    from longtap.training.data.collection import Summary
    from longtap.training.data.runs import Verdict


def data(
    *,
    source: Annotated[
        str, Argument(metavar="SOURCE", help="runs, or a suite or data set as `longtap eval` names them.")
    ],
    folder: s.Folder,
    paths: Annotated[
        list[str] | None,
        Argument(metavar="[PATH]...", help="A data set's files, or run ids and folders of `longtap eval`."),
    ] = None,
    settings: so.Prompt,
    grounding: Annotated[bool, Option("--grounding", help="Only samples from an instruction to a place.")] = False,
    elements: Annotated[bool, Option("--elements", help="List the elements of a recorded screen too.")] = False,
    no_hindsight: Annotated[bool, Option("--no-hindsight", help="Leave failed runs out.")] = False,
    look_back_share: s.LookBackShare = 0.5,
    test_share: Annotated[float, Option(metavar="SHARE", help="Of the episodes, to hold out.")] = 0.1,
    summarizer: so.Summarizer = None,
    teacher: Annotated[
        str | None, Option(metavar="PROVIDER:NAME", help="Reasons about each step, and decides when to look back.")
    ] = None,
    verifier: s.Verifier = None,
    base_url: o.BaseUrl = None,
    task: e.Tasks = None,
    seeds: Annotated[str, Option(metavar="LIST", help="For a suite's oracles, such as 0-19.")] = "0-9",
    size: e.Size = None,
    faults: e.Faults = "",
    images: e.Images = None,
    split: e.Split = None,
    limit: e.Limit = None,
    as_json: o.Json = False,
) -> None:
    """Write training samples from runs, from a suite's oracles or from a data set."""
    import asyncio

    from longtap.evaluation.datasets import DATASETS
    from longtap.evaluation.folder import evaluation_folder
    from longtap.evaluation.offline.selection import Selection
    from longtap.evaluation.online.attempt import Conditions
    from longtap.evaluation.online.running import Plan
    from longtap.evaluation.online.suites import SUITES, choose_tasks, suite_of
    from longtap.evaluation.online.trying import Player
    from longtap.training.data.building import Wishes, build

    helpers = summarizer, teacher, verifier, base_url
    wishes = Wishes(settings, grounding, elements, not no_hindsight, look_back_share, test_share, *helpers)
    chosen: Selection | Plan | list[Verdict]
    if source == "runs":
        chosen = _runs(paths or [])
    elif source in DATASETS and paths:
        chosen = Selection(source, tuple(Path(path).absolute() for path in paths), images, split, limit)
    elif (source in SUITES or source.endswith(".py")) and not paths:
        tasks, conditions = choose_tasks(suite := suite_of(source), task or []), Conditions(size=size, faults=faults)
        chosen = Plan(suite, tuple(tasks), Player(oracle=True), e.seeds_of(seeds), conditions=conditions)
    else:
        raise InputError(
            f"Give runs, a suite with no PATH ({', '.join(SUITES)} or a .py file), or a data set with its PATH "
            f"({', '.join(DATASETS)})."
        )
    if (task or size or faults) and not isinstance(chosen, Plan):
        raise InputError("--task, --size and --faults go with a suite.")
    if (images or split or limit) and not isinstance(chosen, Selection):
        raise InputError("--images, --split and --limit go with a data set.")
    with evaluation_folder(((paths or []) if isinstance(chosen, list) else chosen, wishes), folder, "data") as folder:
        ready = _oracle_runs(chosen, folder / "runs") if isinstance(chosen, Plan) else chosen
        with e.counting("episodes", len(ready) if isinstance(ready, list) else None) as advance:
            summary = asyncio.run(build(ready, wishes, folder, advance))
    output_json(summary) if as_json else output(_text(summary))
    raise Exit(0 if summary.train_steps or summary.test_steps else 1)


def _runs(names: list[str]) -> list[Verdict]:
    from longtap.evaluation.online.running import OUTCOMES_FILE
    from longtap.journal.home import JOURNAL_FILE, find_run, run_folders
    from longtap.training.data.building import verdicts_in
    from longtap.training.data.runs import Verdict

    def named(name: str) -> list[Verdict]:
        if (Path(name) / OUTCOMES_FILE).exists():
            return verdicts_in(Path(name))
        return [Verdict(Path(name).absolute() if (Path(name) / JOURNAL_FILE).exists() else find_run(name))]

    found = [verdict for name in names for verdict in named(name)] if names else list(map(Verdict, run_folders()))
    if not found:
        raise InputError("There are no runs to learn from. For the sandbox's oracles, try: longtap data short")
    return found


def _oracle_runs(plan: Plan, folder: Path) -> list[Verdict]:
    from longtap.evaluation.online.running import run_suite
    from longtap.training.data.building import verdicts_in

    with e.counting("oracle runs", len(plan.tasks) * len(plan.seeds)) as advance:
        report = run_suite(plan, output=folder, on_outcome=lambda outcome: advance(1))
    say(f"The oracles solved {report.variants[0].solved} of {report.variants[0].episodes} tasks.")
    return verdicts_in(folder)


def _text(summary: Summary) -> str:
    def counts(title: str, counted: dict[str, int]) -> list[str]:
        return [f"{title}: {', '.join(f'{name} {count:,}' for name, count in counted.items())}."] if counted else []

    return "\n".join(
        [
            f"{summary.train_steps:,} training steps and {summary.test_steps:,} held-out steps in {summary.folder}",
            f"{summary.look_back_steps:,} training steps look back. With their copies they are "
            f"{summary.look_back_share:.0%} of the steps, in {summary.train_rows:,} lines.",
            *counts("Steps by source", summary.sources),
            *counts("Left out", summary.dropped),
        ]
    )
