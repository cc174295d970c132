"""Runs each sandbox task's oracle through the GUI, with no model, and checks the stored state."""

import argparse
import asyncio
import json
import os
import sys
import tempfile
from pathlib import Path

import longtap
from longtap.evaluation.tasks import TASKS


async def run_oracle(task, seed, size, faults, folder):
    trial = task.trial(seed, size if size in task.sizes else None)
    result = await longtap.arun(
        longtap.parse(trial.oracle), device=trial.device(folder, faults), model="none", variables=trial.data
    )
    problems = [*filter(None, [result.reason]), *trial.check_run(result)]
    verdict = f"FAILED {problems[:3]}" if problems else "passed"
    print(f"{task.name:50} seed {seed} {result.actions:4} actions {result.seconds:6.1f} s {verdict}", file=sys.stderr)
    return {"task": task.name, "seed": seed, "passed": not problems, "actions": result.actions}


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=[""], help="parts of the names of the tasks to run")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--size", type=int, help="in place of the full size, where a task takes it")
    parser.add_argument("--faults", default="", help="an oracle has no model, so it survives only slow and reorder")
    given = parser.parse_args()

    tasks = [task for name, task in TASKS.items() if any(part in name for part in given.tasks)]
    with tempfile.TemporaryDirectory() as home:
        os.environ["LONGTAP_HOME"] = home
        runs = [
            await run_oracle(task, seed, given.size, given.faults, Path(home)) for seed in given.seeds for task in tasks
        ]
    failed = [f"{run['task']} {run['seed']}" for run in runs if not run["passed"]]
    actions = sum(run["actions"] for run in runs)
    print(json.dumps({"runs": len(runs), "passed": len(runs) - len(failed), "failed": failed, "actions": actions}))


if __name__ == "__main__":
    asyncio.run(main())
