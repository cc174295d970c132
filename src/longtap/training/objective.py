"""GRPO as SE-GA defines it."""

import math

import torch
from torch import Tensor

_STEADYING = 1e-4


def advantages_of(rewards: Tensor) -> Tensor:
    """Of one group's replies."""
    return (rewards - rewards.mean()) / (rewards.std() + _STEADYING)


def upper_clip(progress: float, start: float, end: float) -> float:
    return end + (start - end) * (1 + math.cos(math.pi * progress)) / 2


def divergence(now: Tensor, reference: Tensor) -> Tensor:
    """For each token, an estimate of the KL to the reference that is never negative."""
    return (reference - now).exp() - (reference - now) - 1


def token_losses(
    now: Tensor, old: Tensor, reference: Tensor, advantages: Tensor, *, low: float, high: float, beta: float
) -> Tensor:
    """From each token's log probabilities. The loss is their mean over all the tokens of the whole batch."""
    ratio = (now - old).exp()
    gain = torch.minimum(ratio * advantages, ratio.clamp(1 - low, 1 + high) * advantages)
    return beta * divergence(now, reference) - gain
