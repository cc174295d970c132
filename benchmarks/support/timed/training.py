"""`train` and `evolve`, with the tests' tiny random model. So they show what longtap adds to a real model's time."""

from ..measure import LONGTAP
from .bench import require
from .evaluations import write_own_tasks

PROMPT = "--compact --history actions --without memory --without skills"
RECIPE = ("precision=float32", "batch=3")
STEPS = 3
GROUP = ("group=2", "max_reply=8")


def train(bench):
    """One pass over 6 samples and over 60, one seed and ten in a round, and an adapter of rank 4 and of rank 40."""
    from tests.training import tiny

    model, samples = tiny.smolvlm(bench.folder / "tiny"), 2 * STEPS * bench.scale
    write_own_tasks(bench.folder)
    # The oracle is right on even seeds.
    seeds = ",".join(map(str, range(0, 2 * samples // STEPS, 2)))
    bench.start(LONGTAP, *f"data tasks.py --task note {PROMPT} --seeds {seeds} --test-share 0 --output samples".split())
    recipe = _set("--set", *RECIPE, f"lora={4 * bench.scale}")
    for method, more in {"sft": "", "grpo": _set("--set", *GROUP)}.items():
        trained = bench.time(f"train {method}", f"samples --model {model} {recipe} {more} --output {method} --json")
        require(trained.result["samples"], samples, f"Samples in {method}")
    bench.time("train merge", "sft --output merged")
    bench.time("train score", "samples/train.jsonl --model local:merged --max-reply 8")
    stages = f"{_set('--set', *RECIPE)} {_set('--set-grpo', *RECIPE, *GROUP)} --data samples"
    runs = f"--task save --rounds 1 --seeds {bench.scale} --test-seeds {bench.scale} --max-calls 1"
    evolved = bench.time("evolve", f"tasks.py {PROMPT} --model {model} {stages} {runs} --output evolved --json")
    require(evolved.result["rounds"][0]["after"]["episodes"], bench.scale, "Episodes after the training")


def _set(option, *changes):
    return " ".join(f"{option} {change}" for change in changes)
