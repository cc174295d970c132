"""One of memory's SQLite files, which several runs can use at once."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from filelock import FileLock

from longtap.core.errors import InputError
from longtap.journal.home import home_folder


class Database:
    def __init__(self, name: str, schema: str, format_version: int) -> None:
        self._db = _open(name, schema, format_version)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self._db.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise InputError(f"A store in {home_folder('memory')} cannot be used: {error}.") from error

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Keeps other runs from writing between a read and the write that rests on it."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield


def _open(name: str, schema: str, format_version: int) -> sqlite3.Connection:
    """`schema` makes a new file, and sets its `user_version`."""
    path = home_folder("memory") / name
    try:
        path.touch(mode=0o600)
        db = sqlite3.connect(path, timeout=60, isolation_level=None)
        # SQLite does not wait for its turn to switch a new file to WAL.
        with FileLock(path.with_suffix(".lock"), mode=0o600):
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) == 0:
                db.executescript(schema)
    except (sqlite3.DatabaseError, OSError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from error
    if version > format_version:
        raise InputError(f"{path} was stored by a newer longtap (format {version}). Upgrade to open it.")
    db.execute("PRAGMA synchronous = NORMAL")
    db.execute("PRAGMA secure_delete = ON")
    return db
