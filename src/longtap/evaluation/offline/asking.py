"""Has a model predict each step of an episode."""

import asyncio
from collections import Counter
from contextlib import closing, suppress

from msgspec import Struct, field, structs

from longtap.agent.briefing.recall import MOST_PER_STEP
from longtap.agent.briefing.summarizer import summarize_frame
from longtap.agent.reply import UnreadableReplyError, read_turn
from longtap.agent.settings import Settings
from longtap.core.errors import ContextTooLongError
from longtap.core.model import Model, Reply, Request, Usage
from longtap.core.screen import Screen
from longtap.evaluation.datasets import Dataset
from longtap.evaluation.episode import Episode, Move, size_of
from longtap.evaluation.moves import write_move
from longtap.evaluation.replay import Scene, instruction_for, pointing_task, replay
from longtap.models.gui_forms import GuiForm, pointing_question, question


class Guess(Struct):
    move: Move | None = None
    replies: list[str] = field(default_factory=list)
    usage: Usage = Usage()
    context: int = 0
    """The input tokens of the last request, which holds what was recalled."""
    distances: list[int] = field(default_factory=list)
    """How many frames back each look-back reached."""
    too_long: bool = False

    async def ask(self, model: Model, request: Request) -> Reply:
        try:
            reply = await model.complete(request)
        except ContextTooLongError:
            self.too_long = True
            return Reply("")
        self.replies.append(reply.text)
        self.usage, self.context = self.usage + reply.usage, reply.usage.input_tokens
        return reply


class Cost(Struct, frozen=True):
    model_calls: int
    usage: Usage
    context_tokens: float
    """The mean, over the steps that were answered."""
    look_back_rate: float
    """The share of steps with a look-back."""
    look_back_distance: float | None
    look_back_distances: dict[int, int]
    too_long: int
    """Steps whose request did not fit the model. They are among the unreadable."""


class Meter:
    def __init__(self) -> None:
        self._usage = Usage()
        self._sums: Counter[str] = Counter()
        self._distances: Counter[int] = Counter()

    def add(self, guess: Guess) -> None:
        self._usage += guess.usage
        self._distances.update(guess.distances)
        self._sums.update(
            steps=1,
            answered=bool(guess.replies),
            calls=len(guess.replies),
            context=guess.context,
            looked=bool(guess.distances),
            too_long=guess.too_long,
        )

    def cost(self) -> Cost:
        sums, distances = self._sums, self._distances
        return Cost(
            sums["calls"],
            self._usage,
            sums["context"] / max(1, sums["answered"]),
            sums["looked"] / sums["steps"],
            sum(distances.elements()) / distances.total() if distances else None,
            dict(sorted(distances.items())),
            int(sums["too_long"]),
        )


class Examiner(Struct, frozen=True):
    """Asks as a live run does, for a reply in the product's language."""

    model: Model
    summarizer: Model | None
    settings: Settings
    dataset: Dataset
    elements: bool

    async def examine(self, episode: Episode) -> list[Guess]:
        if self.dataset.grounding:
            episode = structs.replace(episode, task=pointing_task(episode.task))
        guesses: list[Guess] = []
        before: Screen | None = None
        action = ""
        with closing(
            replay(episode, self.settings, low_level=self.dataset.low_level, elements=self.elements)
        ) as scenes:
            for scene in scenes:
                if self.summarizer:
                    summary = await summarize_frame(
                        self._summarize, episode.task, scene.frame, action, before, scene.screen
                    )
                    scene.describe(summary.saw, summary.result)
                guesses.append(await self._guess(scene))
                before, action = scene.screen, scene.answer
        return guesses

    async def _summarize(self, purpose: str, request: Request) -> Reply:
        assert self.summarizer is not None
        return await self.summarizer.complete(request)

    async def _guess(self, scene: Scene) -> Guess:
        """A reply that cannot be read is not sent back, as it would be live: the public benchmarks allow one try."""
        guess = Guess()
        with suppress(UnreadableReplyError):
            while guess.move is None and len(guess.replies) <= MOST_PER_STEP:
                turn = read_turn(await guess.ask(self.model, scene.request()))
                guess.move = scene.take(turn)
                if guess.move and not self.summarizer:
                    scene.describe(turn.saw, turn.result)
        guess.distances = [scene.frame - frame for frame in scene.looked_back]
        return guess


class FormExaminer(Struct, frozen=True):
    """Asks a GUI model in the form that it was trained on."""

    model: Model
    form: GuiForm
    with_actions: bool
    dataset: Dataset

    async def examine(self, episode: Episode) -> list[Guess]:
        guesses: list[Guess] = []
        past: list[str] = []
        for step in episode.steps:
            image, words = step.image(), instruction_for(episode, step, self.dataset.low_level)
            size = size_of(image)
            if self.dataset.grounding:
                asked = await asyncio.to_thread(pointing_question, self.form, image, words)
            else:
                task = f"{episode.task}\nNow: {words}".strip() if self.dataset.low_level else words
                asked = await asyncio.to_thread(question, self.form, image, task, past if self.with_actions else ())
            guesses.append(guess := Guess())
            if action := asked.read((await guess.ask(self.model, asked.request)).text, step.grid or size):
                guess.move = Move(*action)
            past.append(write_move(step.move.rescaled(step.grid or size, asked.frame)))
        return guesses
