"""`longtap evolve`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from longtap.cli import options as o
from longtap.cli import settings_options as so
from longtap.cli.evaluating import shared as e
from longtap.cli.terminal import output, output_json, say
from longtap.cli.training import shared as s
from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap.training.evolving import Evolution, Score


def evolve(
    *,
    suite: Annotated[str, Argument(metavar="SUITE", help="As `longtap eval` names it, or a .py file of tasks.")],
    model: s.BaseModel,
    folder: s.Folder,
    rounds: Annotated[int, Option(min=1, max=1000, metavar="N", help="A finished evolution can be given more.")] = 3,
    task: e.Tasks = None,
    seeds: Annotated[int, Option(min=1, max=1000, metavar="N", help="New seeds for each task in a round.")] = 8,
    test_task: Annotated[list[str] | None, Option(metavar="NAME", help="Test on it, and do not practise it.")] = None,
    test_seeds: Annotated[int, Option(min=1, max=1000, metavar="N", help="Held-out seeds for each task.")] = 8,
    data: Annotated[list[Path] | None, Option(metavar="DIR", help="More samples for every training.")] = None,
    preset: Annotated[str, Option(metavar="NAME", help="lora, se-ga or small.")] = "lora",
    changes: s.Changes = None,
    grpo_changes: Annotated[
        list[str] | None, Option("--set-grpo", metavar="NAME=VALUE", help="Like --set, which is for SFT.")
    ] = None,
    no_grpo: Annotated[bool, Option("--no-grpo", help="Train with SFT alone.")] = False,
    prompt: so.Prompt,
    shared_memory: Annotated[
        bool, Option("--shared-memory", help="Let a practice run use the memory of those before it in its round.")
    ] = False,
    size: e.Size = None,
    faults: e.Faults = "",
    max_calls: Annotated[int, Option(min=1, metavar="N", help="Model calls, after which a run has failed.")] = 200,
    look_back_share: s.LookBackShare = 0.5,
    verifier: s.Verifier = None,
    base_url: o.BaseUrl = None,
    as_json: o.Json = False,
) -> None:
    """Let a model try tasks and train on its own runs, and keep the new model if it does better."""
    from msgspec import structs

    from longtap.agent.settings import Limits
    from longtap.evaluation.online.attempt import Conditions
    from longtap.evaluation.online.running import Plan
    from longtap.evaluation.online.suites import choose_tasks, suite_of
    from longtap.evaluation.online.trying import Player
    from longtap.training.data.building import Wishes
    from longtap.training.recipe import Method, recipe_of

    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise InputError("`longtap evolve` runs in one process. For several, launch `longtap train`.")
    suite = suite_of(suite)
    held_out = choose_tasks(suite, test_task) if test_task else []
    if not (tasks := tuple(name for name in choose_tasks(suite, task or []) if name not in held_out)):
        raise InputError("--test-task leaves no task to practise.")
    given: dict[Method, list[str] | None] = {"sft": changes} if no_grpo else {"sft": changes, "grpo": grpo_changes}
    stages = tuple((method, recipe_of(method, preset, o.pairs("--set", each))) for method, each in given.items())
    settings = structs.replace(prompt, limits=Limits(calls=max_calls))
    plan = Plan(
        suite,
        tasks,
        Player(model),
        tuple(range(seeds)),
        settings=settings,
        conditions=Conditions(size=size, faults=faults),
        shared_memory=shared_memory,
    )
    wishes = Wishes(settings, look_back_share=look_back_share, verifier=verifier, base_url=base_url)
    with s.importing_extra():
        from longtap.training import evolving
    with s.resumable():
        more = tuple(path.absolute() for path in data or ())
        course = evolving.Course(plan, tuple(held_out) or tasks, test_seeds, wishes, stages, more)
        evolution = evolving.evolve(course, rounds, folder, say, s.show_step)
    output_json(evolution) if as_json else output(_text(evolution))


def _text(evolution: Evolution) -> str:
    from longtap.evaluation.markdown import percent, table

    def cell(score: Score | None) -> str:
        if score is None:
            return "nothing to train on"
        return f"{score.solved} of {score.episodes}: {percent(score.solved / score.episodes, score.interval)}"

    header = ["Round", "Practice", "New steps", "Held out, before", "Held out, after", "Adopted"]
    rows = [
        [
            r.number,
            cell(r.practice),
            sum(r.sources.values()),
            cell(r.before),
            cell(r.after),
            "yes" if r.adopted else "no",
        ]
        for r in evolution.rounds
    ]
    best = f"The best so far: --model {evolution.model} {evolution.flags}".strip()
    return f"{table([header, *rows])}\nTasks solved, and in percent with 95% intervals.\n{best}"
