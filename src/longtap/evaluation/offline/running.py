"""Runs an offline benchmark with a model."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import AsyncExitStack, aclosing
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from longtap.agent.settings import HistoryMode, Settings
from longtap.api.opening import using_model
from longtap.core.errors import InputError
from longtap.core.model import Model
from longtap.evaluation.datasets import DATASETS, Dataset
from longtap.evaluation.episode import Episode, RecordedStep
from longtap.evaluation.folder import evaluation_folder, write_result
from longtap.evaluation.offline.asking import Examiner, FormExaminer, Guess, Meter
from longtap.evaluation.offline.cache import CachedModel, cached
from longtap.evaluation.offline.rules import Marks
from longtap.evaluation.offline.scoring import Scoreboard
from longtap.evaluation.offline.selection import Selection, report_of
from longtap.journal.home import home_folder
from longtap.models.gui_forms import form_of

PREDICTIONS_FILE = "predictions.jsonl"
OWN_FORM = "steps"
_PLAIN = ("none", "actions")


class Candidate(Struct, frozen=True):
    """The model under test, and what it is shown."""

    model: str
    base_url: str | None = None
    history: HistoryMode = "full"
    elements: bool = False
    summarizer: str | None = None
    summarizer_url: str | None = None
    form: str = OWN_FORM
    """The product's own language, or the name of a GUI model's form."""

    def __post_init__(self) -> None:
        view = Settings(history=self.history).view
        if self.summarizer and not view.summaries:
            raise InputError(f"The history mode {self.history} shows no summaries, so it has no use for --summarizer.")
        if self.form != OWN_FORM and form_of(self.model, self.form) and (self.elements or self.history not in _PLAIN):
            raise InputError(f"The form {self.form} goes with --history none or actions, and without --elements.")


async def score_model(
    selection: Selection,
    candidate: Candidate,
    rules: str | None = None,
    workers: int = 8,
    output: Path | None = None,
    on_progress: Callable[[int], None] | None = None,
) -> dict[str, Any]:
    """Each reply is stored as it comes, so the same call goes on where it was stopped."""
    board, meter = Scoreboard(rules := selection.rules(rules)), Meter()
    async with AsyncExitStack() as stack:

        async def opened(name: str, server: str | None, file: Path) -> CachedModel:
            model = await stack.enter_async_context(using_model(name, server))
            assert model is not None
            return stack.enter_context(cached(model, server, file))

        folder = stack.enter_context(evaluation_folder([selection, candidate], output))
        model = await opened(candidate.model, candidate.base_url, folder / "replies.db")
        summarizer = None
        if candidate.summarizer:
            summaries = home_folder("evals") / "summaries.db"
            summarizer = await opened(candidate.summarizer, candidate.summarizer_url, summaries)
        examiner = _examiner(DATASETS[selection.benchmark], candidate, model, summarizer)
        log = stack.enter_context((folder / PREDICTIONS_FILE).open("wb"))
        examined = await stack.enter_async_context(aclosing(_examine_all(examiner, selection.episodes(), workers)))
        async for episode, guesses in examined:
            marks = board.add(episode, [guess.move for guess in guesses])
            for step, guess, mark in zip(episode.steps, guesses, marks, strict=True):
                meter.add(guess)
                log.write(_logged(episode, step, guess, mark))
            if on_progress:
                on_progress(len(guesses))
        report = report_of(selection, rules, board) | msgspec.to_builtins(candidate) | msgspec.to_builtins(meter.cost())
        report |= {"summarizer_calls": summarizer.fresh_calls if summarizer else 0, "folder": str(folder)}
        write_result(folder, report)
        return report  # type: ignore[no-any-return]


def _examiner(
    dataset: Dataset, candidate: Candidate, model: Model, summarizer: Model | None
) -> Examiner | FormExaminer:
    if candidate.form == OWN_FORM:
        return Examiner(model, summarizer, Settings(history=candidate.history), dataset, candidate.elements)
    form = form_of(candidate.model, candidate.form)
    return FormExaminer(model, form, candidate.history == "actions", dataset)


async def _examine_all(
    examiner: Examiner | FormExaminer, episodes: Iterable[Episode], workers: int
) -> AsyncGenerator[tuple[Episode, list[Guess]]]:
    """In order. A few more episodes are held than are worked on, so that a long one does not idle the rest."""
    turnstile = asyncio.Semaphore(workers)

    async def examine(episode: Episode) -> tuple[Episode, list[Guess]]:
        async with turnstile:
            return episode, await examiner.examine(episode)

    waiting: deque[asyncio.Task[tuple[Episode, list[Guess]]]] = deque()
    try:
        for episode in episodes:
            waiting.append(asyncio.create_task(examine(episode)))
            if len(waiting) >= 3 * workers:
                yield await waiting.popleft()
        while waiting:
            yield await waiting.popleft()
    finally:
        for task in waiting:
            task.cancel()
        await asyncio.gather(*waiting, return_exceptions=True)


def _logged(episode: Episode, step: RecordedStep, guess: Guess, marks: Marks) -> bytes:
    """A line that `--predictions` can read again."""
    move = msgspec.to_builtins(guess.move) or {}
    where = {"episode": episode.id, "step": step.number, "action": move.pop("kind", None)}
    return msgspec.json.encode(where | move | {"truth": step.move, "marks": marks, "replies": guess.replies}) + b"\n"
