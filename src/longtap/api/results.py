"""What a run gives back."""

import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from longtap.core.errors import InputError
from longtap.core.model import Usage
from longtap.core.secrets import without_marks
from longtap.core.values import Value
from longtap.journal.events import Begun, Called, Ended, ItemClosed, Status
from longtap.journal.home import delete_run, find_run, run_folders
from longtap.journal.log import Journal
from longtap.journal.search import MOST_HITS, Hit
from longtap.journal.tally import Tally


class ItemResult(Struct, frozen=True):
    """How one pass of the outermost loop, or one step outside any loop, ended."""

    step: str
    index: int | None
    """The pass's number, from 1."""
    value: Value
    outcome: Literal["done", "failed", "skipped"]
    reason: str
    frame: int | None = None
    """The one on which it failed."""


class Result[Answer = Value](Struct, frozen=True):
    """Totals cover the whole run, resumes included. Secrets appear as `{NAME}`."""

    run: str
    status: Status
    answer: Answer | None
    reason: str
    """Why the run is not done."""
    variables: dict[str, Value]
    items: list[ItemResult]
    actions: int
    model_calls: int
    usage: Usage
    seconds: float
    downloads: list[str]
    folder: str


def result_of(folder: Path, tally: Tally, variables: dict[str, Value]) -> Result:
    assert tally.ended is not None
    items = [
        ItemResult(c.item.step, c.item.index, c.item.value, c.outcome, c.reason, c.frame) for c in tally.items.values()
    ]
    result: Result = Result(
        folder.name,
        tally.ended.status,
        tally.ended.answer,
        tally.ended.reason,
        variables,
        items,
        tally.actions,
        tally.model_calls,
        tally.usage,
        round(tally.seconds, 3),
        tally.downloads,
        str(folder),
    )
    return without_marks(result)


def stored_result(folder: Path) -> Result:
    """How a run ended, without its variables."""
    tally = Tally()
    with Journal(folder) as journal:
        for entry in journal.entries():
            tally.absorb(entry)
    return result_of(folder, tally, {})


class RunInfo(Struct, frozen=True):
    run: str
    started: datetime
    status: Status | Literal["running", "interrupted", "unreadable"]
    name: str
    items_done: int
    model_calls: int


def runs(most: int | None = None) -> list[RunInfo]:
    """The stored runs, latest first."""
    return [info for folder in run_folders()[::-1][:most] if (info := run_info(folder))]


def delete(*runs: str) -> list[str]:
    """Remove runs with their screenshots, logins and downloads. Returns their ids."""
    return _delete(list(dict.fromkeys(map(find_run, runs))))


def prune(days: float) -> list[str]:
    """Delete the done runs that began more than `days` ago. Any other is the only record of what is left to do."""
    now = datetime.now(UTC)
    old = {info.run for info in runs() if info.status == "done" and (now - info.started).total_seconds() > days * 86400}
    return _delete([folder for folder in reversed(run_folders()) if folder.name in old])


def _delete(folders: list[Path]) -> list[str]:
    for folder in folders:
        delete_run(folder)
    return [folder.name for folder in folders]


def search(words: str, run: str | None = None, most: int = MOST_HITS) -> list[Hit]:
    """The frames of a run, by default the latest, that best match the words."""
    with Journal(find_run(run)) as journal:
        return journal.search(words, most)


def run_info(folder: Path) -> RunInfo | None:
    try:
        return _read_info(folder)
    except (InputError, sqlite3.DatabaseError) as error:
        return RunInfo(folder.name, datetime.fromtimestamp(folder.stat().st_mtime, UTC), "unreadable", str(error), 0, 0)


def _read_info(folder: Path) -> RunInfo | None:
    with Journal(folder) as journal:
        entries = list(journal.entries(Begun, Ended, ItemClosed))
        if not entries or not isinstance(begun := entries[0].event, Begun):
            return None
        tally = Tally()
        for entry in entries:
            tally.absorb(entry)
        unended: Literal["running", "interrupted"] = "running" if journal.in_use else "interrupted"
        return RunInfo(
            folder.name,
            datetime.fromtimestamp(entries[0].time, UTC),
            tally.ended.status if tally.ended else unended,
            without_marks(begun.name),
            sum(closed.outcome == "done" for closed in tally.items.values()),
            journal.count(Called),
        )
