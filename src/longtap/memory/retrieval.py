"""SE-GA's retrieval of rules and experiences, with a floor, merging and demotion."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from msgspec import Struct

from longtap.memory.clusters import Vectors
from longtap.memory.encoders import encoders_for
from longtap.memory.entries import EVERY_APP, Experience, Memory, Rule
from longtap.memory.index import Index, pack
from longtap.memory.settings import MemorySettings
from longtap.memory.store import MemoryStore, merged
from longtap.memory.thumbnails import thumbnail

CANDIDATES = 50
"""How many of the most similar are weighed by their record."""
DUPLICATE = 0.95
_NO_SCREEN = np.zeros(0, np.float32)


class Found[M: (Rule, Experience)](Struct, frozen=True):
    id: int
    entry: M
    score: float


class Retriever:
    def __init__(self, store: MemoryStore, settings: MemorySettings) -> None:
        self._store, self._settings, self._encoders = store, settings, encoders_for(settings.encoder)

    def rules(self, app: str, queries: Sequence[str]) -> list[Found[Rule]]:
        """Those of this app and those for every app, each by the query that it is most like."""
        found = [
            each
            for scope in {app, EVERY_APP}
            if self._store.has(Rule, scope)
            for query in queries
            for each in self._rules(scope, self._encoders.text(query))
        ]
        return self._best(list({each.id: each for each in sorted(found, key=lambda each: each.score)}.values()))

    def experiences(self, app: str, task: str, image: bytes | None) -> list[Found[Experience]]:
        if not self._store.has(Experience, app):
            return []
        return self.experiences_like(app, self._encoders.text(task), self._encoders.screen(image and thumbnail(image)))

    def experiences_like(self, app: str, intent: Vectors, screen: Vectors) -> list[Found[Experience]]:
        floor = self._settings.floor
        found = self._search(Experience, app, intent, screen, floor)
        return self._best([each for each, similarity in found if similarity * each.entry.weight >= floor])

    def _rules(self, app: str, intent: Vectors) -> list[Found[Rule]]:
        """A person who gives one app a rule has already said where it fits, so it needs no floor."""
        return [
            each
            for each, similarity in self._search(Rule, app, intent, _NO_SCREEN, -1)
            if (app and not each.entry.run) or similarity * each.entry.weight >= self._settings.rule_floor
        ]

    def _best[M: (Rule, Experience)](self, found: list[Found[M]]) -> list[Found[M]]:
        return sorted(found, key=lambda each: -each.score)[: self._settings.top]

    def _search[M: (Rule, Experience)](
        self, kind: type[M], app: str, intent: Vectors, screen: Vectors, floor: float
    ) -> list[tuple[Found[M], float]]:
        """Each with the similarity of its words alone."""
        with self._current_index(kind, app) as index:
            matches = index.search(intent, screen, self._settings.intent_weight, floor, CANDIDATES) if index else []
            return [
                (Found(match.id, entry, match.score * entry.weight), match.intent)
                for match in matches
                if isinstance(entry := self._store.get(match.id), kind)
            ]

    @contextmanager
    def _current_index(self, kind: type[Memory], app: str) -> Iterator[Index | None]:
        """The shelf's index once it holds every entry, under this encoder. None if it has never held one."""
        store, index = self._store, self._store.index(kind, app)
        while True:
            with store.reading():
                newest = index.newest(self._encoders.name)
                if not (waiting := store.next_after(newest, kind, app)):
                    yield index if newest else None
                    return
            self._file(index, newest, *waiting)

    def _file(self, index: Index, newest: int, number: int, entry: Memory) -> None:
        store, encoders = self._store, self._encoders
        intent = encoders.text(entry.words)
        screen = encoders.screen(entry.screen) if isinstance(entry, Experience) else _NO_SCREEN
        with store.changing():
            # Encoding holds no lock, so another run may have filed or forgotten the entry meanwhile.
            if index.newest(encoders.name) != newest or not (current := store.get(number)):
                return
            index.use(encoders.name)
            for match in index.search(intent, screen, 0.5, DUPLICATE, 1):
                # Rules that differ in one word can be opposites, so nothing that a person wrote is merged by meaning.
                if match.score >= DUPLICATE and current.run and (twin := store.get(match.id)) and twin.run:
                    store.replace(number, merged(twin, current))
                    store.forget(match.id)
            index.add(np.array([number]), pack(intent[None], screen[None]))
