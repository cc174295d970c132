"""Step success on held-out samples, for any model."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby

from msgspec import Struct, structs

from longtap.core.model import Model
from longtap.evaluation.intervals import Rate
from longtap.training.reward import reward
from longtap.training.rows import Example


class StepOutcome(Struct, frozen=True):
    episode: str
    needs_look_back: bool
    is_right: bool
    replies: tuple[str, ...]


class Success(Struct, frozen=True):
    right: int
    steps: int
    rate: float
    interval: tuple[float, float]


async def play_steps(
    model: Model, examples: Sequence[Example], max_tokens: int, advance: Callable[[int], None] = lambda _: None
) -> list[StepOutcome]:
    outcomes = []
    for _, turns in groupby(enumerate(examples), lambda pair: pair[1].row.step or pair[0]):
        step = [example for _, example in turns]
        outcomes.append(await _play(model, step, max_tokens))
        advance(len(step))
    return outcomes


async def _play(model: Model, turns: list[Example], max_tokens: int) -> StepOutcome:
    """The action must be right. It may come without the look-back, but not after a wrong one."""
    replies, final = [], turns[-1].label()
    for turn in turns:
        replies.append(await model.complete(structs.replace(turn.request(), max_tokens=max_tokens)))
        if reward(replies[-1], final).is_right or not reward(replies[-1], turn.label()).is_right:
            break
    row, is_right = turns[0].row, reward(replies[-1], final).is_right
    return StepOutcome(row.episode, row.distance > 0, is_right, tuple(reply.text for reply in replies))


def successes(outcomes: Sequence[StepOutcome]) -> dict[str, Success]:
    parts = {
        "all": outcomes,
        "plain": [each for each in outcomes if not each.needs_look_back],
        "look_back": [each for each in outcomes if each.needs_look_back],
    }
    return {name: _success(part) for name, part in parts.items() if part}


def _success(outcomes: Sequence[StepOutcome]) -> Success:
    episodes, rate = defaultdict(list), Rate()
    for outcome in outcomes:
        episodes[outcome.episode].append(outcome.is_right)
    for rights in episodes.values():
        rate.add(sum(rights), len(rights))
    return Success(int(rate.hits), rate.count, rate.value, rate.interval)
