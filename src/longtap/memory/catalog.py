"""All that is kept across runs as one list, for people to read, add to and prune."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import get_args

from msgspec import Struct

from longtap.core.errors import InputError
from longtap.core.sites import site_named
from longtap.memory.entries import LONGEST_TEXT, Experience, Memory, Rule, same_app
from longtap.memory.learned import Learned, LearnedStore
from longtap.memory.store import MemoryStore

Record = Memory | Learned
KINDS = tuple(kind.__name__.lower() for kind in get_args(Record))


class Kept(Struct, frozen=True):
    number: int
    record: Record
    uses: int

    @property
    def kind(self) -> str:
        return type(self.record).__name__.lower()

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.number}"

    @property
    def title(self) -> str:
        record = self.record
        if isinstance(record, Rule):
            return record.text
        return record.task if isinstance(record, Experience) else record.key

    @classmethod
    def of(cls, number: int, entry: Memory) -> Kept:
        return cls(number, entry, entry.successes + entry.failures)


def listing(kind: str | None = None, app: str | None = None) -> Iterator[Kept]:
    """Learned steps and plans, then rules and experiences, each with the newest first."""
    wanted = kind and kind.lower().removesuffix("s")
    if wanted and wanted not in KINDS:
        raise InputError(f'"{kind}" is not a kind of entry. Choose from: {", ".join(KINDS)}.')
    place = app and same_app(app_name(app))
    for kept in _everything():
        if wanted in (None, kept.kind) and (place is None or same_app(kept.record.app) == place):
            yield kept


def _everything() -> Iterator[Kept]:
    with LearnedStore() as learned, MemoryStore() as store:
        yield from (Kept(*row) for row in reversed(list(learned.entries())))
        yield from (Kept.of(*row) for row in store.entries())


def find(*names: str) -> list[Kept]:
    wanted = {name.lower() for name in names}
    found = {kept.id: kept for kept in islice((each for each in _everything() if each.id in wanted), len(wanted))}
    if missing := [name for name in names if name.lower() not in found]:
        raise InputError(f'There is no entry "{missing[0]}". `longtap memory list` gives the ids, such as rule-3.')
    return list(found.values())


def add_rule(text: str, app: str) -> Kept:
    """With no `app`, the rule is for every site and app."""
    text = " ".join(text.split())
    if not text or len(text) > LONGEST_TEXT:
        raise InputError(f"A rule has 1 to {LONGEST_TEXT} characters, and this one has {len(text)}.")
    if re.search("[\ud800-\udfff]", text + app):
        raise InputError("The rule is not valid text in this terminal's encoding.")
    rule = Rule(text, app=app_name(app))
    with MemoryStore() as store, store.changing():
        return Kept.of(store.add(rule), rule)


def forget(entries: Iterable[Kept]) -> int:
    """Returns how many went."""
    chosen = list(entries)
    with LearnedStore() as learned, MemoryStore() as store, learned.changing(), store.changing():
        store.forget(*(kept.number for kept in chosen if isinstance(kept.record, Memory)))
        learned.forget(*(kept.number for kept in chosen if not isinstance(kept.record, Memory)))
    return len(chosen)


def app_name(given: str) -> str:
    """People paste a whole address where its site is meant. An app's name may hold a slash or a `#`."""
    given = given.strip()
    is_address = re.match(r"localhost\b|[^\s/]+[.:]\S", given)
    return (is_address and site_named(given)) or given
