"""The live benchmarks. A new one is a file that makes tasks, and a line in `SUITES`."""

import inspect
import runpy
import sys
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap.evaluation.online.attempt import Task

_OWN_APPS = "These are longtap's own practice apps. The scores are not AndroidWorld scores."


class Suite(NamedTuple):
    tasks: str
    """`module:function`, imported when it is needed. The function gives the tasks by name."""
    note: str


SUITES = {
    "sandbox": Suite("longtap.evaluation.online.on_sandbox:long_tasks", _OWN_APPS),
    "recall": Suite("longtap.evaluation.online.on_sandbox:recall_tasks", _OWN_APPS),
    "short": Suite("longtap.evaluation.online.on_sandbox:short_tasks", _OWN_APPS),
    "miniwob": Suite("longtap.evaluation.online.miniwob:tasks", "Success is 0.95 of the raw reward, untimed."),
}


def suite_of(name: str) -> str:
    """A file of tasks is named by its whole path, which holds in any worker."""
    if name not in SUITES and not name.endswith(".py"):
        raise InputError(f'"{name}" is not a suite. Choose from {", ".join(SUITES)}, or give a .py file of tasks.')
    return name if name in SUITES else str(Path(name).absolute())


@cache
def tasks_of(suite: str) -> Mapping[str, Task]:
    """`suite` is a name in `SUITES`, or the path of a Python file with a list `TASKS`."""
    tasks: Mapping[str, Task] = resolve_name(SUITES[suite].tasks)() if suite in SUITES else _own_tasks(Path(suite))
    return tasks


def choose_tasks(suite: str, patterns: list[str]) -> list[str]:
    names = list(tasks_of(suite))
    for pattern in patterns:
        if not any(_fits(name, pattern) for name in names):
            raise InputError(f'No task of {suite} is called "{pattern}". Its tasks: {", ".join(names)}.')
    return [name for name in names if not patterns or any(_fits(name, pattern) for pattern in patterns)]


def _fits(name: str, pattern: str) -> bool:
    return fnmatchcase(name.lower(), pattern.lower())


def _own_tasks(file: Path) -> dict[str, Task]:
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    # As for a script, the modules beside it can be imported.
    sys.path.append(str(file.parent))
    try:
        listed = runpy.run_path(str(file)).get("TASKS")
    except Exception as error:
        raise InputError(f"Loading {file} raised {type(error).__name__}: {error}") from error
    if isinstance(listed, list | tuple):
        named = {getattr(task, "__name__", ""): task for task in listed}
        listed = named if len(named) == len(listed) else None
    if not (isinstance(listed, dict) and listed and all(map(_is_generator, listed.values()))):
        raise InputError(
            f"{file} must set TASKS to a list of functions with different names, or to a dict of them by name. "
            "Each takes the conditions, and yields one Attempt."
        )
    return listed


def _is_generator(task: object) -> bool:
    return inspect.isgeneratorfunction(task) or inspect.isasyncgenfunction(task)
