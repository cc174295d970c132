"""Supervised fine-tuning. A look-back and the turn after it are samples of their own, as they are calls in a run."""

from collections.abc import Mapping
from functools import partial

from torch import Tensor

from longtap.training.learner import Figures, Learner
from longtap.training.rows import Example


class Sft:
    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def step(self, examples: Mapping[int, Example], progress: float) -> Figures:
        return self._learner.update([partial(self.loss, example) for example in examples.values()])

    def loss(self, example: Example) -> Tensor:
        """Over the reply's tokens alone."""
        learner, policy = self._learner, self._learner.policy
        scores = learner.in_step(policy.prompt(example.request()), [policy.tokens_of(example.reply)])
        return -scores.mean() / learner.recipe.batch
