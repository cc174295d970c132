"""Builds a folder of training data from runs or from a data set."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from msgspec import Struct

from longtap.agent.settings import Settings
from longtap.api.opening import using_model
from longtap.core.errors import InputError
from longtap.core.model import Model
from longtap.evaluation.datasets import DATASETS
from longtap.evaluation.episode import Episode
from longtap.evaluation.folder import write_result
from longtap.evaluation.offline.cache import cached
from longtap.evaluation.offline.selection import Selection
from longtap.evaluation.online.running import OUTCOMES_FILE, stored_outcomes
from longtap.journal.log import Journal
from longtap.memory.entries import Memory
from longtap.training.data.collection import Collection, Summary, is_held_out
from longtap.training.data.grounding import grounding_episodes
from longtap.training.data.hindsight import shift_goals
from longtap.training.data.recorded import recorded_samples
from longtap.training.data.retelling import retell
from longtap.training.data.runs import Run, Stretch, Verdict
from longtap.training.data.synthesis import Synthesizer

CACHE_FILE = "replies.db"


class Wishes(Struct, frozen=True, omit_defaults=True):
    settings: Settings = Settings()
    """What the prompts are built with."""
    grounding: bool = False
    elements: bool = False
    hindsight: bool = True
    look_back_share: float = 0.5
    test_share: float = 0.1
    summarizer: str | None = None
    teacher: str | None = None
    verifier: str | None = None
    base_url: str | None = None

    def __post_init__(self) -> None:
        if not (0 <= self.look_back_share < 1 and 0 <= self.test_share <= 1):
            raise InputError("A share lies between 0 and 1, and that of look-backs must be below 1.")
        if self.teacher and not (self.settings.view.look_back and self.look_back_share):
            raise InputError("A teacher shows when to look back, so it needs screenshots and a history that allows it.")


def flags_of(settings: Settings) -> str:
    """The options of `longtap run` that shape a prompt."""
    flags = ["--compact"] * settings.compact + ["--no-vision"] * (not settings.vision)
    flags += [f"--history {settings.history}"] * (settings.history != "full")
    flags += [f"--without {part}" for part in settings.without if part not in ("program", "skills")]
    return " ".join(flags + ["--counter-call"] * settings.counter_call)


def verdicts_in(evaluation: Path) -> list[Verdict]:
    """The runs of a folder that `longtap eval` wrote."""
    outcomes = stored_outcomes(evaluation / OUTCOMES_FILE)
    return [Verdict(Path(o.folder), o.goal, o.success, o.reached, f"{o.task} {o.seed}") for o in outcomes]


async def build(
    source: Sequence[Verdict] | Selection, wishes: Wishes, folder: Path, advance: Callable[[int], None] = lambda _: None
) -> Summary:
    """The helper models' replies are kept in `folder`, so the same call after a stop pays for none twice."""
    async with _helpers(wishes, folder) as (summarizer, teacher, verifier):
        synthesizer = Synthesizer(wishes.settings, wishes.elements, wishes.look_back_share > 0, summarizer, teacher)
        builder = _Builder(wishes, synthesizer, Collection(folder, flags_of(wishes.settings), synthesizer.dropped))
        if isinstance(source, Selection):
            await builder.add_data_set(source, advance)
        else:
            await builder.add_runs(source, verifier, advance)
    summary = builder.collection.write(wishes.look_back_share or 0.5)
    write_result(folder, summary)
    return summary


@asynccontextmanager
async def _helpers(wishes: Wishes, folder: Path) -> AsyncIterator[list[Model | None]]:
    async with AsyncExitStack() as stack:
        opened: dict[str | None, Model] = {}
        for name in filter(None, {wishes.summarizer, wishes.teacher, wishes.verifier}):
            server = None if name.startswith("local:") else wishes.base_url
            if model := await stack.enter_async_context(using_model(name, server)):
                opened[name] = stack.enter_context(cached(model, server, folder / CACHE_FILE))
        yield [opened.get(name) for name in (wishes.summarizer, wishes.teacher, wishes.verifier)]


class _Builder:
    def __init__(self, wishes: Wishes, synthesizer: Synthesizer, collection: Collection) -> None:
        self.wishes, self.synthesizer, self.collection = wishes, synthesizer, collection
        self._groups: dict[str, str] = {}
        """By run. Runs of one task are one group, which stays on one side of the split."""

    async def add_data_set(self, selection: Selection, advance: Callable[[int], None]) -> None:
        data_set = DATASETS[selection.benchmark]
        for episode in selection.episodes():
            group = f"{selection.benchmark.removesuffix('-high').removesuffix('-low')} {episode.id}"
            if data_set.grounding or self.wishes.grounding:
                await self._add_grounding(episode, group, data_set.grounding)
            else:
                await self._add_episode(episode, group, "data set", data_set.low_level)
            advance(1)

    async def add_runs(self, runs: Sequence[Verdict], verifier: Model | None, advance: Callable[[int], None]) -> None:
        for verdict in runs:
            with Journal(verdict.folder) as journal:
                self._groups[journal.id] = verdict.trial or Run(journal).task or journal.id
        for verdict in runs:
            with Journal(verdict.folder) as journal:
                await self._add_run(Run(journal), verdict, verifier)
            advance(1)

    async def _add_run(self, run: Run, verdict: Verdict, verifier: Model | None) -> None:
        wishes, group, goal = self.wishes, self._groups[run.journal.id], verdict.goal or run.task
        succeeded = run.ended and run.ended.status == "done" and verdict.success is not False
        whole = Stretch(0, len(run.deeds), goal, run.ended.answer if run.ended else None)
        is_rewritten = wishes.teacher or wishes.summarizer or flags_of(run.settings) != flags_of(wishes.settings)
        if not run.journal.frame_count:
            self.synthesizer.dropped["empty runs"] += 1
        elif wishes.grounding:
            # What a tap hit is known whether or not the run went well.
            await self._add_grounding(retell(run, whole), group, False)
        elif succeeded and any(run.steps) and not is_rewritten:
            for sample in recorded_samples(run):
                self.collection.add(sample, group, "own turn", self._is_held_out(group))
        elif succeeded and goal:
            await self._add_episode(retell(run, whole), group, "success")
        elif wishes.hindsight:
            # A run may pass its check and still fail, by not knowing when to stop.
            reached = goal if verdict.success else verdict.reached
            for stretch in await shift_goals(run, reached, verifier, self.synthesizer.dropped):
                await self._add_episode(retell(run, stretch), group, "hindsight")

    async def _add_grounding(self, episode: Episode, group: str, task_is_a_target: bool) -> None:
        for alone, app in grounding_episodes(episode, task_is_a_target, self.wishes.elements):
            await self._add_episode(alone, group, "grounding", app=app)

    async def _add_episode(self, episode: Episode, group: str, source: str, low: bool = False, app: str = "") -> None:
        def may_use(entry: Memory) -> bool:
            """What a run left in memory would give its own answers away, or those of the held-out runs."""
            origin = self._groups.get(entry.run)
            return origin is None or not (origin == group or self._is_held_out(origin))

        async for sample in self.synthesizer.samples(episode, may_use, low, app):
            self.collection.add(sample, group, source, self._is_held_out(group))

    def _is_held_out(self, group: str) -> bool:
        return is_held_out(group, self.wishes.test_share)
