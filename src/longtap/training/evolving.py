"""SE-GA's loop: try tasks, learn from the successes and the relabelled failures, and keep the better model."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct, json, structs

from longtap.core.errors import InputError, LongtapError
from longtap.evaluation.folder import RESULT_FILE, evaluation_folder, write_result
from longtap.evaluation.online.running import Plan, run_suite
from longtap.evaluation.online.trying import Outcome, Player
from longtap.models.local import load_processor, source_of
from longtap.training.data.building import Wishes, build, flags_of, verdicts_in
from longtap.training.data.collection import Summary
from longtap.training.recipe import Method, Recipe
from longtap.training.rows import read_examples
from longtap.training.training import OnStep, train

FIRST_TEST_SEED = 1_000_000


class Course(Struct, frozen=True):
    plan: Plan
    """The first round's runs. Each later round takes as many new seeds."""
    test_tasks: tuple[str, ...]
    test_seeds: int
    wishes: Wishes
    stages: tuple[tuple[Method, Recipe], ...]
    data: tuple[Path, ...] = ()
    """Samples to train on beside the model's own, without which one that solves nothing cannot begin."""


class Score(Struct, frozen=True):
    solved: int
    episodes: int
    interval: tuple[float, float]


class Round(Struct, frozen=True):
    number: int
    practice: Score
    sources: dict[str, int]
    """The new steps, by where they came from."""
    before: Score
    after: Score | None = None
    """None if there was nothing to train on."""
    adopted: bool = False


class Evolution(Struct, frozen=True):
    model: str
    flags: str
    rounds: list[Round]


def evolve(course: Course, rounds: int, output: Path, tell: Callable[[str], None], on_step: OnStep) -> Evolution:
    """Each part of a round has a folder that resumes by itself, so the same call goes on, also with more rounds."""
    source = source_of((course.plan.player.model or "").removeprefix("local:"))
    load_processor(source)
    model, flags = f"local:{source}", flags_of(course.wishes.settings)
    if course.data and (other := {each.row.flags for each in read_examples(course.data)} - {flags}):
        raise InputError(f'The samples were built for a prompt with "{min(other)}", and these runs have "{flags}".')
    with evaluation_folder(course, output, "an evolution") as folder:
        school = _School(course, folder, model, tell, on_step)
        done: list[Round] = []
        for number in range(1, rounds + 1):
            done.append(school.round(number))
            write_result(folder, Evolution(school.model, flags, done))
        return Evolution(school.model, flags, done)


class _School:
    def __init__(self, course: Course, folder: Path, model: str, tell: Callable[[str], None], on_step: OnStep) -> None:
        self._course, self._folder, self._tell, self._on_step = course, folder, tell, on_step
        self.model, self._data = model, list(course.data)
        self._score = self._test(model, folder / "first-test")

    def round(self, number: int) -> Round:
        plan, folder, before = self._course.plan, self._folder / f"round-{number}", self._score
        seeds = tuple(seed + (number - 1) * len(plan.seeds) for seed in plan.seeds)
        practice = self._run(structs.replace(plan, seeds=seeds), self.model, folder / "practice")
        sources = self._gather(folder / "practice", folder / "data")
        if not self._data:
            return Round(number, practice, sources, before)
        candidate = self.model
        for method, recipe in self._course.stages:
            reseeded = structs.replace(recipe, seed=recipe.seed + number)
            trained = train(method, candidate, self._data, reseeded, folder / method, self._on_step)
            assert trained is not None
            candidate = trained.model
        after = self._test(candidate, folder / "test")
        if adopted := after.solved > before.solved:
            self.model, self._score = candidate, after
        return Round(number, practice, sources, before, after, adopted)

    def _gather(self, runs: Path, folder: Path) -> dict[str, int]:
        if not (folder / RESULT_FILE).exists():
            folder.mkdir(exist_ok=True)
            asyncio.run(build(verdicts_in(runs), structs.replace(self._course.wishes, test_share=0), folder))
        summary = json.decode((folder / RESULT_FILE).read_bytes(), type=Summary)
        self._data += [folder] if summary.train_steps else []
        return summary.sources

    def _test(self, model: str, folder: Path) -> Score:
        """With no memory carried over, so that only the weights are compared."""
        course = self._course
        seeds = tuple(range(FIRST_TEST_SEED, FIRST_TEST_SEED + course.test_seeds))
        plan = structs.replace(course.plan, tasks=course.test_tasks, seeds=seeds, shared_memory=False)
        return self._run(plan, model, folder)

    def _run(self, plan: Plan, model: str, folder: Path) -> Score:
        name = folder.relative_to(self._folder)

        def tell(outcome: Outcome) -> None:
            self._tell(f"{name}: {outcome.task}, seed {outcome.seed}: {'solved' if outcome.success else 'failed'}")

        report = run_suite(structs.replace(plan, player=Player(model)), output=folder, on_outcome=tell)
        if report.outages:
            raise LongtapError(f"{report.outages} episodes of {name} met an outage. The same command tries them again.")
        row = report.variants[0]
        return Score(row.solved, row.episodes, row.interval)
