"""The vector index of one shelf: keys in cells of like intent, each cell a blob in the store's own SQLite file.

A search reads the cells nearest to its intent, and scores every key in them by intent and screen. So lambda is free
to change, nothing is held in memory between searches, and the index changes in the same transaction as the entries.
"""

import sqlite3
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from longtap.memory.clusters import Vectors, find_centres, nearest

CELL_SIZE = 500
KEYS_SCORED = 8000
"""A search reads cells until it has this many keys, so that it is exact on a smaller shelf."""
GROWTH = 4
"""A shelf is clustered again each time that it has grown by this factor."""
type Keys = NDArray[np.void]


class Match(NamedTuple):
    id: int
    score: float
    intent: float


def _layout(intent_size: int, screen_size: int) -> np.dtype[np.void]:
    parts = [("intent", "i1", (intent_size,)), ("screen", "i1", (screen_size,))]
    return np.dtype([("intent_scale", "<f4"), ("screen_scale", "<f4"), *parts])


def pack(intents: Vectors, screens: Vectors) -> Keys:
    """Unit vectors as a byte per dimension. A row of zeros means that there is no screen."""
    keys = np.zeros(len(intents), _layout(intents.shape[1], screens.shape[1]))
    for part, vectors in (("intent", intents), ("screen", screens)):
        keys[f"{part}_scale"] = scale = np.abs(vectors).max(axis=1, initial=0) / 127
        keys[part] = np.rint(vectors / np.where(scale, scale, 1)[:, None])
    return keys


def _similarity(keys: Keys, part: str, vector: Vectors) -> Vectors:
    similarity: Vectors = keys[part].astype(np.float32) @ vector * keys[f"{part}_scale"]
    return similarity


class Index:
    """The caller holds a transaction."""

    def __init__(self, db: sqlite3.Connection, shelf: str) -> None:
        self._db, self._shelf = db, shelf

    def newest(self, encoder: str) -> int:
        """The id of the last entry that this encoder has indexed."""
        query = "SELECT newest FROM shelves WHERE shelf = ? AND encoder = ?"
        return int((self._db.execute(query, (self._shelf, encoder)).fetchone() or [0])[0])

    def use(self, encoder: str) -> None:
        """Drops the keys of any other encoder."""
        if not self.newest(encoder):
            self._clear()
            self._db.execute("INSERT OR REPLACE INTO shelves VALUES (?, ?, 0, 0, 0)", (self._shelf, encoder))

    def add(self, ids: NDArray[np.int64], keys: Keys) -> None:
        grow = "UPDATE shelves SET newest = ?, size = size + ? WHERE shelf = ? RETURNING size, clustered_at"
        ((size, clustered_at),) = self._db.execute(grow, (int(ids.max()), len(ids), self._shelf)).fetchall()
        if size >= GROWTH * max(clustered_at, CELL_SIZE):
            ids, keys = self._take_all(ids, keys, size)
            centres = find_centres(keys["intent"], size // CELL_SIZE)
            self._db.execute("INSERT INTO centres VALUES (?, ?)", (self._shelf, centres.astype("<f4").tobytes()))
            self._db.execute("UPDATE shelves SET clustered_at = size WHERE shelf = ?", (self._shelf,))
        homes = nearest(keys["intent"], self._centres(keys["intent"].shape[1]))
        for number in np.unique(homes).tolist():
            rows, (old_ids, old_keys) = np.flatnonzero(homes == number), self._cell(number)
            self._write(number, old_ids + ids[rows].astype("<i8").tobytes(), old_keys + keys[rows].tobytes())

    def remove(self, *entries: int) -> None:
        gone = np.array(entries)
        cells = self._db.execute("SELECT number, ids FROM cells WHERE shelf = ?", (self._shelf,))
        for number in [number for number, ids in cells if np.isin(np.frombuffer(ids, "<i8"), gone).any()]:
            id_bytes, key_bytes = self._cell(number)
            ids = np.frombuffer(id_bytes, "<i8")
            keys, stay = np.frombuffer(key_bytes, np.uint8).reshape(len(ids), -1), ~np.isin(ids, gone)
            self._write(number, ids[stay].tobytes(), keys[stay].tobytes())
            self._db.execute("UPDATE shelves SET size = size - ? WHERE shelf = ?", (int((~stay).sum()), self._shelf))

    def search(self, intent: Vectors, screen: Vectors, intent_weight: float, floor: float, most: int) -> list[Match]:
        """The best first, of those whose intent reaches `floor`. Where a screen is missing, intent stands for it."""
        layout, found, scored = _layout(len(intent), len(screen)), [], 0
        for number in np.argsort(-(self._centres(len(intent)) @ intent)).tolist():
            ids, key_bytes = self._cell(number)
            keys = np.frombuffer(key_bytes, layout)
            by_intent = by_screen = _similarity(keys, "intent", intent)
            if screen.any():
                by_screen = np.where(keys["screen_scale"], _similarity(keys, "screen", screen), by_intent)
            found.append(
                (np.frombuffer(ids, "<i8"), intent_weight * by_intent + (1 - intent_weight) * by_screen, by_intent)
            )
            if (scored := scored + len(keys)) >= KEYS_SCORED:
                break
        numbers, scores, intents = map(np.concatenate, zip(*found, strict=True))
        passing = np.flatnonzero(intents >= floor)
        best = passing[np.argsort(-scores[passing])[:most]]
        return [Match(int(numbers[row]), float(scores[row]), float(intents[row])) for row in best]

    def _centres(self, size: int) -> Vectors:
        row = self._db.execute("SELECT centres FROM centres WHERE shelf = ?", (self._shelf,)).fetchone()
        return np.frombuffer(row[0], "<f4").reshape(-1, size) if row else np.zeros((1, size), np.float32)

    def _cell(self, number: int) -> tuple[bytes, bytes]:
        query = "SELECT ids, keys FROM cells WHERE shelf = ? AND number = ?"
        return self._db.execute(query, (self._shelf, number)).fetchone() or (b"", b"")

    def _write(self, number: int, ids: bytes, keys: bytes) -> None:
        self._db.execute("INSERT OR REPLACE INTO cells VALUES (?, ?, ?, ?)", (self._shelf, number, ids, keys))

    def _take_all(self, ids: NDArray[np.int64], keys: Keys, size: int) -> tuple[NDArray[np.int64], Keys]:
        """Empties the cells, and returns their keys after the given ones."""
        at, all_ids, all_keys = len(ids), np.empty(size, np.int64), np.empty(size, keys.dtype)
        all_ids[:at], all_keys[:at] = ids, keys
        for id_bytes, key_bytes in self._db.execute("SELECT ids, keys FROM cells WHERE shelf = ?", (self._shelf,)):
            rows = slice(at, at := at + len(id_bytes) // 8)
            all_ids[rows], all_keys[rows] = np.frombuffer(id_bytes, "<i8"), np.frombuffer(key_bytes, keys.dtype)
        self._clear()
        return all_ids, all_keys

    def _clear(self) -> None:
        self._db.execute("DELETE FROM cells WHERE shelf = ?", (self._shelf,))
        self._db.execute("DELETE FROM centres WHERE shelf = ?", (self._shelf,))
