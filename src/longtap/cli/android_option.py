"""`--android [SERIAL]`. Typer has no options whose value may be left out, so the word after it is judged here."""

import re
from typing import Any

from typer.core import TyperCommand

_SERIAL = re.compile(r"[\w\[][\w.:%\[\]-]*(?<!\.steps)", re.ASCII | re.IGNORECASE)


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if "--android" in args:
            at = args.index("--android")
            if not self._has_serial(ctx, args, at):
                args = [*args[:at], "--android=", *args[at + 1 :]]
        return super().parse_args(ctx, args)

    def _has_serial(self, ctx: Any, args: list[str], at: int) -> bool:
        word = args[at + 1] if at + 1 < len(args) else ""
        if not _SERIAL.fullmatch(word):
            return False
        given, _, _ = self.make_parser(ctx).parse_args(list(args))
        # A task of one word, or a run's id, looks like a serial.
        missing = [p for p in self.params if p.param_type_name == "argument" and not isinstance(given[p.name], str)]
        return not any(parameter.required or (parameter.name == "run" and _names_a_run(word)) for parameter in missing)


def _names_a_run(word: str) -> bool:
    from longtap.journal.home import run_folders

    return any(word in folder.name for folder in run_folders())
