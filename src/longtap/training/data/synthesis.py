"""Turns an episode into samples, with the prompts that the context builder gives for it."""

from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import closing

from msgspec import Struct, field, structs

from longtap.agent.briefing.summarizer import summarize_frame
from longtap.agent.experience.advice import Adviser
from longtap.agent.reply import read_turn
from longtap.agent.settings import Settings
from longtap.core.model import Model, Reply, Request
from longtap.core.screen import Screen
from longtap.evaluation.episode import Episode
from longtap.evaluation.replay import WHOLE_TASK, Scene, replay
from longtap.memory.entries import Memory
from longtap.training.data.lookback import Evidence, Need
from longtap.training.data.samples import Sample, Thoughts, action_label, write_reply
from longtap.training.data.teacher import teach
from longtap.training.reward import Label


class Synthesizer(Struct, frozen=True):
    settings: Settings
    elements: bool = False
    """Whether a data set's screens are listed, as a run's always are."""
    looks_back: bool = True
    summarizer: Model | None = None
    teacher: Model | None = None
    dropped: Counter[str] = field(default_factory=Counter)

    async def samples(
        self, episode: Episode, may_use: Callable[[Memory], bool], low_level: bool = False, app: str = ""
    ) -> AsyncIterator[Sample]:
        adviser, evidence = Adviser(self.settings, episode.task, may_use), Evidence()
        in_full = structs.replace(self.settings, compact=False)
        before: Screen | None = None
        action = ""
        with (
            closing(replay(episode, self.settings, low_level=low_level, elements=self.elements)) as scenes,
            closing(replay(episode, in_full, low_level=low_level, elements=self.elements)) as teachers_scenes,
        ):
            for scene in scenes:
                screen = structs.replace(scene.screen, app=app or scene.screen.app)
                step = WHOLE_TASK.source if scene.step.sightings else scene.step.instruction
                scene.advise(await adviser.advise(screen, step))
                evidence.add(scene)
                thoughts = await self._summaries(episode.task, scene, before, action)
                if self.teacher:
                    asked = next(teachers_scenes)
                    sample = await self._taught(self.teacher, asked, scene, thoughts)
                    asked.describe(thoughts.saw, thoughts.result)
                else:
                    sample = self._derived(scene, evidence.need(scene), thoughts)
                if sample:
                    yield sample
                # As in a run, a turn's summaries enter the history after that turn.
                scene.describe(thoughts.saw, thoughts.result)
                before, action = scene.screen, scene.answer

    async def _summaries(self, task: str, scene: Scene, before: Screen | None, action: str) -> Thoughts:
        if (model := self.summarizer) is None:
            return Thoughts()

        async def ask(purpose: str, request: Request) -> Reply:
            return await model.complete(request)

        summary = await summarize_frame(ask, task, scene.frame, action, before, scene.screen)
        return Thoughts(summary.saw, summary.result)

    async def _taught(self, teacher: Model, asked: Scene, scene: Scene, thoughts: Thoughts) -> Sample | None:
        if (sample := await teach(teacher, asked, scene, thoughts)) is None:
            self.dropped["steps that the teacher got wrong"] += 1
            scene.start_over()
            asked.start_over()
        return sample

    def _derived(self, scene: Scene, need: Need, thoughts: Thoughts) -> Sample | None:
        if need.is_unfounded:
            self.dropped["steps with a value from nowhere"] += 1
            return None
        view, distance = self.settings.view, scene.frame - min(need.frames, default=scene.frame)
        if not (need.frames and self.looks_back and (view.look_back or view.documents)):
            return Sample(((scene.request(), action_label(scene, thoughts)),), distance)
        has_pictures = all(map(scene.journal.image_name, need.frames))
        verb = "look back at" if view.look_back and (has_pictures or not view.documents) else "read frame"
        lines = "\n".join(f"{verb} {frame}" for frame in need.frames)
        first = scene.request(), Label(write_reply(lines, thoughts), scene.screen, frames=need.others)
        scene.take(read_turn(Reply(lines)))
        scene.describe(thoughts.saw, thoughts.result)
        return Sample((first, (scene.request(), action_label(scene, Thoughts()))), distance)
