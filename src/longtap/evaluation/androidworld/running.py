"""Runs AndroidWorld's suite with its own runner, and sums up."""

import math
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from adbutils import adb_path
from android_world import checkpointer, registry, suite_utils
from android_world.env import env_launcher
from msgspec import Struct

from longtap.agent.settings import Settings
from longtap.api.opening import keeping_weights
from longtap.core.errors import DeviceError, InputError
from longtap.evaluation.androidworld.agent import LongtapAgent
from longtap.evaluation.folder import evaluation_folder, using_home, write_result
from longtap.evaluation.intervals import Rate
from longtap.evaluation.online.running import MOST_OUTAGES_IN_A_ROW


class Plan(Struct, frozen=True):
    model: str
    base_url: str | None
    settings: Settings
    tasks: tuple[str, ...]
    """All of them, if empty."""
    seed: int
    instances: int
    free_steps: bool
    shared_memory: bool


class Emulator(Struct, frozen=True):
    console_port: int
    grpc_port: int
    set_up: bool
    """Install the benchmark's apps first."""


class Episode(Struct, frozen=True):
    task: str
    instance: int
    score: float
    steps: int
    error: str


class Score(Struct, frozen=True):
    model: str
    success_rate: float
    """An episode with an error counts as failed. AndroidWorld's own table leaves it out."""
    interval: tuple[float, float]
    errors: int
    free_steps: bool
    shared_memory: bool
    episodes: list[Episode]
    folder: str


def run_androidworld(
    plan: Plan, emulator: Emulator, output: Path | None, on_episode: Callable[[Episode], None]
) -> Score:
    """Each episode is stored as it ends, so the same call goes on where it was stopped."""
    suite = _suite(plan)
    fresh: list[Episode] = []

    def note(records: list[dict[str, Any]], **_: object) -> None:
        fresh.append(_episode(records[-1]))
        on_episode(fresh[-1])
        if sum(bool(episode.error) for episode in fresh[-MOST_OUTAGES_IN_A_ROW:]) == MOST_OUTAGES_IN_A_ROW:
            raise DeviceError(fresh[-1].error)

    with evaluation_folder(plan, output) as folder, ExitStack() as held:
        env = held.enter_context(closing(_connect(emulator)))
        held.enter_context(using_home(folder / "home"))
        held.enter_context(keeping_weights())
        homes = None if plan.shared_memory else folder / "episodes"
        agent = LongtapAgent(env, plan.model, plan.base_url, plan.settings, free_steps=plan.free_steps, homes=homes)
        held.callback(agent.close)
        store = checkpointer.IncrementalCheckpointer(str(folder / "checkpoints"))
        score = _score(plan, suite_utils.run(suite, agent, checkpointer=store, process_episodes_fn=note), folder)
        if not score.errors:
            write_result(folder, score)
        return score


def _suite(plan: Plan) -> Any:
    family = registry.TaskRegistry.ANDROID_WORLD_FAMILY
    tasks = registry.TaskRegistry().get_registry(family=family)
    try:
        suite = suite_utils.create_suite(tasks, plan.instances, plan.seed, list(plan.tasks) or None)
    except ValueError as error:
        raise InputError(str(error)) from error
    suite.suite_family = family
    return suite


def _connect(emulator: Emulator) -> Any:
    try:
        return env_launcher.load_and_setup_env(
            console_port=emulator.console_port,
            emulator_setup=emulator.set_up,
            adb_path=adb_path(),
            grpc_port=emulator.grpc_port,
        )
    except Exception as error:  # They come from gRPC, adb and the benchmark, and share no base.
        raise DeviceError(
            f"AndroidWorld could not use the emulator on port {emulator.console_port}: {error}\n"
            f"Start a Pixel 6 with API 33, as: emulator -avd NAME -no-snapshot -grpc {emulator.grpc_port}"
        ) from error


def _episode(record: dict[str, Any]) -> Episode:
    score, steps = (0 if math.isnan(record[key]) else record[key] for key in ("is_successful", "episode_length"))
    trace = (record["exception_info"] or "").strip()
    error = trace.rpartition("LongtapError: ")[2] if "LongtapError: " in trace else trace.rpartition("\n")[2]
    return Episode(record["task_template"], record["instance_id"], float(score), int(steps), error)


def _score(plan: Plan, records: list[dict[str, Any]], folder: Path) -> Score:
    # After a resume, a task that met an error is listed twice.
    episodes = list({(each.task, each.instance): each for each in map(_episode, records)}.values())
    if (errors := sum(bool(episode.error) for episode in episodes)) == len(episodes):
        raise DeviceError(episodes[0].error)
    rate = Rate()
    for task in dict.fromkeys(episode.task for episode in episodes):
        scores = [episode.score for episode in episodes if episode.task == task]
        rate.add(sum(scores), len(scores))
    return Score(
        plan.model, rate.value, rate.interval, errors, plan.free_steps, plan.shared_memory, episodes, str(folder)
    )
