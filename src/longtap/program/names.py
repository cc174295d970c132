"""Which variables a program's steps write, and which expressions they read."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import astuple

from longtap.program.syntax import Assign, Define, Expr, ForEach, Program, Step


def expressions_in(part: object) -> Iterator[Expr]:
    if isinstance(part, Expr):
        yield part
    elif isinstance(part, Struct | tuple):
        for child in astuple(part) if isinstance(part, Struct) else part:
            yield from expressions_in(child)


def names_set_by(steps: Iterable[Step]) -> set[str]:
    names = set()
    for step in steps:
        match step.statement:
            case Assign("set", name) | ForEach(name):
                names.add(name)
            case Define(_, parameters):
                names.update(parameters)
        if step.keep:
            names.add(step.keep.name)
    return names


def implicit_lists(program: Program) -> list[str]:
    """The names that are only ever added to. They start empty, so a loop that finds nothing still leaves a list."""
    added_to = {step.statement.name for step in program.walk() if isinstance(step.statement, Assign)}
    return sorted(added_to - names_set_by(program.walk()))
