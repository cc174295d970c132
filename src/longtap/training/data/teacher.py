"""PAL-UI's teacher. It is never shown the recorded action, and its sample is kept only if it arrives at that action."""

import re

from msgspec import structs

from longtap.agent import prompts
from longtap.agent.reply import UnreadableReplyError, answer_text, read_turn
from longtap.core.model import Model, Reply, Request
from longtap.evaluation.replay import Scene
from longtap.training.data.samples import Sample, Thoughts, action_label, write_reply
from longtap.training.reward import Label, reward

STAGES = ("review", "propose", "confidence")
NOTE_TOKENS = 400
_LOOK_BACK = re.compile(r"look back at (?:frame )?(\d{1,9})\W*\Z", re.IGNORECASE)
_THINK = re.compile(r"^think:(.*)", re.IGNORECASE | re.MULTILINE)


async def teach(teacher: Model, asked: Scene, scene: Scene, thoughts: Thoughts) -> Sample | None:
    """`asked` is the step in the full prompt, which an untrained teacher needs. `scene` is as the pupil will see it."""
    try:
        notes = await _deliberate(teacher, asked.request())
        turns: list[tuple[Request, Label]] = []
        if wish := _LOOK_BACK.search(notes[-1]):
            line = f"look back at {int(wish[1])}"
            reasoned = structs.replace(thoughts, think=await _merge(teacher, notes, line))
            turns.append((scene.request(), Label(write_reply(line, reasoned), scene.screen)))
            for each in (asked, scene):
                each.take(read_turn(Reply(line)))
                each.describe(thoughts.saw, thoughts.result)
            if not scene.looked_back or scene.looked_back[0] == scene.frame:
                return None
        decision = await teacher.complete(_with(asked.request(), *(f"Your note: {note}" for note in notes)))
        if not reward(decision, action_label(scene, Thoughts())).is_right:
            return None
        # What the look-back showed belongs to the second turn alone.
        think = await _merge(teacher, [*notes, *_THINK.findall(decision.text)], scene.answer)
    except UnreadableReplyError:
        return None
    turns.append((scene.request(), action_label(scene, structs.replace(Thoughts() if wish else thoughts, think=think))))
    return Sample(tuple(turns), scene.frame - scene.looked_back[0] if wish else 0)


async def _deliberate(teacher: Model, request: Request) -> list[str]:
    notes: list[str] = []
    for stage in STAGES:
        question = _with(request, prompts.render("teaching/stage", stage=stage, notes=notes))
        notes.append(answer_text(await teacher.complete(structs.replace(question, max_tokens=NOTE_TOKENS))))
    return notes


async def _merge(teacher: Model, notes: list[str], lines: str) -> str:
    text = "\n".join([*(f"Note: {note}" for note in notes), f"What it did: {lines}"])
    return answer_text(await teacher.complete(Request(prompts.render("teaching/merge"), (text,), NOTE_TOKENS)))


def _with(request: Request, *texts: str) -> Request:
    return structs.replace(request, parts=(*request.parts, *texts))
