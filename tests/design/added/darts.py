"""A new recorded benchmark, with rules of its own."""

from longtap.evaluation.episode import Episode, Move, RecordedStep
from longtap.evaluation.offline.rules import Rules

EXACT = Rules(lambda step, guess: {"bullseye": guess.point == step.move.point}, "the very pixel")


def episode_of(record, place):
    step = RecordedStep(Move("tap", tuple(record["at"])), place.image(record["image"]))
    return Episode(record["image"], record["words"], (step,))
