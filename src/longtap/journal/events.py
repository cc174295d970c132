"""Everything that the journal records. These types are its format: a change to them needs a new FORMAT_VERSION."""

from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Struct

from longtap.core.action import Action, Effect
from longtap.core.command import Command
from longtap.core.model import Usage
from longtap.core.secrets import VERBATIM
from longtap.core.values import Value
from longtap.program import Change, Cursor, Item

Status = Literal["done", "partly_done", "failed", "paused"]
Performer = Literal["exact", "skill", "model"]


class _Event(Struct, frozen=True, omit_defaults=True, tag=True):
    pass


class Begun(_Event, frozen=True):
    """A process took up the run: once at its start, and once for each resume."""

    task: str
    """The task in words, or empty if the user gave a program."""
    name: str
    today: date
    setup: Annotated[dict[str, Any], VERBATIM]
    """What is needed to open the same device and model again. Its addresses are already sealed."""
    location: str = ""
    """Where a resume means to begin."""


class Given(_Event, frozen=True):
    """What the user gave, stored before anything is opened."""

    program: str
    """Empty for a task in words."""
    variables: dict[str, Value]


class ProgramSet(_Event, frozen=True):
    source: str
    why: str = ""
    """The reason for a replan."""


class Saved(_Event, frozen=True):
    """The interpreter's state: its cursor, and the changes to variables since the last one of these."""

    cursor: Cursor | None
    changes: tuple[Change, ...] = ()
    afresh: bool = False
    """True if the changes start from no variables at all."""


class ItemBegan(_Event, frozen=True):
    item: Item
    again: bool = False
    """True for another try of an item that was set aside."""


class ItemClosed(_Event, frozen=True):
    item: Item
    outcome: Literal["done", "failed", "skipped"]
    reason: str = ""
    frame: int | None = None
    """The one on which it failed."""
    set_aside: bool = False
    """True if it failed and the run went on without it."""


class StepBegan(_Event, frozen=True):
    source: str


class StepEnded(_Event, frozen=True):
    by: Performer
    outcome: str = ""
    """A short account of its result, such as "yes"."""
    error: str | None = None


class Saw(_Event, frozen=True):
    frame: int
    app: str
    location: str
    page: str = ""
    action: str = ""
    """The action that led to this frame, if one did."""
    result: str = ""
    shows: str = ""
    """With `result`, the summaries that the difference from the frame before gives."""


class Summarized(_Event, frozen=True):
    """A summarizer model's account of a frame, and of the action that led to it."""

    frame: int
    saw: str
    result: str = ""


class Absent(_Event, frozen=True):
    """Before a step: the text of the check after it has been on no page of this item, which began on this page."""

    step: str
    check: Command[str]
    location: str
    page: str


class Intended(_Event, frozen=True):
    """On disk before the action is sent. With no `Acted` after it, nobody knows whether it arrived."""

    action: Action


class Acted(_Event, frozen=True):
    effect: Effect | None
    """None if the device refused the action and sent nothing."""
    error: str | None = None


class StoredImage(Struct, frozen=True):
    name: Annotated[str, VERBATIM]


class Called(_Event, frozen=True):
    purpose: str
    model: str
    system: Annotated[str, VERBATIM]
    """The name of the stored text."""
    parts: tuple[str | StoredImage, ...]
    reply: str
    usage: Usage
    seconds: float


class Line(Struct, frozen=True, omit_defaults=True):
    """One step of a model's reply, and how it went."""

    source: str
    outcome: str = ""
    error: str | None = None


class Turned(_Event, frozen=True):
    frame: int
    """The frame that the model was shown."""
    saw: str = ""
    result: str = ""
    lines: tuple[Line, ...] = ()
    feedback: str = ""
    """What the next turn is told: why the reply could not be read, or why its ending was not taken."""
    replayed: bool = False
    """True if the lines came from a learned skill, with no model."""


class LookedBack(_Event, frozen=True):
    """A recall step, and what it found."""

    source: str
    lines: tuple[str, ...]
    frame: int | None = None


class NotLearned(_Event, frozen=True):
    """Why what the model did for this step will not be replayed."""

    why: str


class Believed(_Event, frozen=True):
    app: str
    entries: dict[str, str]
    """An empty value drops the entry."""


class Ended(_Event, frozen=True):
    status: Status
    answer: Value = None
    reason: str = ""
    outage: bool = False
    """True if the device or the model's server failed, and not the job."""


type Event = (
    Begun | ProgramSet | Saved | ItemBegan | ItemClosed | StepBegan | StepEnded | Saw | Intended | Acted | Called
    | Turned | Summarized | LookedBack | Believed | Ended
    | Given | Absent | NotLearned
)  # fmt: skip


class Position(Struct, frozen=True, omit_defaults=True):
    """Where the run stood."""

    step: str = ""
    item: str = ""
    path: tuple[str, ...] = ()
    """The place in the execution tree: a label for each enclosing loop pass, branch or call."""


class Entry(Struct, frozen=True):
    time: float
    position: Position
    event: Event
