"""What a model may not write, in a turn or in a plan."""

import re
from collections.abc import Iterator

from msgspec import Struct, structs

from longtap.core.command import Command
from longtap.core.secrets import Secrets
from longtap.program.syntax import Expr, Open, Step


def secret_misuse(step: Step, secrets: Secrets) -> str | None:
    """A secret that is cut up or copied could no longer be recognised, and so no longer hidden."""
    on_screen = isinstance(step.statement, Command | Open)
    for expr in expressions(step.statement):
        for name in secrets.values.keys() & re.findall(r"\w+", expr.source):
            if not (on_screen and expr.source.strip() == name):
                return (
                    f"{name} is a secret. It can only be used whole, as {{{name}}}, in a step that acts on the screen."
                )
    return None


def expressions(node: object) -> Iterator[Expr]:
    if isinstance(node, Expr):
        yield node
    elif isinstance(node, Struct | tuple):
        for part in structs.astuple(node) if isinstance(node, Struct) else node:
            yield from expressions(part)
