"""What a step was given to work from: its own words, the values that it names, and the other values in reach."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from msgspec import Struct, structs

from longtap.agent.safety.guards import expressions
from longtap.agent.session import Session
from longtap.core.command import Command
from longtap.core.errors import StepError
from longtap.core.names import field_name
from longtap.core.values import Value
from longtap.program import show
from longtap.program.syntax import Expr, Open, Step, Text

_FIELD = re.compile(r"(?<=\w)(?:\.([^\W\d]\w*)|\[(['\"])(.+?)\2\])")


class UnlearnableError(Exception):
    """What the model did cannot safely be repeated. The message says why."""


def key_of(step: Step) -> str:
    return " ".join(step.source.split())


def digest(task: str) -> str:
    return hashlib.sha256(" ".join(task.split()).encode()).hexdigest()[:16]


def uses(source: str, expression: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(_plain(expression))}(?![\w\[])", _plain(source)) is not None


def _plain(source: str) -> str:
    """`row.First_Name` and `row["First Name"]` as `row.first_name`."""
    return _FIELD.sub(lambda found: "." + field_name(found[1] or found[3]), source)


def value_of(session: Session, expression: str) -> str | None:
    with suppress(StepError):
        return show(session.scope.evaluate(Expr(expression)))
    return None


class Givens:
    """Values are held as text, by the expression that gives them. No secret is among them."""

    def __init__(self, session: Session, step: Step) -> None:
        self.session, self.step = session, step
        self.wording = " ".join([*_literals(step.statement), step.keep.name if step.keep else ""])
        variables = {
            name: value
            for name, value in session.scope.visible().items()
            if name not in session.secrets.values and not (step.keep and name == step.keep.name)
        }
        self.loose = dict(scalars(variables))
        """Values that the step does not name, though a model may have taken them from its prompt."""
        self.named: dict[str, str] = {}
        spelled_out = set(re.findall(r"\w+", self.wording)) & self.loose.keys()
        for source in [*(expr.source.strip() for expr in expressions(step.statement)), *sorted(spelled_out)]:
            is_whole_record = isinstance(variables.get(source), dict)
            text = None if is_whole_record or source in session.secrets.values else value_of(session, source)
            if text is not None:
                self.named[source] = text
                self.loose.pop(_plain(source), None)

    @property
    def values(self) -> dict[str, str]:
        return self.named | self.loose

    @cached_property
    def other_steps(self) -> str:
        """The program's lines that act or branch, apart from this one."""
        steps = (step for step in self.session.program.walk() if step.id != self.step.id)
        return "\n".join(step.source for step in steps if not step.source.lower().startswith(("expect", "answer")))

    @property
    def is_open(self) -> bool:
        return isinstance(self.step.statement, Open)

    @property
    def is_mend(self) -> bool:
        return isinstance(self.step.statement, Command)


def scalars(variables: dict[str, Value]) -> Iterator[tuple[str, str]]:
    """Each plain value and each field of a record, with an expression for it."""
    for name, value in variables.items():
        if isinstance(value, dict):
            for key, cell in value.items():
                if not isinstance(cell, dict | list):
                    yield f"{name}.{field_name(key)}", show(cell)
        elif not isinstance(value, list):
            yield name, show(value)


def _literals(node: object) -> Iterator[str]:
    if isinstance(node, Text):
        yield from (part for part in node.parts if isinstance(part, str))
    elif isinstance(node, Struct):
        for part in structs.astuple(node):
            yield from _literals(part)
