"""Times a step of the papers' presets on a GPU, and gives its peak memory there.

The models have the shapes of Qwen2.5-VL 3B and 7B and random weights, so this shows cost and no learning. Each
sample has a phone's screenshot, and each of GRPO's replies runs to 32 tokens.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import pytest
import torch
from support.measure import progress, run_process
from support.pointing_samples import write_samples

from longtap.training.recipe import recipe_of
from longtap.training.training import train
from tests.training import tiny

SHAPE = ("hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads", "num_key_value_heads")
SHAPES = {"3B": (2048, 11008, 36, 16, 2), "7B": (3584, 18944, 28, 28, 4)}
ARMS = {"3B": [("sft", "lora"), ("sft", "pal-ui"), ("grpo", "se-ga")], "7B": [("sft", "lora"), ("grpo", "se-ga")]}
STEPS = 2


def write_model(size, folder):
    text = dict(zip(SHAPE, SHAPES[size], strict=True)) | {"vocab_size": 152_064, "initializer_range": 0.02}
    text["rope_parameters"] = {"rope_type": "default", "rope_theta": 1e6, "mrope_section": [16, 24, 24]}
    vision = {"depth": 32, "hidden_size": 1280, "intermediate_size": 3420, "out_hidden_size": text["hidden_size"]}
    with torch.device("cuda"):
        tiny.qwen(folder, text, vision, 12_845_056, dtype="bfloat16", tie_word_embeddings=size == "3B")
    torch.cuda.empty_cache()


def time_step(method, preset, folder):
    def report(figures, steps):
        if figures["step"] == steps:
            peak = torch.cuda.max_memory_allocated() / 2**30
            print(json.dumps({"step_seconds": round(figures["seconds"], 1), "peak_gib": round(peak, 1)}))
            sys.exit()

    recipe = recipe_of(method, preset, {"steps": STEPS, "max_reply": 32})
    train(method, f"{folder}/model", [Path(folder)], recipe, Path(folder, method, preset), report)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--only", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if not torch.cuda.is_available():
        return print(json.dumps({"skipped": "This needs a CUDA GPU with 80 GB."}))
    tiny.without_video(pytest.MonkeyPatch())
    if given.only:
        return time_step(*given.only)

    figures = {"gpu": torch.cuda.get_device_name()}
    for size in given.sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_samples(Path(folder), 16 * STEPS, (1080, 2400))
            write_model(size, Path(folder, "model"))
            for method, preset in ARMS[size]:
                name = f"{size} {method} {preset}"
                figures[name] = run_process(sys.executable, __file__, "--only", method, preset, folder).result
                progress(f"{name}: {figures[name]}")
    return print(json.dumps(figures))


if __name__ == "__main__":
    main()
