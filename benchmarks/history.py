"""For each --history mode, how often a recall task's fact reached the prompt, and at what cost in input tokens.

A scripted stand-in (tests/support/recalling.py) takes one action a turn, so this says nothing of a model's success. A
fact has reached the prompt if, once the question is known, a request holds its text or a screenshot that shows it.
Text is counted in GPT-2 tokens, and an image at one token for each 28 by 28 pixels.
"""

import argparse
import asyncio
import json
import os
import tempfile
from pathlib import Path

from support.measure import count_tokens, progress

from longtap.agent.settings import VIEWS
from longtap.evaluation.tasks import SUITES
from tests.support.recalling import run_recall


async def measure(mode, trials, folder):
    outcomes = []
    for name, trial in trials:
        outcomes.append(await run_recall(trial, mode, folder, count_tokens))
        progress(f"{mode} {name}: {outcomes[-1]}")
    return {
        "reached": sum(outcome.reached for outcome in outcomes),
        "as_text": sum(outcome.as_text for outcome in outcomes),
        "missed": sorted({name for (name, _), outcome in zip(trials, outcomes, strict=True) if not outcome.reached}),
        "steps_per_run": round(sum(outcome.steps for outcome in outcomes) / len(trials)),
        "tokens_per_run": round(sum(outcome.tokens for outcome in outcomes) / len(trials)),
    }


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=[""], help="parts of the names of the tasks to run")
    parser.add_argument("--steps", type=int, default=50, help="between the fact and the question, from 5 to 100")
    parser.add_argument("--modes", nargs="+", choices=VIEWS, default=list(VIEWS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    given = parser.parse_args()

    tasks = [task for task in SUITES["recall"] if any(part in task.name for part in given.tasks)]
    trials = [(task.name, task.trial(seed, given.steps)) for seed in given.seeds for task in tasks]
    with tempfile.TemporaryDirectory() as home:
        os.environ["LONGTAP_HOME"] = home
        modes = {mode: await measure(mode, trials, Path(home)) for mode in given.modes}

    print("| Mode | Fact reached | As text | Input tokens a run | Of `all` |\n| --- | --- | --- | --- | --- |")
    for mode, row in modes.items():
        if "all" in modes:
            row["share_of_all"] = round(row["tokens_per_run"] / modes["all"]["tokens_per_run"], 3)
        share = f"{row['share_of_all']:.1%}" if "all" in modes else ""
        print(
            f"| {mode} | {row['reached']} of {len(trials)} | {row['as_text']} | {row['tokens_per_run']:,} | {share} |"
        )
    print(json.dumps({"steps": given.steps, "trials": len(trials), "modes": modes}))


if __name__ == "__main__":
    asyncio.run(main())
