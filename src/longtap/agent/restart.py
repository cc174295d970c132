"""Finds, in a stopped run's journal, the place from which it can go on without doing anything twice."""

from collections.abc import Iterable

from msgspec import Struct

from longtap.core.action import Action
from longtap.core.values import Value
from longtap.journal.events import Acted, Entry, Intended, ItemBegan, ItemClosed, ProgramSet, Saved, Saw
from longtap.program import Change, Cursor, Item, apply_change

_LEAVES_NOTHING = frozenset({"open", "back", "home", "switch_tab", "scroll", "reveal", "hover"})


class Mark(Struct, frozen=True):
    """A boundary between items."""

    cursor: Cursor | None
    changes: list[Change]
    """The history of the variables, which marks share. The first `count` changes are before this mark."""
    count: int
    location: str
    unsent_input: bool
    """The page held ticks or text that opening it again would not bring back."""

    @property
    def variables(self) -> dict[str, Value]:
        return _replay(self.changes[: self.count])


class Restart(Struct, frozen=True):
    source: str
    mark: Mark
    item: Item | None
    """The unfinished item."""
    item_start: Mark
    """Where it began. `mark` may be earlier."""
    sent: Action | None
    """Its latest action that may have submitted something."""

    @property
    def variables_at_end(self) -> dict[str, Value]:
        return _replay(self.mark.changes)


def find_restart(entries: Iterable[Entry]) -> Restart | None:
    """None if the run stopped before it had a program."""
    trail = _Trail()
    for entry in entries:
        trail.absorb(entry)
    if not trail.marks:
        return None
    # Input that was never sent is gone with the page, so the items that gave it run again. They sent nothing.
    mark = next((mark for mark in reversed(trail.marks) if not mark.unsent_input), trail.marks[0])
    return Restart(trail.source, mark, trail.item, trail.marks[-1], trail.in_flight or trail.sent)


def _replay(changes: list[Change]) -> dict[str, Value]:
    variables: dict[str, Value] = {}
    for change in changes:
        apply_change(variables, change)
    return variables


class _Trail:
    def __init__(self) -> None:
        self.source = self.location = ""
        self.changes: list[Change] = []
        self.cursor: Cursor | None = None
        self.marks: list[Mark] = []
        """The boundaries with nothing sent between them and the latest one."""
        self.item: Item | None = None
        self.in_flight: Action | None = None
        self.sent: Action | None = None
        """The latest action since the last boundary that may have sent something."""
        self.unsent_input = False

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case ProgramSet(source=source):
                self.source = source
            case Saved(cursor=cursor, changes=changes, afresh=True):
                self.cursor, self.changes, self.marks = cursor, list(changes), []
                self.unsent_input = False
                self._mark(None)
            case Saved(cursor=cursor, changes=changes):
                self.cursor = cursor
                self.changes += changes
            case ItemBegan(item=item):
                self._mark(item)
            case ItemClosed(outcome="done" | "skipped"):
                self._mark(None)
            case Saw(location=location):
                self.unsent_input &= location == self.location
                self.location = location
            case Intended(action=action):
                self.in_flight = None if action.kind in _LEAVES_NOTHING else action
            case Acted(effect=effect):
                if effect and self.in_flight:
                    self.sent = self.sent if effect.harmless else self.in_flight
                    self.unsent_input = effect.harmless
                self.in_flight = None

    def _mark(self, item: Item | None) -> None:
        if self.sent:
            self.marks.clear()
        self.item, self.sent, self.in_flight = item, None, None
        self.marks.append(Mark(self.cursor, self.changes, len(self.changes), self.location, self.unsent_input))
