"""Finds, in a stopped run's journal, the place from which it can go on without doing anything twice."""

from collections.abc import Iterable

from msgspec import Struct, structs

from longtap.agent.resuming.footing import Footing, Place
from longtap.core.action import Action
from longtap.core.values import Value
from longtap.journal.events import Absent, Begun, Entry, Given, Intended, ItemBegan, ItemClosed, ProgramSet, Saved
from longtap.program import Change, Cursor, Item, apply_change


class Mark(Struct, frozen=True):
    """The state of the run at one moment."""

    cursor: Cursor | None
    changes: list[Change]
    """The history of the variables, which marks share. The first `count` changes are before this mark."""
    count: int
    place: Place
    sent: int
    """How many actions of the item under way may have submitted something by then."""

    @property
    def variables(self) -> dict[str, Value]:
        variables: dict[str, Value] = {}
        for change in self.changes[: self.count]:
            apply_change(variables, change)
        return variables


class Attempt(Struct, eq=False):
    """An item that was begun and is not done. Between items, `item` is None."""

    item: Item | None
    start: Mark
    sent: list[tuple[str, Action]] = []
    """Its actions that may have submitted something, each with its step."""
    absent: Absent | None = None


class Restart:
    """A view of the journal."""

    given: Given
    latest: Mark
    """After the last step that ended."""
    attempt: Attempt

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.source = ""
        """The program, or nothing if the run stopped before it had one."""
        self.failed: dict[str, Attempt] = {}
        """The items that --keep-going set aside, by their keys."""
        self.absent: Absent | None = None
        """What was not on the screen before the last action, even if that action's item is done."""
        self._footing = Footing()
        self._changes: list[Change] = []
        self._cursor: Cursor | None = None
        self._boundary: Mark | None = None
        self._again: Attempt | None = None
        self._meant_location = ""
        """Until a resume acts. If the app sent it elsewhere, such as to a login, the next must not begin there."""
        for entry in entries:
            self._absorb(entry)
        self._stop()

    @property
    def mark(self) -> Mark:
        """Where to begin. Input that was never sent is gone with the page, so the items that gave it run again."""
        return self._boundary or self.attempt.start

    def _absorb(self, entry: Entry) -> None:
        event, stored, sent = entry.event, self._footing.stored, self._footing.sent
        if isinstance(event, Begun):
            self._stop()
            self._meant_location = event.location
        elif isinstance(event, Intended):
            self._meant_location = ""
            self.absent = self.absent if self.absent and self.absent.step == entry.position.step else None
        self._footing.absorb(entry)
        match event:
            case Given():
                self.given = event
            case ItemBegan(item=item, again=True):
                self._again = self.failed[item.key]
            case ItemClosed(item=item, outcome=outcome) if item.key in self.failed:
                self.failed[item.key].sent, self._again = sent, None
                if outcome != "failed":
                    del self.failed[item.key]
            case _ if self._again:
                pass
            case ProgramSet(source=source):
                self.source = source
            case Saved(cursor=cursor, changes=changes, afresh=afresh):
                self._cursor, self._changes = cursor, [] if afresh else self._changes
                self._changes += changes
                self.latest = self._mark()
                if afresh:
                    self._pass_boundary(None, stored=True)
            case ItemBegan(item=item):
                self.failed.pop(item.key, None)
                self._pass_boundary(item, stored)
            case ItemClosed(item=item, outcome=outcome, set_aside=set_aside) if outcome != "failed" or set_aside:
                if set_aside:
                    self.failed[item.key] = Attempt(item, self.attempt.start, sent)
                self._pass_boundary(None, stored or (set_aside and bool(sent)))
            case Absent():
                self.absent = self.attempt.absent = event

    def _stop(self) -> None:
        """A process ended here."""
        self._footing.cut_off()
        if self._again:
            self._again.sent, self._again, self._footing.sent = self._footing.sent, None, []
        elif self.source:
            self.attempt.sent = list(self._footing.sent)

    def _mark(self) -> Mark:
        place = structs.replace(self._footing.place, location=self._meant_location or self._footing.place.location)
        return Mark(self._cursor, self._changes, len(self._changes), place, len(self._footing.sent))

    def _pass_boundary(self, item: Item | None, stored: bool) -> None:
        self.latest = self._mark()
        self.attempt = Attempt(item, self.latest)
        if stored or not self.latest.place.unsent_input:
            self._boundary = self.latest
