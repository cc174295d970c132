"""SE-GA's layered reward for one action: the format gates everything, and the action's type gates its arguments."""

from statistics import fmean

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from longtap.agent.reply import UnreadableReplyError, read_turn
from longtap.core.model import Reply
from longtap.core.screen import Screen
from longtap.core.values import Value
from longtap.evaluation.episode import Area, holds
from longtap.training.acts import Act, acts_of

FORMAT_WEIGHT, TYPE_WEIGHT, ARGUMENT_WEIGHT = 0.1, 0.3, 0.6
IOU_THRESHOLD = 0.5
RECALLS_A_FRAME = ("look back", "read frame")
_IGNORES_CASE = ("open", "choose", "press", "switch to tab")


class Label(Struct, frozen=True):
    """A right reply, and what is needed to tell whether another does the same."""

    reply: str
    screen: Screen
    boxes: tuple[Area, ...] = ()
    """Where a data set says that the target is."""
    frames: tuple[int, ...] = ()
    """The frames that would serve as well as the one that the reply recalls."""
    variables: dict[str, Value] = {}

    def acts(self, reply: Reply) -> list[Act]:
        try:
            return acts_of(read_turn(reply), self.screen, self.variables)
        except UnreadableReplyError:
            return []


class Reward(Struct, frozen=True):
    format: float = 0
    type: float = 0
    argument: float = 0

    @property
    def total(self) -> float:
        return self.format * (FORMAT_WEIGHT + self.type * (TYPE_WEIGHT + ARGUMENT_WEIGHT * self.argument))

    @property
    def is_right(self) -> bool:
        return self.format == self.type == self.argument == 1


def reward(reply: Reply, label: Label, iou_threshold: float = IOU_THRESHOLD) -> Reward:
    """The first action is scored. A run would carry out the rest too, so more than the label has breaks the format."""
    given, wanted = label.acts(reply), label.acts(Reply(label.reply))
    if not given or len(given) > len(wanted):
        return Reward()
    if given[0].kind != wanted[0].kind:
        return Reward(1)
    return Reward(1, 1, _argument(given[0], wanted[0], label, iou_threshold))


def _argument(given: Act, wanted: Act, label: Label, iou_threshold: float) -> float:
    if wanted.kind == "scroll" and given.area and wanted.area:
        return (given.text == wanted.text) * min(1.0, iou(given.area, wanted.area) / iou_threshold)
    if wanted.kind in RECALLS_A_FRAME:
        return float(given.text in (wanted.text, *map(str, label.frames)))
    parts = []
    if wanted.area:
        parts.append(float(any(given.point and holds(box, given.point) for box in label.boxes or [wanted.area])))
    elif wanted.name:
        parts.append(float(given.name == wanted.name))
    if wanted.text or given.text:
        fold = str.casefold if wanted.kind in _IGNORES_CASE else None
        parts.append(Levenshtein.normalized_similarity(given.text, wanted.text, processor=fold))
    return fmean(parts or [1])


def iou(one: Area, other: Area) -> float:
    def size(left: float, top: float, right: float, bottom: float) -> float:
        return max(0, right - left) * max(0, bottom - top)

    shared = size(*map(max, one[:2], other[:2], strict=True), *map(min, one[2:], other[2:], strict=True))
    return shared / (size(*one) + size(*other) - shared) if shared else 0
