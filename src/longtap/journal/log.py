"""The append-only record of one run: events and frames in SQLite, with images as files named by content."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from pathlib import Path
from typing import Self

from msgspec import json, structs

from longtap.core.errors import InputError, StorageError
from longtap.core.screen import Screen
from longtap.core.secrets import Secrets
from longtap.journal import search
from longtap.journal.events import Entry, Event, Intended, Position
from longtap.journal.home import JOURNAL_FILE, holding_run, storing, write_private
from longtap.journal.redaction import redact

FORMAT_VERSION = 1
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE events (seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, entry TEXT NOT NULL);
CREATE INDEX events_by_kind ON events (kind);
CREATE TABLE screens (name TEXT PRIMARY KEY, screen BLOB NOT NULL);
CREATE TABLE frames (number INTEGER PRIMARY KEY, screen TEXT NOT NULL, image TEXT);
{search.SCHEMA}
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_decode_entry = json.Decoder(Entry).decode


class Journal(AbstractContextManager["Journal"]):
    """Reads a run, also while another process writes it. Secrets appear as `{NAME}`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._db = self._connect()
        try:
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.DatabaseError as error:
            raise InputError(f"The journal of run {self.id} cannot be read: {error}.") from error
        if version > FORMAT_VERSION:
            raise InputError(f"Run {self.id} was stored by a newer longtap (format {version}). Upgrade to open it.")
        if version == 0:
            self._db.executescript(_SCHEMA)

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.folder / JOURNAL_FILE)

    @property
    def id(self) -> str:
        return self.folder.name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def entries(self, *kinds: type[Event]) -> Iterator[Entry]:
        """In order. With `kinds`, only those."""
        names = [kind.__name__ for kind in kinds]
        where = f"WHERE kind IN ({', '.join('?' * len(names))})" if names else ""
        return (
            _decode_entry(row[0]) for row in self._db.execute(f"SELECT entry FROM events {where} ORDER BY seq", names)
        )

    def count(self, kind: type[Event]) -> int:
        return int(self._db.execute("SELECT count(*) FROM events WHERE kind = ?", (kind.__name__,)).fetchone()[0])

    @property
    def frame_count(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(number), 0) FROM frames").fetchone()[0])

    def frame(self, number: int, with_image: bool = True) -> Screen:
        """Frames are numbered from 1. Their elements have no refs, so no device can act on one."""
        query = "SELECT screens.screen, image FROM frames JOIN screens ON name = frames.screen WHERE number = ?"
        row = self._db.execute(query, (number,)).fetchone()
        if row is None:
            raise InputError(f"There is no frame {number}. Run {self.id} has frames 1 to {self.frame_count}.")
        screen = json.decode(zlib.decompress(row[0]), type=Screen)
        return structs.replace(screen, image=self.file(row[1]) if row[1] and with_image else None)

    def image_name(self, number: int) -> str | None:
        name: str | None = self._db.execute("SELECT image FROM frames WHERE number = ?", (number,)).fetchone()[0]
        return name

    def search(self, words: str, most: int = search.MOST_HITS) -> list[search.Hit]:
        return search.Index(self._db).search(words, self.frame_count, most)

    def frames_saying(self, phrase: str, most: int) -> list[int]:
        return search.Index(self._db).frames_saying(phrase, self.frame_count, most)

    def file(self, name: str) -> bytes:
        return (self.folder / "files" / name).read_bytes()

    @property
    def in_use(self) -> bool:
        """Whether a process is driving this run now."""
        try:
            with holding_run(self.folder):
                return False
        except InputError:
            return True


class JournalWriter(Journal):
    """The one writer of a run. Entries wait for `commit`, so what belongs together is stored together."""

    def __init__(self, folder: Path, secrets: Secrets) -> None:
        with ExitStack() as held, storing():
            held.enter_context(holding_run(folder))
            # SQLite gives its side files the mode of the main one.
            (folder / JOURNAL_FILE).touch(mode=0o600)
            super().__init__(folder)
            # Only the newest pages are written again. The figure is in KiB.
            self._db.execute("PRAGMA cache_size = -256")
            (folder / "files").mkdir(mode=0o700, exist_ok=True)
            self._held = held.pop_all()
        self.secrets = secrets
        self.position = Position()
        self.listeners: list[Callable[[Entry], None]] = []
        self._frames = self.frame_count
        self._waiting_entries: list[Entry] = []
        self._waiting_frames: list[tuple[int, Screen, str | None]] = []

    def __exit__(self, *_: object) -> None:
        # The run has already paused for a full disk, and a resume needs only what was committed before.
        with self._held, closing(self._db), suppress(StorageError):
            self.commit()

    def add(self, event: Event) -> None:
        entry = Entry(time.time(), self.position, self.secrets.seal(event))
        self._waiting_entries.append(entry)
        for listener in self.listeners:
            listener(entry)

    def add_frame(self, screen: Screen) -> tuple[int, Screen]:
        """Store a screen. Returns its number, and the screen without secrets."""
        screen = redact(screen, self.secrets)
        image = self.add_file(screen.image) if screen.image else None
        self._frames += 1
        self._waiting_frames.append((self._frames, screen, image))
        return self._frames, screen

    def add_file(self, data: bytes) -> str:
        """Store an image or a text once, and return its name."""
        suffix = {b"\xff\xd8": "jpg", b"\x89P": "png"}.get(data[:2], "txt")
        path = self.folder / "files" / f"{_name_for(data)}.{suffix}"
        if not path.exists():
            write_private(path, data)
        return path.name

    def commit(self) -> None:
        # Any commit survives a killed process. Only an intent is worth the wait for surviving a power cut too.
        durable = any(isinstance(entry.event, Intended) for entry in self._waiting_entries)
        self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        rows = [(type(entry.event).__name__, json.encode(entry).decode()) for entry in self._waiting_entries]
        with storing(), self._db:
            for frame in self._waiting_frames:
                self._store_frame(*frame)
            self._db.executemany("INSERT INTO events (kind, entry) VALUES (?, ?)", rows)
        self._waiting_entries.clear()
        self._waiting_frames.clear()

    def _store_frame(self, number: int, screen: Screen, image: str | None) -> None:
        # Refs differ on each load of a page, and without them like screens are equal.
        elements = tuple(structs.replace(element, ref="") for element in screen.elements)
        groups = tuple(structs.replace(group, ref="") for group in screen.groups)
        plain = json.encode(
            structs.replace(screen, elements=elements, groups=groups, image=None), order="deterministic"
        )
        name = _name_for(plain)
        self._db.execute("INSERT OR IGNORE INTO screens VALUES (?, ?)", (name, zlib.compress(plain)))
        self._db.execute("INSERT INTO frames VALUES (?, ?, ?)", (number, name, image))
        search.Index(self._db).add(number, search.passages_of(screen))


def _name_for(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
