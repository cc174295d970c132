"""The store of rules and experiences. Writing needs no encoder: an entry is indexed when its app is next searched."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec import json, structs

from longtap.memory.database import Database
from longtap.memory.entries import Experience, Memory, same_app

if TYPE_CHECKING:
    from longtap.memory.index import Index

FORMAT_VERSION = 1
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, shelf TEXT NOT NULL, identity TEXT NOT NULL, record TEXT NOT NULL,
    UNIQUE (shelf, identity)
);
CREATE INDEX entries_by_shelf ON entries (shelf);
CREATE TABLE shelves (
    shelf TEXT PRIMARY KEY, encoder TEXT NOT NULL, newest INTEGER NOT NULL, size INTEGER NOT NULL,
    clustered_at INTEGER NOT NULL
);
CREATE TABLE centres (shelf TEXT PRIMARY KEY, centres BLOB NOT NULL);
CREATE TABLE cells (shelf TEXT, number INTEGER, ids BLOB NOT NULL, keys BLOB NOT NULL, UNIQUE (shelf, number));
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_decode = json.Decoder(Memory).decode


def _shelf(kind: type[Memory], app: str) -> str:
    """One app's rules, or its experiences. A search never leaves its shelf."""
    return f"{kind.__name__} {same_app(app)}"


class MemoryStore(Database):
    """Several runs can use it at once. Writes belong inside `changing`."""

    def __init__(self) -> None:
        super().__init__("experience.db", _SCHEMA, FORMAT_VERSION)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All reads inside see the store as it was at one moment."""
        with self._db:
            self._db.execute("BEGIN")
            yield

    def index(self, kind: type[Memory], app: str) -> Index:
        return self._index(_shelf(kind, app))

    def _index(self, shelf: str) -> Index:
        from longtap.memory.index import Index

        return Index(self._db, shelf)

    def has(self, kind: type[Memory], app: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM entries WHERE shelf = ?", (_shelf(kind, app),)).fetchone())

    def get(self, number: int) -> Memory | None:
        row = self._db.execute("SELECT record FROM entries WHERE id = ?", (number,)).fetchone()
        return _decode(row[0]) if row else None

    def next_after(self, number: int, kind: type[Memory], app: str) -> tuple[int, Memory] | None:
        query = "SELECT id, record FROM entries WHERE shelf = ? AND id > ? ORDER BY id LIMIT 1"
        row = self._db.execute(query, (_shelf(kind, app), number)).fetchone()
        return (row[0], _decode(row[1])) if row else None

    def entries(self) -> Iterator[tuple[int, Memory]]:
        """The newest first."""
        rows = self._db.execute("SELECT id, record FROM entries ORDER BY id DESC")
        return ((number, _decode(record)) for number, record in rows)

    def add(self, entry: Memory) -> int:
        """Returns its id. It takes the place of an entry with the same words, unless a person wrote that one."""
        place = (_shelf(type(entry), entry.app), entry.identity)
        if twin := self._db.execute(
            "SELECT id, record FROM entries WHERE (shelf, identity) = (?, ?)", place
        ).fetchone():
            old = _decode(twin[1])
            if old == entry or (entry.run and not old.run):
                return int(twin[0])
            entry = merged(old, entry)
            self.forget(twin[0])
        insert = "INSERT INTO entries (shelf, identity, record) VALUES (?, ?, ?) RETURNING id"
        return int(self._db.execute(insert, (*place, json.encode(entry).decode())).fetchall()[0][0])

    def replace(self, number: int, entry: Memory) -> None:
        """The words and the screen must stay as they are, since the entry is not indexed again."""
        self._db.execute("UPDATE entries SET record = ? WHERE id = ?", (json.encode(entry).decode(), number))

    def count_outcome(self, number: int, succeeded: bool) -> None:
        if entry := self.get(number):
            counts = {"successes": entry.successes + 1} if succeeded else {"failures": entry.failures + 1}
            self.replace(number, structs.replace(entry, **counts))

    def forget(self, *numbers: int) -> None:
        """Many at once, since a cell of the index is written whole."""
        shelves = defaultdict(list)
        for number in numbers:
            for (shelf,) in self._db.execute("DELETE FROM entries WHERE id = ? RETURNING shelf", (number,)).fetchall():
                shelves[shelf].append(number)
        for shelf, gone in shelves.items():
            self._index(shelf).remove(*gone)


def merged(old: Memory, new: Memory) -> Memory:
    """The newer entry with the older one's record, so that only a person can clear a demotion by repeating it."""
    if not new.run:
        return new
    if isinstance(old, Experience) and isinstance(new, Experience):
        new = structs.replace(new, reflection=new.reflection or old.reflection)
    return structs.replace(new, successes=max(old.successes, new.successes), failures=max(old.failures, new.failures))
