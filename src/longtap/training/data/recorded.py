"""A model's own turns in a successful run, with the very requests that it was sent."""

from collections.abc import Iterator

from longtap.agent.briefing.recall import RECALLS
from longtap.core.model import Image, Reply, Request
from longtap.journal.events import Turned
from longtap.training.data.retelling import frame_of
from longtap.training.data.runs import Run, TakenTurn
from longtap.training.data.samples import Sample
from longtap.training.reward import RECALLS_A_FRAME, Label


def recorded_samples(run: Run) -> Iterator[Sample]:
    """A turn that failed, changed nothing or ended too soon is left out, with the look-backs that led to it."""
    for step in run.steps:
        turns: list[tuple[Request, Label]] = []
        distance = 0
        for taken in step:
            turned = taken.turned
            label = Label(taken.call.reply, frame_of(run.journal, turned.frame), variables=taken.variables)
            acts = label.acts(Reply(label.reply))
            if not acts or _was_wasted(run, turned, acts[0].kind):
                turns, distance = [], 0
                continue
            turns.append((_request_of(run, taken), label))
            if acts[0].kind not in RECALLS:
                yield Sample(tuple(turns), distance)
                turns, distance = [], 0
            else:
                has_frame = acts[0].kind in RECALLS_A_FRAME and acts[0].text.isdecimal()
                distance = max(distance, 1, turned.frame - int(acts[0].text) if has_frame else 0)


def _was_wasted(run: Run, turned: Turned, kind: str) -> bool:
    if any(line.error for line in turned.lines) or (turned.feedback and kind in ("done", "yes", "no")):
        return True
    return kind in ("tap", "scroll", "long press", "back") and turned.frame + 1 in run.unchanged


def _request_of(run: Run, taken: TakenTurn) -> Request:
    parts = (part if isinstance(part, str) else Image(run.journal.file(part.name)) for part in taken.call.parts)
    return Request(run.journal.file(taken.call.system).decode(), tuple(parts))
