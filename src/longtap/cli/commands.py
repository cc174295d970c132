"""Makes commands of functions, with what Typer lacks: groups of options, and a value that may be left out."""

import re
from annotationlib import Format
from collections.abc import Callable, Iterator
from inspect import Parameter, Signature, signature
from typing import Any, NamedTuple

from typer import Typer
from typer.core import TyperCommand

_NAME = re.compile(r"[\w\[:][\w.:%\[\]-]*(?<!\.steps)", re.ASCII | re.IGNORECASE)


class From(NamedTuple):
    """In `Annotated`: the argument is what `build` returns, and the parameters of `build` become options."""

    build: Callable[..., Any]


def add_commands(app: Typer, *functions: Callable[..., None]) -> None:
    for function in functions:
        app.command(function.__name__, cls=_Command, help=function.__doc__)(_with_plain_options(function))


def _with_plain_options(function: Callable[..., None]) -> Callable[..., None]:
    def command(**given: Any) -> None:
        _call(function, given)

    # Groups may share an option. Two different options of one name are refused by `Signature`.
    vars(command)["__signature__"] = Signature(list(dict.fromkeys(_options(function))))
    return command


def _parameters(function: Callable[..., Any]) -> Iterator[tuple[Parameter, From | None]]:
    for parameter in signature(function, annotation_format=Format.FORWARDREF).parameters.values():
        notes = getattr(parameter.annotation, "__metadata__", ())
        yield parameter, next((note for note in notes if isinstance(note, From)), None)


def _options(function: Callable[..., Any]) -> Iterator[Parameter]:
    for parameter, group in _parameters(function):
        yield from _options(group.build) if group else [parameter.replace(kind=Parameter.KEYWORD_ONLY)]


def _call(function: Callable[..., Any], given: dict[str, Any]) -> Any:
    return function(
        **{p.name: _call(group.build, given) if group else given[p.name] for p, group in _parameters(function)}
    )


class _Command(TyperCommand):
    """For an option such as `--android [SERIAL]`, judges whether the next word is its value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for option in self.params:
            if option.param_type_name == "option" and (option.metavar or "").startswith("[") and option.opts[0] in args:
                at = args.index(option.opts[0])
                if not self._has_value(ctx, args, at):
                    args = [*args[:at], f"{args[at]}=", *args[at + 1 :]]
        return super().parse_args(ctx, args)

    def _has_value(self, ctx: Any, args: list[str], at: int) -> bool:
        word = args[at + 1] if at + 1 < len(args) else ""
        if not _NAME.fullmatch(word):
            return False
        given, _, _ = self.make_parser(ctx).parse_args(list(args))
        # A task of one word, or a run's id, looks like a serial.
        missing = [p for p in self.params if p.param_type_name == "argument" and not isinstance(given[p.name], str)]
        return not any(parameter.required or (parameter.name == "run" and _names_a_run(word)) for parameter in missing)


def _names_a_run(word: str) -> bool:
    from longtap.journal.home import run_folders

    return any(word in folder.name for folder in run_folders())
