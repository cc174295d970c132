"""Tasks on the sandbox phone.

trial = TASKS["ExpenseAddMultipleLong"].trial(seed=1)
result = longtap.run(trial.goal, device=trial.device(folder), variables=trial.data, model=...)
faults = trial.check_run(result)
"""

from longtap.evaluation.tasks import across_apps, in_one_app, recall, short
from longtap.evaluation.tasks.task import Task, Trial

SUITES: dict[str, tuple[Task, ...]] = {
    "aw-extend": (*across_apps.TASKS, *in_one_app.TASKS),
    "recall": recall.TASKS,
    "short": short.TASKS,
}
TASKS: dict[str, Task] = {task.name: task for suite in SUITES.values() for task in suite}

__all__ = ["SUITES", "TASKS", "Task", "Trial"]
