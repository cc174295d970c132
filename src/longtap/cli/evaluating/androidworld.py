"""`longtap eval androidworld`."""

import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from typing import Annotated

from typer import Exit, Option

from longtap.cli import options as o
from longtap.cli import settings_options as so
from longtap.cli.evaluating.shared import Output, SharedMemory, counting
from longtap.cli.terminal import output, output_json, say
from longtap.core.errors import InputError


def androidworld(
    *,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    task: Annotated[list[str] | None, Option(metavar="NAME", help="Only this task.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides each task's details.")] = 30,
    instances: Annotated[int, Option(min=1, metavar="N", help="How many of each task.")] = 1,
    set_up: Annotated[bool, Option("--set-up", help="Install the benchmark's apps first. Needed once.")] = False,
    console_port: Annotated[int, Option(metavar="PORT", help="The number in the emulator's serial.")] = 5554,
    grpc_port: Annotated[int, Option(metavar="PORT", help="What the emulator was given as -grpc.")] = 8554,
    free_steps: Annotated[bool, Option("--free-steps", help="Lift the benchmark's limit on steps.")] = False,
    shared_memory: SharedMemory = False,
    settings: so.Settings,
    folder: Output = None,
    as_json: o.Json = False,
) -> None:
    """Run AndroidWorld on its emulator, and print the score."""
    if not find_spec("android_world"):
        raise InputError(
            "AndroidWorld is not installed. Clone google-research/android_world, and see longtap's docs/android.md."
        )
    from longtap.api.defaults import choose_model
    from longtap.evaluation.androidworld.running import Emulator, Episode, Plan, run_androidworld

    model, base_url = choose_model(model, base_url)
    if model is None:
        raise InputError("Say what to measure: --model PROVIDER:NAME.")
    plan = Plan(model, base_url, settings, tuple(task or ()), seed, instances, free_steps, shared_memory)
    # AndroidWorld prints its own progress.
    with counting("episodes") as advance, redirect_stdout(sys.stderr):

        def show(episode: Episode) -> None:
            say(f"{episode.task}: {episode.error or f'{episode.score:g} in {episode.steps} steps'}")
            advance(1)

        score = run_androidworld(plan, Emulator(console_port, grpc_port, set_up), folder, show)
    if as_json:
        output_json(score)
    else:
        low, high = score.interval
        output(f"{model}: {score.success_rate:.1%} of {len(score.episodes)} episodes (95%: {low:.1%} to {high:.1%})")
        if score.errors:
            output(f"{score.errors} episodes met an error and count as failed. The same command tries them again.")
        if free_steps or shared_memory:
            output("With --free-steps or --shared-memory, this is not comparable with published scores.")
        output(f"Results and runs: {score.folder}")
    raise Exit(1 if score.errors else 0)
