"""The short tasks with an oracle that slips: it works on another record than the goal names, so the check fails."""

from functools import partial

from msgspec import structs

from longtap.evaluation.online.on_sandbox import short_tasks
from longtap.evaluation.tasks import TASKS as SANDBOX_TASKS

ELSEWHERE = 500_000


def slipping(name, given):
    trial = SANDBOX_TASKS[name].trial(given.seed)
    if name == "DeleteNote":
        wrong = {"title": trial.wanted.notes[0].title}
    else:
        wrong = SANDBOX_TASKS[name].trial(given.seed + ELSEWHERE).data
    for attempt in short_tasks()[name](given):
        yield structs.replace(attempt, oracle_data=wrong)


TASKS = {name: partial(slipping, name) for name in ("AddContact", "AddNote", "DeleteNote")}
