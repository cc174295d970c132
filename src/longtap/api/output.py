"""The files that a run writes for its user: what it gathered, and how each item ended."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from longtap.api.results import ItemResult, Result
from longtap.core.errors import InputError
from longtap.core.values import Value
from longtap.program.syntax import Answer, Assign, Expr, ForEach, Program
from longtap.tables import check_output_path, write_records

type OutputPath = str | os.PathLike[str] | None


class Output(Struct, frozen=True, omit_defaults=True):
    """Absolute paths, so that a resume from another folder writes the same files."""

    records: str | None = None
    outcomes: str | None = None
    sources: tuple[str, ...] = ()
    """The tables that the run read, which no output may replace."""

    @classmethod
    def beside(cls, data: Iterable[object]) -> Output:
        """A workbook's name may end in `#SHEET`."""
        given = (os.fspath(each) for each in data if isinstance(each, str | os.PathLike))
        names = {name for each in given for name in (each, each.partition("#")[0])}
        return cls(sources=tuple(sorted(os.path.realpath(Path(name).expanduser()) for name in names)))

    def changed_to(self, records: OutputPath, outcomes: OutputPath) -> Output:
        """Raises `InputError` now for a file that could not be written later."""
        output = Output(_absolute(records) or self.records, _absolute(outcomes) or self.outcomes, self.sources)
        taken = set(self.sources)
        for path in filter(None, (output.records, output.outcomes)):
            check_output_path(path)
            if os.path.realpath(path) in taken:
                raise InputError(f"Cannot write {path}: the run already reads or writes that file.")
            taken.add(os.path.realpath(path))
        return output

    def write(self, result: Result, program: Program | None) -> None:
        if self.outcomes:
            write_records(self.outcomes, _outcomes(result.items))
        if self.records:
            gathered = _gathered(result, program)
            write_records(self.records, _outcomes(result.items) if gathered is None else gathered)


def _absolute(path: OutputPath) -> str | None:
    return None if path is None else str(Path(path).expanduser().absolute())


def _gathered(result: Result, program: Program | None) -> list[Value] | None:
    """The answer, or else the list that the program was to answer with or last filled for its own sake."""
    if isinstance(result.answer, list):
        return result.answer
    answered, added, kept, looped = [], [], [], set()
    for step in program.walk() if program else ():
        match step.statement:
            case Answer(Expr(source)):
                answered.append(source.strip())
            case Assign(how="append" | "extend", name=name):
                added.append(name)
            case ForEach(source=Expr(source)):
                looped.add(source.strip())
        if step.keep and "." not in step.id:
            kept.append(step.keep.name)
    for name in [*answered[::-1], *(name for name in [*added[::-1], *kept[::-1]] if name not in looped)]:
        if isinstance(value := result.variables.get(name), list):
            return value
    return [result.answer] if isinstance(result.answer, dict) else None


def _outcomes(items: list[ItemResult]) -> list[Value]:
    """A step outside any loop is worth a row only if it went wrong, or if there is no loop."""
    has_loop = any(item.index for item in items)
    return [_row(item) for item in items if item.index or item.outcome != "done" or not has_loop]


def _row(item: ItemResult) -> Value:
    own: dict[str, Value] = {"outcome": item.outcome, "reason": item.reason, "frame": item.frame}
    place: dict[str, Value] = {"item": item.index, "step": item.step}
    fields = item.value if isinstance(item.value, dict) else {} if item.value is None else {"value": item.value}
    return place | {f"data_{name}" if name in own | place else name: value for name, value in fields.items()} | own
