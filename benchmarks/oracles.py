"""Runs the oracles of the 19 long tasks through the GUI, with no model, and checks the stored state.

It is `longtap eval sandbox --oracle`, with less patience for what a fault has taken away.
"""

import argparse
import json
from pathlib import Path

from support.measure import progress

from longtap import Sandbox, Settings
from longtap.evaluation.online.attempt import Conditions
from longtap.evaluation.online.running import Plan, run_suite
from longtap.evaluation.online.suites import tasks_of
from longtap.evaluation.online.trying import Player


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=[""], help="parts of the names of the tasks to run")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--faults", default="")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--output", type=Path, help="with the same folder, a stopped run goes on")
    given = parser.parse_args()

    outcomes = []

    def note(outcome):
        outcomes.append(outcome)
        progress(f"{outcome.task} {outcome.seed}: {outcome.seconds:.0f} s {outcome.reason} {outcome.faults or ''}")

    tasks = tuple(name for name in tasks_of("sandbox") if any(part in name for part in given.tasks))
    conditions, settings = Conditions(faults=given.faults), Settings(patience=1.5)
    plan = Plan("sandbox", tasks, Player(oracle=True), tuple(given.seeds), settings=settings, conditions=conditions)
    run_suite(plan, given.workers, output=given.output, on_outcome=note)
    failed = [f"{each.task} {each.seed}" for each in outcomes if not (each.success and each.status == "done")]
    struck = [fault.kind for each in outcomes if each.folder for fault in Sandbox.stored_state(each.folder).incidents]
    faults = {kind: struck.count(kind) for kind in sorted(set(struck))}
    print(
        json.dumps({"runs": len(outcomes), "passed": len(outcomes) - len(failed), "failed": failed, "faults": faults})
    )


if __name__ == "__main__":
    main()
