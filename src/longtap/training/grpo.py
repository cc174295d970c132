"""A step of GRPO: a group of replies to each prompt, their rewards, and updates toward the better ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import torch
from torch import Tensor

from longtap.training.learner import Figures, Learner
from longtap.training.objective import advantages_of, divergence, token_losses, upper_clip
from longtap.training.policy import Prompt, Tokens
from longtap.training.reward import Reward, reward
from longtap.training.rows import Example


@dataclass
class Group:
    prompt: Prompt
    replies: list[Tokens]
    rewards: list[Reward]
    reference: Tensor
    old: Tensor | None = None
    """The first update finds these, since the policy is then still the one that replied."""

    @property
    def advantages(self) -> Tensor:
        """One for each token."""
        each = advantages_of(torch.tensor([reward.total for reward in self.rewards], dtype=torch.float64)).float()
        return each.repeat_interleave(torch.tensor(list(map(len, self.replies)))).to(self.reference.device)


class Grpo:
    """Make it before a checkpoint is restored: the reference is the policy as training began."""

    def __init__(self, learner: Learner) -> None:
        self._learner, self._recipe, self._policy = learner, learner.recipe, learner.policy
        self._reference = {name: each.detach().clone() for name, each in learner.weights.items()}

    def step(self, examples: Mapping[int, Example], progress: float) -> Figures:
        """The keys of `examples` seed their replies."""
        recipe, total = self._recipe, self._learner.total
        groups = [self._roll_out(example, seed) for seed, example in examples.items()]
        tokens = total(sum(len(group.reference) for group in groups))
        high = upper_clip(progress, recipe.clip_start, recipe.clip_end)
        for _ in range(recipe.passes):
            figures = self._learner.update([partial(self.loss, group, high, tokens) for group in groups])
        drift = sum(float(divergence(group.old, group.reference).sum()) for group in groups if group.old is not None)
        return figures | {
            "reward": total(sum(fmean(each.total for each in group.rewards) for group in groups)) / recipe.batch,
            "right": total(sum(fmean(each.is_right for each in group.rewards) for group in groups)) / recipe.batch,
            "kl": total(drift) / tokens,
            "clip": high,
        }

    def _roll_out(self, example: Example, seed: int) -> Group:
        recipe, policy, label = self._recipe, self._policy, example.label()
        prompt = policy.prompt(example.request())
        replies = policy.sample(prompt, recipe.group, recipe.max_reply, recipe.temperature, seed)
        rewards = {each: reward(policy.reply_of(each), label, recipe.iou_threshold) for each in set(replies)}
        return self.group_of(prompt, replies, [rewards[each] for each in replies])

    @torch.no_grad()
    def group_of(self, prompt: Prompt, replies: list[Tokens], rewards: list[Reward]) -> Group:
        arguments = prompt, replies, self._recipe.temperature
        return Group(prompt, replies, rewards, torch.func.functional_call(self._policy, self._reference, arguments))

    def loss(self, group: Group, high: float, tokens: float) -> Tensor:
        recipe = self._recipe
        now = self._learner.in_step(group.prompt, group.replies, recipe.temperature)
        group.old = now.detach() if group.old is None else group.old
        clip = {"low": recipe.clip_low, "high": high, "beta": recipe.beta}
        return token_losses(now, group.old, group.reference, group.advantages, **clip).sum() / tokens
