"""Runs a training to its end, or on from its checkpoint. The folder then holds a model that `local:` loads."""

import hashlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import count, islice
from pathlib import Path
from random import Random

from msgspec import Struct, json

from longtap.core.errors import InputError
from longtap.evaluation.folder import RESULT_FILE, evaluation_folder, write_result, write_whole
from longtap.models.local import load_processor, source_of
from longtap.training.curves import plot_curves
from longtap.training.grpo import Grpo
from longtap.training.learner import Figures, Learner, join_processes
from longtap.training.loading import save
from longtap.training.recipe import Method, Recipe
from longtap.training.rows import Example, read_examples
from longtap.training.sft import Sft

CHECKPOINT_FILE, LOG_FILE, CURVES_FILE = "checkpoint.pt", "log.jsonl", "curves.png"
type OnStep = Callable[[Figures, int], None]
"""Given a step's figures, and the number of steps."""


class Trained(Struct, frozen=True):
    model: str
    """For `--model`."""
    flags: str
    """The other options that it needs in a run."""
    samples: int
    steps: int
    seconds: float
    last: Figures


def train(
    method: Method, model: str, data: Sequence[Path], recipe: Recipe, output: Path, on_step: OnStep = lambda *_: None
) -> Trained | None:
    """With several processes, only the first reports steps and returns a result."""
    examples, folder, accelerator = read_examples(data), output.expanduser().absolute(), join_processes()
    model = source_of(model.removeprefix("local:"))
    _require_trainable(method, model, examples, recipe, accelerator.num_processes)
    digest = hashlib.sha256(json.encode([example.row for example in examples])).hexdigest()
    setup, is_first = {"method": method, "model": model, "data": digest, "recipe": recipe}, accelerator.is_main_process
    with evaluation_folder(setup, folder, "a training") if is_first else nullcontext():
        accelerator.wait_for_everyone()
        if not (folder / RESULT_FILE).exists():
            learner = Learner(model, recipe, accelerator)
            log = _run_steps(method, learner, examples, folder, on_step)
            if is_first:
                _finish(learner, examples, log, folder)
        return json.decode((folder / RESULT_FILE).read_bytes(), type=Trained) if is_first else None


def _require_trainable(method: Method, model: str, examples: list[Example], recipe: Recipe, processes: int) -> None:
    if recipe.batch < processes:
        raise InputError(f"A batch of {recipe.batch} is too small for {processes} processes.")
    if len(flags := {example.row.flags for example in examples}) > 1:
        raise InputError(f"The samples were built for different prompts: {sorted(flags)}. Build them in one way.")
    if method == "grpo" and not all(example.row.screen for example in examples):
        raise InputError("GRPO scores a reply on its screen, and some of these samples name none.")
    load_processor(model)


def _run_steps(method: Method, learner: Learner, examples: list[Example], folder: Path, tell: OnStep) -> list[Figures]:
    recipe, accelerator = learner.recipe, learner.accelerator
    steps = recipe.steps or math.ceil(recipe.epochs * len(examples) / recipe.batch)
    stage = Sft(learner) if method == "sft" else Grpo(learner)
    log = learner.restore(folder / CHECKPOINT_FILE) if (folder / CHECKPOINT_FILE).exists() else []
    stream = islice(enumerate(_shuffled(examples, recipe.seed), recipe.seed << 32), len(log) * recipe.batch, None)
    for step in range(len(log), steps):
        started, rate = time.monotonic(), learner.set_rate(step, steps)
        mine = list(islice(stream, recipe.batch))[accelerator.process_index :: accelerator.num_processes]
        figures = stage.step(dict(mine), step / max(1, steps - 1))
        log.append({"step": step + 1, **figures, "lr": rate, "seconds": time.monotonic() - started})
        if is_due := len(log) % recipe.save_every == 0:
            learner.save(folder / CHECKPOINT_FILE, log)
        if accelerator.is_main_process:
            if is_due:
                _write_log(log, folder)
            tell(log[-1], steps)
    return log


def _shuffled(examples: list[Example], seed: int) -> Iterator[Example]:
    for epoch in count():
        yield from Random(f"{seed} {epoch}").sample(examples, len(examples))


def _write_log(log: list[Figures], folder: Path) -> None:
    write_whole(folder / LOG_FILE, json.Encoder().encode_lines(log))
    plot_curves(log, folder / CURVES_FILE)


def _finish(learner: Learner, examples: list[Example], log: list[Figures], folder: Path) -> None:
    save(learner.policy.network, learner.policy.processor, folder, learner.recipe.precision)
    _write_log(log, folder)
    seconds = sum(each["seconds"] for each in log)
    write_result(folder, Trained(f"local:{folder}", examples[0].row.flags, len(examples), len(log), seconds, log[-1]))
    (folder / CHECKPOINT_FILE).unlink(missing_ok=True)
