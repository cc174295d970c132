"""The tree that a program parses to."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from longtap.core.command import Command, StateTest


class Expr(Struct, frozen=True):
    """What stands between `{` and `}`."""

    source: str


class Text(Struct, frozen=True):
    """Literal pieces and expressions, joined when the step runs."""

    parts: tuple[str | Expr, ...]


class Worded(Struct, frozen=True):
    """A condition in plain words, which a model judges on the screen."""

    words: Text


type Condition = Expr | StateTest[Text] | Worded


class ValueType(Struct, frozen=True):
    """`number`, `list of text`, `list of (sender, amount: number)`."""

    kind: Literal["text", "number", "yes/no", "date", "list", "record"]
    item: ValueType | None = None
    fields: tuple[tuple[str, ValueType | None], ...] = ()


class Keep(Struct, frozen=True):
    """`-> name: type`."""

    name: str
    type: ValueType | None = None


class Open(Struct, frozen=True):
    """A step in plain words, without its `do` and its `-> name`."""

    words: Text


class Expect(Struct, frozen=True):
    """`expect C`. The forms that take quoted text alone are commands."""

    condition: Condition


class Assign(Struct, frozen=True):
    how: Literal["set", "append", "extend"]
    name: str
    value: Expr | Text


class Answer(Struct, frozen=True):
    value: Expr | Text


class Fail(Struct, frozen=True):
    reason: Expr | Text


class ForEach(Struct, frozen=True):
    name: str
    source: Expr


class Repeat(Struct, frozen=True):
    times: Expr


class While(Struct, frozen=True):
    condition: Condition


class Branch(Struct, frozen=True):
    """`if C:`, `otherwise if C:` or `otherwise:`. Each is a step of its own, and a chain is adjacent siblings."""

    condition: Condition | None
    otherwise: bool = False


class Jump(Struct, frozen=True):
    kind: Literal["break", "continue"]


class Define(Struct, frozen=True):
    name: str
    parameters: tuple[str, ...]


class Call(Struct, frozen=True):
    name: str
    arguments: tuple[Expr | Text, ...]


class Return(Struct, frozen=True):
    value: Expr | Text | None = None


type Statement = (
    Command[Text] | Open | Expect | Assign | Answer | Fail | ForEach | Repeat | While | Branch | Jump | Define | Call
    | Return
)  # fmt: skip


class Step(Struct, frozen=True):
    id: str
    """Its number in the tree, such as `1.7.1`."""
    line: int
    source: str
    """The line as written, without its indentation."""
    statement: Statement
    keep: Keep | None = None
    body: tuple[Step, ...] = ()

    def walk(self) -> Iterator[Step]:
        yield self
        for child in self.body:
            yield from child.walk()


class Program(Struct, frozen=True):
    source: str
    steps: tuple[Step, ...]

    def walk(self) -> Iterator[Step]:
        for step in self.steps:
            yield from step.walk()


def is_held_instruction(step: Step) -> bool:
    """Whether it is `do {item}`, of which nothing is known in advance."""
    return isinstance(step.statement, Open) and [type(part) for part in step.statement.words.parts] == [Expr]
