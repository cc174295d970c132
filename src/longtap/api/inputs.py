"""Reads and checks what the user gives a run, before anything is opened."""

import keyword
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from longtap.agent.safety.permissions import is_path
from longtap.core.errors import InputError
from longtap.core.secrets import Secrets
from longtap.core.sites import Sites
from longtap.core.values import Value
from longtap.program import Problem, ProgramError, check, parse
from longtap.program.functions import NO_FUNCTIONS, Functions
from longtap.program.syntax import Program
from longtap.tables import decode_text, read_data

type Task = str | os.PathLike[str] | Program
type Data = Mapping[str, object]
type SecretsGiven = Iterable[str] | Mapping[str, str] | Secrets

LARGEST_PROGRAM_FILE = 4_000_000
LONGEST_TASK = 50_000


def read_task(task: Task) -> tuple[str, Program | str]:
    """A short name for the job, and its program or its words."""
    if isinstance(task, Program):
        return task.source.strip().partition("\n")[0][:200], task
    if isinstance(task, os.PathLike) or _looks_like_a_file(task):
        return Path(task).name, read_program(Path(task))
    return " ".join(task.split()), read_words(task)


def read_words(task: str) -> str:
    if not task.strip():
        raise InputError("The task is empty.")
    if len(task) > LONGEST_TASK:
        raise InputError(f"The task has more than {LONGEST_TASK:,} characters. Put its rows in a file, and use --data.")
    return task.strip()


def _looks_like_a_file(task: str) -> bool:
    return "\n" not in task and (task.lower().endswith(".steps") or (len(task) < 256 and os.path.isfile(task)))  # noqa: PTH113


def read_program(path: Path) -> Program:
    try:
        with path.expanduser().open("rb") as file:
            # The parser refuses far less than this, so the cut never passes for a whole program.
            text = decode_text(file.read(LARGEST_PROGRAM_FILE))
    except (OSError, InputError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
    return parse(text)


def read_variables(data: Data | None, variables: Data | None, secrets: Secrets) -> dict[str, Value]:
    """In `data`, text and paths name files. In `variables`, text is the value itself."""
    values: dict[str, Value] = {}
    given = [(name, _read_table(source)) for name, source in (data or {}).items()]
    for name, value in [*given, *(variables or {}).items(), *secrets.values.items()]:
        if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise InputError(f'"{name}" cannot name a variable. Use a letter, then letters, digits and "_".')
        if name in values:
            raise InputError(f"The variable {name} is given twice.")
        try:
            values[name] = msgspec.json.decode(msgspec.json.encode(value))
        except (TypeError, ValueError) as error:
            raise InputError(f"The variable {name} must hold text, numbers, lists and records: {error}") from error
    return values


def _read_table(source: object) -> object:
    return read_data(Path(source)) if isinstance(source, str | os.PathLike) else source


def read_secrets(given: SecretsGiven, earlier: Mapping[str, list[str]] | None = None) -> Secrets:
    """Names are read from the environment. `NAME@PLACE` also gives the site or app, which adds to `earlier` ones."""
    if isinstance(given, Secrets):
        return given
    values, places = {}, {name: list(named) for name, named in (earlier or {}).items()}
    for index, entry in enumerate([given] if isinstance(given, str) else given):
        name, _, place = entry.partition("@")
        if not name.isidentifier():
            # It may be NAME=VALUE, which must not be printed.
            raise InputError(
                f"Secret {index + 1} is not a name. Put the value in an environment variable, and name that."
            )
        values[name] = given[entry] if isinstance(given, Mapping) else os.environ.get(name, "")
        if not values[name]:
            raise InputError(f"The secret {name} is not set. Put its value in the environment variable {name}.")
        if place:
            places.setdefault(name, []).append(place)
    return Secrets(values, places)


def read_allowed(given: Iterable[str]) -> tuple[str, ...]:
    """Hosts as they are, and paths in a form that holds from any folder."""
    names = [given] if isinstance(given, str) else list(given)
    Sites(name for name in names if not is_path(name))
    return tuple(str(Path(name).expanduser().absolute()) if is_path(name) else name for name in names)


def require_sound(program: Program, variables: Mapping[str, Value], functions: Functions = NO_FUNCTIONS) -> None:
    if problems := check(program, variables, functions):
        raise ProgramError(list(map(_with_hint, problems)), program.source)


def _with_hint(problem: Problem) -> Problem:
    if problem.suggestion or not problem.message.startswith("unknown variable"):
        return problem
    return msgspec.structs.replace(problem, message=f"{problem.message}; give it with --data, --var or --secret")
