"""What the interpreter tells whoever drives it, and the position that it can be restarted from."""

from typing import Literal

from msgspec import Struct

from longtap.core.command import StateTest
from longtap.core.values import Value
from longtap.program.syntax import Step, Text, Worded


class Item(Struct, frozen=True, omit_defaults=True):
    """One pass of the outermost loop, or one step outside any loop."""

    key: str
    """Unique in the run."""
    step: str
    index: int | None = None
    """Which pass, from 1."""
    total: int | None = None
    variable: str | None = None
    value: Value = None


class Block(Struct, frozen=True, omit_defaults=True):
    """A loop, branch or call that has been entered and not yet left."""

    kind: Literal["loop", "branch", "call"]
    step: str
    index: int = 0
    """The passes begun."""
    total: int | None = None


class Cursor(Struct, frozen=True, omit_defaults=True):
    at: str = "1"
    """The id of the next step. One past a block's last step means that the block is over."""
    blocks: tuple[Block, ...] = ()
    item: Item | None = None
    """Without its value, which may be large and so is kept with the variables."""
    finished: bool = False
    rewrites: int = 0
    """How often a rewrite has put a block where an item had begun. It keeps later keys unique."""


class Perform(Struct, frozen=True):
    """Carry out a command or an open step, then call `complete`."""

    step: Step


class Judge(Struct, frozen=True):
    """Judge a condition on the screen, then call `decide`."""

    step: Step
    condition: StateTest[Text] | Worded


class Computed(Struct, frozen=True):
    """The interpreter ran this step itself."""

    step: Step
    note: str


class ItemStarted(Struct, frozen=True):
    item: Item


class ItemEnded(Struct, frozen=True):
    item: Item


class Finished(Struct, frozen=True):
    answer: Value = None


type Event = Perform | Judge | Computed | ItemStarted | ItemEnded | Finished
