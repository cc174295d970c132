"""One step as training data, and how a reply is written."""

from msgspec import Struct

from longtap.core.model import Request
from longtap.evaluation.episode import rescale
from longtap.evaluation.replay import Scene
from longtap.training.reward import Label


class Sample(Struct, frozen=True):
    turns: tuple[tuple[Request, Label], ...]
    """Any look-backs, and then the action."""
    distance: int = 0
    """How many frames back the look-back reaches, or should have."""


class Thoughts(Struct, frozen=True):
    saw: str = ""
    result: str = ""
    think: str = ""


def write_reply(lines: str, thoughts: Thoughts) -> str:
    fields = ((name, " ".join(getattr(thoughts, name).split())) for name in thoughts.__struct_fields__)
    return "".join(f"{name}: {text}\n" for name, text in fields if text) + f"do:\n{lines}"


def action_label(scene: Scene, thoughts: Thoughts) -> Label:
    size = scene.screen.size
    boxes = ((*rescale(box[:2], scene.grid, size), *rescale(box[2:], scene.grid, size)) for box in scene.step.targets)
    return Label(write_reply(scene.answer, thoughts), scene.screen, tuple(boxes))
