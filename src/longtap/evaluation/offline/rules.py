"""The rule sets that score one step. Public scorers disagree, so each has a name and follows its own source."""

import math
from collections.abc import Callable
from functools import partial

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from longtap.core.screen import Element
from longtap.evaluation.datasets import named
from longtap.evaluation.episode import OPPOSITE, POINTING, Area, Move, RecordedStep, Spot, centre, holds, rescale

type Marks = dict[str, float]
"""From 0 to 1 for each metric. A step that a metric does not count has no mark for it."""

UNREADABLE = Move("other")
NEAR = 0.14
_STOPS = frozenset({"wait", "done", "give up"})
_OPERATIONS = {"tap": "CLICK", "type": "TYPE", "choose": "SELECT"}


class Rules(Struct, frozen=True):
    mark: Callable[[RecordedStep, Move], Marks]
    summary: str
    by_episode: frozenset[str] = frozenset()
    """The metrics that are averaged within each episode first."""
    needs_elements: bool = False


def _os_atlas(step: RecordedStep, guess: Move) -> Marks:
    true = step.move
    is_type = guess.kind == true.kind
    if true.kind in POINTING:
        hit = is_type and _distance(step, guess) <= NEAR
        return {"type": is_type, "sr": hit} | ({"gr": hit} if is_type and true.kind == "tap" else {})
    first, guessed_first = (f"[{move.text}]".lower().split()[0] for move in (true, guess))
    return {"type": is_type, "sr": is_type and first == guessed_first and guess.direction == true.direction}


def _os_atlas_odyssey(step: RecordedStep, guess: Move) -> Marks:
    marks = _os_atlas(step, guess)
    if step.move.kind == guess.kind == "type":
        marks["sr"] = word_f1(*(f"type [{move.text.lower()}]" for move in (guess, step.move))) > 0.5
    if step.move.kind == guess.kind == "long press":
        # Its GR divides the taps that hit by the taps and the long presses.
        marks["gr"] = False
    return marks


def _gui_r1(step: RecordedStep, guess: Move) -> Marks:
    true = step.move
    marks: Marks = {"type": guess.kind == true.kind}
    if true.kind in POINTING:
        marks["gr"] = marks["sr"] = _distance(step, guess) < NEAR
    elif true.kind in ("open", "type", "scroll", "choose"):
        a, b = ((move.direction or move.text).lower().replace("[", "").replace("]", "") for move in (true, guess))
        one_holds_other = len(set(a.split())) == len(set(b.split())) == 1 and _overlap(a.split()[0], b.split()[0])
        marks["sr"] = guess is not UNREADABLE and (one_holds_other or word_f1(a, b) >= 0.5)
    return marks


def _agentcpm(step: RecordedStep, guess: Move) -> Marks:
    true = step.move
    if true.kind == "open":
        return {}
    keys = {"back", "home", "enter", "recents"}
    is_type = guess.kind == true.kind or any({guess.kind, true.kind} <= family for family in (_STOPS, keys))
    if not is_type or true.kind in _STOPS:
        is_right = is_type
    elif true.kind in POINTING:
        aim = _fraction(step, true.point)
        boxes = sorted(_enlarged(step, 1.2), key=lambda box: math.dist(centre(box), aim))[:5]
        is_right = _distance(step, guess) <= 0.04 or any(holds(box, _fraction(step, guess.point)) for box in boxes)
    else:
        texts = (move.text.lower().strip() for move in (true, guess))
        is_right = (guess.kind, guess.direction) == (true.kind, true.direction) and _overlap(*texts)
    return {"type": is_type, "sr": is_right}


def _uground(step: RecordedStep, guess: Move) -> Marks:
    true = step.move
    marks: Marks = {"type": guess.kind == true.kind}
    if true.kind in POINTING and guess.kind == true.kind:
        target = _smallest_at(step, true.point)
        marks["gr"] = marks["sr"] = bool(target and guess.point and holds(target.box, guess.point))
    elif guess.kind == "tap" and true.kind in ("open", "back"):
        tapped, word = _smallest_at(step, guess.point), true.text.lower() or "back"
        names = (tapped.label, *tapped.aliases) if tapped else ()
        marks["gr"] = marks["sr"] = any(word in name.lower() for name in names)
    else:
        marks["sr"] = (guess.kind, guess.text, guess.direction) == (true.kind, true.text, true.direction)
    return marks


def _aitw(step: RecordedStep, guess: Move) -> Marks:
    true = step.move
    is_type = is_right = guess.kind == true.kind
    if is_type and true.kind in POINTING:
        points = _fraction(step, true.point), _fraction(step, guess.point)
        share_a_box = any(holds(box, points[0]) and holds(box, points[1]) for box in _enlarged(step, 2.4))
        is_right = share_a_box or _distance(step, guess) <= NEAR
    elif is_type and true.direction:
        is_right = guess.direction in (true.direction, OPPOSITE[true.direction])
    return {"type": is_type, "sr": is_right, "partial_match": is_right}


