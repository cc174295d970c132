"""Trains SmolVLM-256M on the short sandbox tasks, and measures it on held-out seeds and a held-out layout.

Every part is kept under .cache/, so the same command goes on where it stopped. The runs that it learns from are the
oracles'. Of the runs that need no look-back, three in four slip and fail, and are of use only in hindsight.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import msgspec
from support import REPOSITORY
from support.measure import progress

from longtap import Sandbox, Settings
from longtap.evaluation.folder import RESULT_FILE, write_whole
from longtap.evaluation.intervals import Rate
from longtap.evaluation.online.attempt import Conditions
from longtap.evaluation.online.running import Plan, run_suite
from longtap.evaluation.online.trying import Player
from longtap.evaluation.tasks import TASKS
from longtap.training.data.building import Wishes, build, flags_of, verdicts_in
from longtap.training.recipe import recipe_of
from longtap.training.rows import TEST_FILE, read_examples
from longtap.training.scoring import StepOutcome, play_steps, successes

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
SETTINGS = Settings(compact=True, history="lookback-only", without=("memory",))
PLAIN, LOOKING = ("AddContact", "AddNote", "DeleteNote"), ("SaveCode",)
FIRST_TEST_SEED, FIRST_RUN_SEED, HELD_OUT_LAYOUT = 10_000, 20_000, "layout"
LONGEST_REPLY = 24
DATA = {"sft": {}, "sft-no-look-back": {"look_back_share": 0}, "sft-no-hindsight": {"hindsight": False}}
ARMS = ("sft", "tasks", "untrained", "sft-no-look-back", "grpo", "sft-no-hindsight")


class Experiment:
    def __init__(self, model, size, steps, folder):
        self.base, self.size, self.steps, self.folder = model, size, steps, folder
        self.models, self.results = (folder / f"steps-{steps}" / name for name in ("models", "results"))

    def kept(self, name, work):
        file = self.results / f"{name}.json"
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, msgspec.json.encode(work()))
        return json.loads(file.read_text())

    def runs(self, name, suite, tasks, seeds, faults=""):
        plan = Plan(suite, tasks, Player(oracle=True), tuple(seeds), conditions=Conditions(faults=faults))
        if not ((folder := self.folder / "runs" / name) / RESULT_FILE).exists():
            run_suite(plan, output=folder, on_outcome=lambda each: progress(f"{name}: {each.task} {each.seed}"))
        return verdicts_in(folder)

    def data(self, name, runs, **wishes):
        if not ((folder := self.folder / "data" / name) / RESULT_FILE).exists():
            folder.mkdir(parents=True, exist_ok=True)
            asyncio.run(build(runs(), Wishes(SETTINGS, **wishes), folder))
        return folder

    def training_data(self, arm):
        def runs():
            good, slips = max(1, self.size // 4), str(Path(__file__).with_name("support") / "slips.py")
            return [
                *self.runs("right", "short", PLAIN, range(good)),
                *self.runs("slipped", slips, PLAIN, range(good, max(self.size, good + 1))),
                *self.runs("looking", "short", LOOKING, range(self.size)),
            ]

        return self.data(arm, runs, **{"look_back_share": 0.1, "test_share": 0, **DATA[arm]})

    def test_steps(self):
        """Steps that need a look-back are rare, so more seeds add to those alone."""
        seeds = range(FIRST_TEST_SEED, FIRST_TEST_SEED + 2 * self.size)
        whole, more = seeds[: max(1, self.size // 2)], seeds[max(1, self.size // 2) :]

        def examples(name, tasks, seeds):
            folder = self.data(name, lambda: self.runs(name, "short", tasks, seeds, HELD_OUT_LAYOUT), test_share=1)
            return read_examples([folder], TEST_FILE)

        extra = [example for example in examples("test-looking", LOOKING, more) if example.row.distance]
        return examples("test", PLAIN + LOOKING, whole), extra

    def model(self, arm):
        from longtap.training.training import train

        def show(figures, steps):
            progress(f"{arm}: {figures['step']}/{steps} " + " ".join(f"{k} {v:.3g}" for k, v in figures.items()))

        if arm == "untrained":
            return self.untrained(), {}
        method, start = ("grpo", self.model("sft")[0]) if arm == "grpo" else ("sft", self.base)
        recipe = recipe_of(method, "small", {"steps": self.size if arm == "grpo" else self.steps})
        data = self.training_data("sft" if arm == "grpo" else arm)
        trained = train(method, start, [data], recipe, self.models / arm, show)
        summary = json.loads((data / RESULT_FILE).read_text())
        cost = {"steps_in_data": summary["train_steps"], "samples_seen": trained.steps * recipe.batch}
        return trained.model, cost | {"training_seconds": round(trained.seconds)}

    def untrained(self):
        """With an adapter that changes nothing, so that it is shown images as the other arms are."""
        from longtap.training.loading import open_for_training, save

        save(*open_for_training(self.base, recipe_of("sft", "small")), folder := self.models / "untrained", "")
        return f"local:{folder}"

    def step_success(self, arm):
        from longtap.models import open_model

        name, cost = self.model(arm)
        model, (whole, extra) = open_model(name), self.test_steps()

        def play(part, examples):
            progress(f"{arm}: scoring {len(examples)} turns")
            played = self.kept(f"{arm}-{part}", lambda: asyncio.run(play_steps(model, examples, LONGEST_REPLY)))
            return msgspec.convert(played, list[StepOutcome])

        whole, extra = play("replies", whole), play("more-replies", extra)
        return successes(whole) | {"look_back": successes(whole + extra)["look_back"]} | cost

    def whole_tasks(self):
        """The SFT model by itself, through the command line, judged by what the phone stored."""
        model, rate, by_task = self.model("sft")[0], Rate(), {}
        for seed in range(FIRST_RUN_SEED, FIRST_RUN_SEED + max(1, self.size // 3)):
            for task in PLAIN + LOOKING:
                outcome = self.kept(f"task-{task}-{seed}", lambda task=task, seed=seed: self.run(model, task, seed))
                progress(f"tasks: {task} {seed} {outcome}")
                rate.add(outcome["solved"])
                by_task[task] = by_task.get(task, 0) + outcome["solved"]
        return {"solved": rate.hits, "runs": rate.count, "interval": rate.interval, "solved_by_task": by_task}

    def run(self, model, task, seed):
        trial = TASKS[task].trial(seed)
        phone = ["--sandbox", "--start", trial.device(self.folder).start, "--faults", HELD_OUT_LAYOUT]
        options = ["--model", model, *flags_of(SETTINGS).split(), "--without", "skills", "--max-calls", "16"]
        command = [sys.executable, "-m", "longtap", "run", trial.goal, *phone, *options, "--yes", "--json"]
        finished = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if not finished.stdout:
            sys.exit(finished.stderr)
        result = json.loads(finished.stdout)
        faults = trial.check(Sandbox.stored_state(result["folder"]))
        return {"solved": result["status"] == "done" and not faults, "faults": faults, "reason": result["reason"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=24, help="seeds a task to learn from; all else scales with it")
    parser.add_argument("--steps", type=int, help="of 4 samples, in each SFT arm; default: 20 times the size")
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=ARMS)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--folder", type=Path, help="default: .cache/learning/SIZE")
    given = parser.parse_args()

    folder = (given.folder or REPOSITORY / ".cache" / "learning" / str(given.size)).resolve()
    os.environ["LONGTAP_HOME"] = str(folder / "home")
    steps = given.steps or 20 * given.size
    experiment, results = Experiment(given.model, given.size, steps, folder), {}
    for arm in given.arms:
        work = experiment.whole_tasks if arm == "tasks" else lambda arm=arm: experiment.step_success(arm)
        results[arm] = experiment.kept(arm, work)
        progress(f"{arm}: {json.dumps(results[arm])}")
    print(json.dumps({"model": given.model, "size": given.size, "steps": steps, **results}))


if __name__ == "__main__":
    main()
