"""What can stand in for a model call, and its store. A change to these types needs a new FORMAT_VERSION."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct, json

from longtap.memory.database import Database

FORMAT_VERSION = 1
MOST_PER_KEY = 40
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS learned (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, key TEXT NOT NULL, record TEXT NOT NULL,
    uses INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS learned_by_key ON learned (kind, key);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Page(Struct, frozen=True, omit_defaults=True):
    """A kind of screen, without the data that it happened to show."""

    app: str
    path: tuple[str, ...] | None = None
    """The parts of its address, with `*` for one that varies. None stands for any page of the app."""
    controls: frozenset[str] = frozenset()
    dialog: frozenset[str] | None = None
    """The words of the dialog in front."""
    varies: bool = False
    """True if these words and controls are only the ones that several such pages had in common."""


class Move(Struct, frozen=True, omit_defaults=True):
    """One exact step of a skill."""

    readings: Annotated[tuple[str, ...], Meta(min_length=1)]
    """The line, in each way that fits the examples so far. It is replayed only when all give the same step."""
    pages: tuple[Page, ...] = ()
    """Where it may run. Empty means anywhere."""
    blank: bool = False
    """Whether the field that it types into must be empty."""
    optional: bool = False
    """It answers a dialog, which may not come every time."""


class _Record(Struct, frozen=True, omit_defaults=True, tag=True):
    key: str
    app: str


class Skill(_Record, frozen=True):
    """One way to do the step whose words are `key`."""

    moves: Annotated[tuple[Move, ...], Meta(min_length=1)]
    pins: dict[str, str] = {}
    """Values that may have decided the moves, by expression. They must be the same for a replay."""
    task: str = ""
    """The digest of the task, if a move took a constant from it."""


class Verdict(_Record, frozen=True):
    """One answer to the worded condition `key`, with the exact conditions that were true at the time."""

    page: Page
    truths: frozenset[str]
    answer: bool


class Dismissal(_Record, frozen=True):
    """The button that closes the pop-up whose words are `key`."""

    label: str


class Plan(_Record, frozen=True):
    """The program that carried out the task `key`."""

    inputs: tuple[str, ...]
    """The variables and columns that it was given."""
    source: str


Learned = Skill | Verdict | Dismissal | Plan
_decode = json.Decoder(Learned).decode


class LearnedStore(Database):
    """Several runs can use it at once."""

    def __init__(self) -> None:
        super().__init__("learned.db", _SCHEMA, FORMAT_VERSION)

    def find[R: Learned](self, kind: type[R], key: str) -> dict[int, R]:
        """By id, the newest first."""
        query = "SELECT id, record FROM learned WHERE kind = ? AND key = ? ORDER BY id DESC"
        rows = self._db.execute(query, (kind.__name__, key))
        return {number: json.decode(record, type=kind) for number, record in rows}

    def entries(self) -> Iterator[tuple[int, Learned, int]]:
        """Each record with its id and its number of uses, oldest first."""
        rows = self._db.execute("SELECT id, record, uses FROM learned ORDER BY id")
        return ((number, _decode(record), uses) for number, record, uses in rows)

    def add(self, record: Learned) -> int:
        """Returns its id. Past `MOST_PER_KEY`, the least used of the others goes."""
        place = (type(record).__name__, record.key)
        if twin := next((n for n, other in self.find(type(record), record.key).items() if other == record), None):
            return twin
        self._db.execute(
            "DELETE FROM learned WHERE id IN"
            " (SELECT id FROM learned WHERE kind = ? AND key = ? ORDER BY uses DESC, id DESC LIMIT -1 OFFSET ?)",
            (*place, MOST_PER_KEY - 1),
        )
        insert = "INSERT INTO learned (kind, key, record) VALUES (?, ?, ?) RETURNING id"
        return int(self._db.execute(insert, (*place, json.encode(record).decode())).fetchall()[0][0])

    def count_use(self, number: int) -> None:
        self._db.execute("UPDATE learned SET uses = uses + 1 WHERE id = ?", (number,))

    def forget(self, *numbers: int) -> None:
        self._db.executemany("DELETE FROM learned WHERE id = ?", zip(numbers))
