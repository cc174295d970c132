"""Makes the user's Python functions fit to be called from a program's expressions."""

import inspect
import keyword
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date
from functools import wraps
from typing import Any

from longtap.api.answers import faults_in
from longtap.core.errors import InputError, StepError
from longtap.core.values import Value
from longtap.program.functions import Function, function_table
from longtap.program.values import plain

type FunctionsGiven = Iterable[Callable[..., Any]] | Mapping[str, Callable[..., Any]]


def read_functions(given: FunctionsGiven) -> dict[str, Function]:
    named = given.items() if isinstance(given, Mapping) else [(getattr(each, "__name__", ""), each) for each in given]
    functions: dict[str, Function] = {}
    for name, function in named:
        if not callable(function):
            raise InputError(f"functions holds a {type(function).__name__}, which cannot be called.")
        if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise InputError(f'"{name}" cannot name a function. Give it a name, as in: functions={{"total": ...}}')
        if name in functions or name in function_table(date.min):
            raise InputError(f'There is already a function {name}. Give yours another name: {{"my_{name}": ...}}')
        require_plain(**{name: function})
        try:
            functions[name] = _for_programs(name, function)
        except NameError as error:
            raise InputError(f"The types that {name} declares are needed at run time, but {error}.") from error
    return functions


def require_plain(**functions: Callable[..., Any] | None) -> None:
    for name, function in functions.items():
        if inspect.iscoroutinefunction(function):
            raise InputError(f"{name} is async, and would never be awaited. Give a plain function.")


def _for_programs(name: str, function: Function) -> Function:
    from pydantic import ConfigDict, ValidationError, validate_call
    from pydantic_core import to_jsonable_python

    # Cells are text, and `2 * "3"` would be "33", so arguments become the types that the function declares.
    is_typed = (inspect.isfunction(function) or inspect.ismethod(function)) and function.__annotations__
    config = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)
    typed = validate_call(config=config)(function) if is_typed else function

    @wraps(function, assigned=("__doc__",), updated=())
    def call(*arguments: Value, **keywords: Value) -> Value:
        copies = {key: plain(value) for key, value in keywords.items()}
        try:
            return plain(to_jsonable_python(typed(*map(plain, arguments), **copies)))
        except ValidationError as error:
            raise StepError(f"{name}() cannot take these values: {faults_in(error)}") from error
        except Exception as error:
            raise StepError(f"{name}() raised {type(error).__name__}: {error}") from error

    # Some built-in functions do not say what they take.
    del call.__wrapped__
    with suppress(ValueError):
        vars(call)["__signature__"] = inspect.signature(function)
    return call