def _gui_odyssey(step: RecordedStep, guess: Move) -> Marks:
    true = step.move
    is_type = guess.kind == true.kind
    if true.kind in POINTING:
        hit = is_type and (_on_target(step, guess) or _distance(step, guess) <= NEAR)
        return {"type": is_type, "gr": hit, "sr": hit}
    a, b = true.text.strip(), guess.text.strip()
    is_alike = _overlap(a, b) or Levenshtein.normalized_similarity(a, b) >= 0.5
    return {"type": is_type, "sr": is_type and is_alike and guess.direction == true.direction}


def _mind2web(step: RecordedStep, guess: Move, fold: Callable[[str], str] = str) -> Marks:
    true, predicted = (f"{_OPERATIONS.get(move.kind, '')} {fold(move.text)}" for move in (step.move, guess))
    f1, hit = word_f1(true, predicted), _on_target(step, guess)
    return {"op_f1": f1, "ele_acc": hit, "sr": hit and f1 == 1}


def _seeclick(step: RecordedStep, guess: Move) -> Marks:
    return _mind2web(step, guess, str.lower) if step.targets else {}


def _screenspot(step: RecordedStep, guess: Move) -> Marks:
    return {"accuracy": _on_target(step, guess)}


def word_f1(one: str, other: str) -> float:
    a, b = set(one.split()), set(other.split())
    return 2 * len(a & b) / (len(a) + len(b)) if a & b else 0


def _overlap(a: str, b: str) -> bool:
    return a in b or b in a


def _on_target(step: RecordedStep, guess: Move) -> bool:
    return guess.point is not None and any(map(partial(holds, point=guess.point), step.targets))


def _fraction(step: RecordedStep, point: Spot | None) -> Spot:
    """Each axis is divided by its own length, so a circle here is an ellipse on the screen."""
    assert step.grid is not None
    return rescale(point, step.grid, (1, 1)) if point else (math.inf, math.inf)


def _distance(step: RecordedStep, guess: Move) -> float:
    # Rounded, so that a point on the very edge does not fall either way by the error of a division.
    return round(math.dist(_fraction(step, step.move.point), _fraction(step, guess.point)), 9)


def _enlarged(step: RecordedStep, factor: float) -> list[Area]:
    """As in AitW's scorer, a box that would leave the screen at the top or left is pushed back in, not cut."""
    areas = []
    for element in step.elements:
        (left, top), (right, bottom) = _fraction(step, element.box[:2]), _fraction(step, element.box[2:])
        width, height = right - left, bottom - top
        left, top = max(0, left - (factor - 1) * width / 2), max(0, top - (factor - 1) * height / 2)
        areas.append((left, top, left + min(1, factor * width), top + min(1, factor * height)))
    return areas


def _smallest_at(step: RecordedStep, point: Spot | None) -> Element | None:
    under = (element for element in step.elements if point and holds(element.box, point))
    return min(under, key=lambda element: element.box.area, default=None)


_WEB_METRICS = frozenset({"op_f1", "ele_acc", "sr"})

RULES = {
    "os-atlas": Rules(_os_atlas, "taps within 14%; text by its first word; GR over taps predicted as taps"),
    "os-atlas-odyssey": Rules(_os_atlas_odyssey, "taps within 14%; text by word F1 over 0.5"),
    "gui-r1": Rules(_gui_r1, "taps within 14%; text by word F1; SR ignores the type, and steps with no argument"),
    "agentcpm": Rules(_agentcpm, "taps within 4% or in one of the five nearest boxes; opening an app is not counted"),
    "uground": Rules(_uground, "taps in the smallest element at the true point; text exact", needs_elements=True),
    "aitw": Rules(
        _aitw, "taps within 14% or in one enlarged box; scrolls by axis; text ignored", frozenset({"partial_match"})
    ),
    "gui-odyssey": Rules(_gui_odyssey, "taps in the box or within 14%; text by edit distance; SR is its AMS"),
    "mind2web": Rules(_mind2web, "a point in a positive candidate; case counts; averaged by task", _WEB_METRICS),
    "seeclick": Rules(_seeclick, "as mind2web, but case is ignored and steps with no box are skipped", _WEB_METRICS),
    "screenspot": Rules(_screenspot, "a point in the box, edges included; all records pooled"),
}


def rules_named(name: str) -> Rules:
    rules: Rules = named(name) if ":" in name else RULES[name]
    return rules
