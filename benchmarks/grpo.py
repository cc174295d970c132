"""Times a GRPO step with a group of 16 against stock TRL's, on the same model, adapter and batch.

Each trainer has a process of its own. Every step has a screenshot that it has not met, so no cache helps, and the
model is untrained, so that few replies of a group are equal.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections import Counter
from io import BytesIO
from pathlib import Path
from statistics import fmean

import PIL.Image
import PIL.ImageDraw
from support.measure import progress, run_process

from longtap import Reply, Settings
from longtap.evaluation.episode import Episode, Move, RecordedStep
from longtap.evaluation.replay import replay
from longtap.training.data.collection import Collection
from longtap.training.data.samples import Sample, Thoughts, action_label
from longtap.training.recipe import recipe_of
from longtap.training.reward import reward
from longtap.training.rows import read_examples

GROUP, REPLY_TOKENS = 16, 24


def write_samples(folder, count):
    """A screenshot, and the compact prompt that asks for a point on it."""
    collection = Collection(folder, "--compact", Counter())
    for number in range(count):
        picture, png = PIL.Image.new("RGB", (412, 915), "white"), BytesIO()
        PIL.ImageDraw.Draw(picture).text((40, 200), f"Order {number}", fill="black", font_size=32)
        picture.save(png, "PNG")
        step = RecordedStep(Move("tap", (100, 220)), png.getvalue, targets=((40, 200, 200, 240),))
        for scene in replay(Episode(str(number), f"Open order {number}", (step,)), Settings(compact=True)):
            collection.add(Sample(((scene.request(), action_label(scene, Thoughts())),)), str(number), "", False)
    collection.write(0.5)


def time_ours(model, folder, recipe):
    from longtap.training.training import train

    seconds = []
    train("grpo", model, [folder], recipe, folder / "ours", lambda figures, _: seconds.append(figures["seconds"]))
    return seconds


def time_trl(model, folder, recipe):
    import datasets
    import peft
    import torch
    import transformers
    import trl

    from longtap.training.loading import open_for_training

    class Clock(transformers.TrainerCallback):
        def on_step_begin(self, *_, **__):
            self.started = time.monotonic()

        def on_step_end(self, *_, **__):
            seconds.append(time.monotonic() - self.started)

    def rewards(completions, step, **_):
        return [
            reward(Reply(each[0]["content"]), labels[name]).total for each, name in zip(completions, step, strict=True)
        ]

    os.chdir(folder)
    seconds, labels = [], {each.row.step: each.label() for each in read_examples([folder])}
    rows = datasets.Dataset.from_json("train.jsonl", cache_dir="cache")
    network, processor = open_for_training(model, recipe)
    adapter = network.peft_config["default"]
    config = trl.GRPOConfig(
        "trl",
        per_device_train_batch_size=GROUP,
        num_generations=GROUP,
        max_completion_length=REPLY_TOKENS,
        max_steps=recipe.steps,
        learning_rate=recipe.lr,
        beta=recipe.beta,
        epsilon_high=recipe.clip_start,
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        report_to="none",
    )
    trl.GRPOTrainer(
        network.unload(),
        rewards,
        config,
        rows.cast_column("images", datasets.List(datasets.Image())),
        processing_class=processor,
        callbacks=[Clock()],
        peft_config=peft.LoraConfig(r=adapter.r, lora_alpha=adapter.lora_alpha, target_modules=adapter.target_modules),
    ).train()
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--steps", type=int, default=2, help="timed, after one to warm up")
    parser.add_argument("--only", nargs=2, metavar=("TRAINER", "FOLDER"), help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.only:
        # TRL's defaults are one pass and gradient checkpointing.
        same = {"batch": 1, "group": GROUP, "max_reply": REPLY_TOKENS, "passes": 1, "recompute": True}
        recipe = recipe_of("grpo", "small", same | {"steps": given.steps + 1})
        trainer = {"longtap": time_ours, "trl": time_trl}[given.only[0]]
        return print(f"\n{json.dumps(trainer(given.model, Path(given.only[1]), recipe))}")

    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        write_samples(Path(folder), given.steps + 1)
        for name in ("longtap", "trl"):
            command = (sys.executable, __file__, *sys.argv[1:], "--only", name, folder)
            finished = run_process(*command, HF_HUB_DISABLE_TELEMETRY="1")
            figures[name] = {"step_seconds": round(fmean(finished.result[1:]), 2), "peak_mib": round(finished.peak_mib)}
            progress(f"{name}: {figures[name]}")
    ours, theirs = figures["longtap"], figures["trl"]
    ratios = {"speedup": theirs["step_seconds"] / ours["step_seconds"], "memory": ours["peak_mib"] / theirs["peak_mib"]}
    return print(json.dumps({**{name: round(ratio, 2) for name, ratio in ratios.items()}, "group": GROUP, **figures}))


if __name__ == "__main__":
    main()
