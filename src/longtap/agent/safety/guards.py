"""What a model may not write, in a turn or in a plan."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct, structs

from longtap.core.command import Command
from longtap.core.echoes import UNCOMMON_FROM
from longtap.core.secrets import Secrets
from longtap.core.values import Value
from longtap.program.expressions import parse_expression
from longtap.program.syntax import Assign, Call, Define, Expr, ForEach, Open, Program, Step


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


def echo_misuse(line: Step, step: Step, variables: Mapping[str, Value], secrets: Secrets) -> str | None:
    """Text that was read from a page may hold a secret too. A short one is let pass, as it may be a common word."""
    written = {expr.source.strip() for expr in expressions(step.statement)}
    for source in {expr.source.strip() for expr in expressions(line.statement)} - written if secrets else ():
        for name in variables.keys() & re.findall(r"\w+", source):
            row = r"(\[-?\d+\])?" if isinstance(variables[name], list) else ""
            if re.fullmatch(rf"{name}{row}(\.\w+)*", source):
                continue
            if any(len(secrets.values[held]) >= UNCOMMON_FROM for held in secrets.names_in(repr(variables[name]))):
                return f"{name} holds a secret, so it can only be used whole, or by its rows and fields."
    return None


def function_misuse(line: Step, step: Step, functions: Iterable[str]) -> str | None:
    """A user's function can do anything, and a page's text may steer a turn. So it repeats only its step's calls."""
    written = {expr.source.strip() for expr in expressions(step.statement)}
    for expr in expressions(line.statement):
        used = {node.id if isinstance(node, ast.Name) else getattr(node, "attr", "") for node in _callees(expr)}
        if (names := used.intersection(functions)) and expr.source.strip() not in written:
            return f"{min(names)}() can be called only as the current step of the program writes it."
    return None


def _callees(expr: Expr) -> Iterator[ast.expr]:
    for node in ast.walk(parse_expression(expr.source)):
        if isinstance(node, ast.Call):
            yield from (node.func, *(keyword.value for keyword in node.keywords if keyword.arg == "key"))


def is_vouched_for(step: Step, running: Program, users: str) -> bool:
    """Whether the user wrote this step, and its values come from the user's data alone."""
    written = {line.strip() for line in users.splitlines()}
    steps = list(running.walk())
    parameters = {s.statement.name: s.statement.parameters for s in steps if isinstance(s.statement, Define)}
    tainted: set[str] = {each.keep.name for each in steps if each.keep}

    def is_clean(each: Step) -> bool:
        return each.source in written and not tainted & names_read_by(each)

    count = -1
    while count < len(tainted):
        count = len(tainted)
        for statement in (each.statement for each in steps if not is_clean(each)):
            if isinstance(statement, Assign | ForEach):
                tainted.add(statement.name)
            elif isinstance(statement, Call):
                tainted.update(parameters.get(statement.name, ()))
    return is_clean(step)


def names_read_by(step: Step) -> set[str]:
    return {name for expr in expressions(step.statement) for name in re.findall(r"(?<![\w.])\w+", expr.source)}


def expressions(node: object) -> Iterator[Expr]:
    if isinstance(node, Expr):
        yield node
    elif isinstance(node, Struct | tuple):
        for part in structs.astuple(node) if isinstance(node, Struct) else node:
            yield from expressions(part)
