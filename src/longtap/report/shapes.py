"""The data that the page's scripts are given. A field at its default is left out."""

from typing import Literal

from msgspec import Struct, field

from longtap.core.model import Usage
from longtap.core.screen import Box, Direction, Point
from longtap.journal.events import Line, Performer, StoredImage

Kind = Literal["item", "step", "action", "call", "recall", "look", "note"]
Outcome = Literal["done", "failed", "skipped", "replanned", "unfinished", "paused"]


class _Shape(Struct, omit_defaults=True):
    pass


class Frame(_Shape):
    size: tuple[int, int]
    image: str | None
    text: int
    """An index into `Report.texts`."""
    page: str = ""
    location: str = ""
    saw: str = ""
    result: str = ""
    by_model: bool = False
    """True if a model wrote the summaries."""


class Mark(_Shape):
    """What to draw on the frame that an action was aimed at."""

    label: str
    box: Box | None = None
    point: Point | None = None
    destination: Point | None = None
    direction: Direction | None = None


class Call(_Shape):
    purpose: str
    model: str
    system: int
    """An index into `Report.texts`."""
    parts: tuple[str | StoredImage, ...]
    reply: str
    usage: Usage


class Recollection(_Shape):
    lines: tuple[str, ...]
    frame: int | None


class Row(_Shape):
    """A node of the execution tree."""

    kind: Kind
    title: str
    frame: int
    """What was on screen as it began, or 0 before the first frame."""
    start: float
    changes: tuple[int, int]
    """The span of `Report.changes` that it made. Those up to its end give the variables."""
    belief: int
    """An index into `Report.texts`."""
    after: int = 0
    seconds: float = 0
    tokens: int = 0
    outcome: Outcome = "done"
    by: Performer | None = None
    note: str = ""
    error: str = ""
    item: str = ""
    """The key of the item that it stands for."""
    step: str = ""
    program: int = 0
    depth: int = 0
    mark: Mark | None = None
    call: Call | None = None
    recalled: Recollection | None = None
    lines: tuple[Line, ...] = ()
    children: list[Row] = field(default_factory=list)


class ProgramLine(_Shape):
    text: str
    step: str = ""


class Listing(_Shape):
    lines: list[ProgramLine]
    why: str


class VariableChange(_Shape):
    """Values travel as text, since a browser would round large numbers."""

    how: Literal["set", "extend", "unset", "reset"]
    name: str = ""
    value: str | list[str] | dict[str, str] = ""


class Summary(Struct):
    run: str
    name: str
    started: float
    status: str
    reason: str
    answer: str
    seconds: float
    actions: int
    model_calls: int
    usage: Usage
    passes: dict[str, int]
    """How many passes of the outermost loop last ended in each way."""


class Report(Struct):
    summary: Summary
    programs: list[Listing]
    rows: list[Row]
    frames: list[Frame]
    changes: list[VariableChange]
    texts: list[str]
    opening: tuple[int, ...]
    """The path through `rows` to the one that the page opens at."""
