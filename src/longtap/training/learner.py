"""Updates a policy, in one process or in several that each hold a copy, and keeps its checkpoint."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, DistributedType
from torch import Tensor

from longtap.core.errors import InputError, LongtapError
from longtap.training.loading import open_for_training
from longtap.training.policy import Policy
from longtap.training.recipe import Recipe

FORMAT_VERSION = 1
LONGEST_GRADIENT = 1.0
type Figures = dict[str, float]


def join_processes() -> Any:
    sharing = DistributedDataParallelKwargs(broadcast_buffers=False, gradient_as_bucket_view=True)
    joined = Accelerator(cpu=not torch.accelerator.is_available(), mixed_precision="no", kwargs_handlers=[sharing])
    if joined.distributed_type in (DistributedType.FSDP, DistributedType.DEEPSPEED):
        raise InputError(f"accelerate is set up for {joined.distributed_type.value}. Launch with --multi_gpu instead.")
    return joined


class Learner:
    def __init__(self, model: str, recipe: Recipe, accelerator: Any) -> None:
        self.recipe, self.accelerator = recipe, accelerator
        self.policy = Policy(*open_for_training(model, recipe), recipe.precision)
        self.in_step: Callable[..., Tensor] = accelerator.prepare(self.policy)
        """The policy's forward pass, with its gradient shared between the processes."""
        self.weights = {name: each for name, each in self.policy.named_parameters() if each.requires_grad}
        self._optimizer = self._new_optimizer()

    def _new_optimizer(self) -> Any:
        weights = list(self.weights.values())
        settings: dict[str, Any] = {"lr": self.recipe.lr, "weight_decay": 0.0}
        if self.accelerator.num_processes == 1:
            return torch.optim.AdamW(weights, **settings, fused=True)
        from torch.distributed.optim import ZeroRedundancyOptimizer

        return ZeroRedundancyOptimizer(weights, torch.optim.AdamW, **settings)

    def set_rate(self, step: int, steps: int) -> float:
        """It rises over the warm-up, and then falls along a cosine."""
        warm = round(self.recipe.warmup * steps)
        share = (step + 1) / warm if step < warm else (1 + math.cos(math.pi * (step - warm) / (steps - warm))) / 2
        for group in self._optimizer.param_groups:
            group["lr"] = self.recipe.lr * share
        return self.recipe.lr * share

    def total(self, amount: float) -> float:
        """The sum over the processes."""
        return float(self.accelerator.reduce(torch.tensor(float(amount), device=self.accelerator.device), "sum"))

    def update(self, losses: Sequence[Callable[[], Tensor]]) -> Figures:
        """The loss is the sum of `losses` over all the processes. They are computed one at a time."""
        loss, accelerator = 0.0, self.accelerator
        self._optimizer.zero_grad()
        for count, compute in enumerate(losses, 1):
            with nullcontext() if count == len(losses) else accelerator.no_sync(self.in_step):
                part = compute()
                accelerator.backward(part * accelerator.num_processes)
            loss += part.item()
        length = float(torch.nn.utils.clip_grad_norm_(self.weights.values(), LONGEST_GRADIENT))
        if not math.isfinite(length):
            raise LongtapError("The gradient is no longer a number. Train again with a lower lr.")
        self._optimizer.step()
        return {"loss": self.total(loss), "gradient": length}

    def save(self, file: Path, log: list[Figures]) -> None:
        if self.accelerator.num_processes > 1:
            self._optimizer.consolidate_state_dict()
        if self.accelerator.is_main_process:
            state = {"weights": self.weights, "optimizer": self._optimizer.state_dict(), "log": log}
            torch.save({"format": FORMAT_VERSION, **state}, draft := file.with_suffix(".part"))
            draft.replace(file)

    def restore(self, file: Path) -> list[Figures]:
        """Returns the log of the steps that were done."""
        try:
            state = torch.load(file, "cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, UnpicklingError) as error:
            raise InputError(f"The checkpoint {file} is damaged. Remove it to train from the start.") from error
        if state["format"] > FORMAT_VERSION:
            raise InputError(f"{file} was stored by a newer longtap. Upgrade to use it.")
        self.policy.load_state_dict(state["weights"], strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        return list(state["log"])
