"""Keeps a model's replies on disk, so that no request is paid for twice."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import json, msgpack

from longtap.core.errors import InputError
from longtap.core.model import Model, Reply, Request

FORMAT_VERSION = 1
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS replies (request BLOB PRIMARY KEY, reply TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
"""


class CachedModel:
    def __init__(self, model: Model, server: str | None, db: sqlite3.Connection) -> None:
        self.name, self._model, self._server, self._db = model.name, model, server, db
        self.fresh_calls = 0

    async def complete(self, request: Request) -> Reply:
        key = hashlib.sha256(msgpack.encode((self.name, self._server, request))).digest()
        if row := self._db.execute("SELECT reply FROM replies WHERE request = ?", (key,)).fetchone():
            return json.decode(row[0], type=Reply)
        reply = await self._model.complete(request)
        self.fresh_calls += 1
        self._db.execute("INSERT OR IGNORE INTO replies VALUES (?, ?)", (key, json.encode(reply)))
        return reply

    async def close(self) -> None:
        await self._model.close()


@contextmanager
def cached(model: Model, server: str | None, file: Path) -> Iterator[CachedModel]:
    with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as db:
        try:
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise InputError(f"{file} was stored by a newer longtap. Upgrade to use it.")
            db.executescript(f"{_SCHEMA} PRAGMA synchronous = NORMAL;")
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"Cannot read {file}: {error}. It only holds cached replies, and can be removed."
            ) from error
        yield CachedModel(model, server, db)
