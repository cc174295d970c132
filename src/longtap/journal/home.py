"""Where longtap keeps what it stores."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from longtap.core.errors import InputError, StorageError
from longtap.files import replacing

JOURNAL_FILE = "journal.db"


def home_folder(name: str) -> Path:
    """A folder under the home that only this user can enter."""
    home = Path(os.environ.get("LONGTAP_HOME") or user_data_path("longtap")).expanduser().absolute()
    folder = home / name
    try:
        for each in (home, folder.parent, folder):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create {folder}: {error.strerror}. Set LONGTAP_HOME to another folder.") from error
    return folder


def new_run_folder() -> Path:
    """Its name is the run's id: the time in UTC, so that ids sort by age."""
    folder = home_folder("runs") / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    with storing():
        folder.mkdir(mode=0o700)
    return folder


@contextmanager
def storing() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"The run cannot be stored: {cause}. Make room on the disk, then resume.") from error


def write_private(path: Path, data: bytes) -> None:
    """The file is whole or as it was, and only its owner can read it."""
    with storing(), replacing(path) as file:
        file.write(data)


@contextmanager
def exclusively(path: Path, what: str) -> Iterator[None]:
    """The system lets go of the lock when the process ends, however it ends."""
    lock = FileLock(path, mode=0o600, thread_local=False)
    with storing():
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            raise InputError(f"Another process is driving {what}.") from None
    try:
        yield
    finally:
        lock.release()


def holding_run(folder: Path) -> AbstractContextManager[None]:
    return exclusively(folder / "lock", f"run {folder.name}")


def holding_device(name: str) -> AbstractContextManager[None]:
    """`name` reads as in "the phone emulator-5554"."""
    return exclusively(home_folder("locks") / hashlib.sha256(name.encode()).hexdigest()[:24], name)


def delete_run(folder: Path) -> None:
    with holding_run(folder):
        # With its journal gone the folder is no run, so nobody can take it up meanwhile.
        (folder / JOURNAL_FILE).unlink()
    shutil.rmtree(folder)


def run_folders() -> list[Path]:
    """Oldest first."""
    return sorted(journal.parent for journal in home_folder("runs").glob(f"*/{JOURNAL_FILE}"))


def find_run(run: str | None) -> Path:
    """The run with this id, or with this part of one. None is the latest."""
    folders = run_folders()
    if not folders:
        raise InputError("There are no runs yet. Try: longtap demo")
    if run is None:
        return folders[-1]
    matches = [folder for folder in folders if run and run in folder.name]
    if len(matches) != 1:
        count = f"{len(matches)} runs match" if matches else "No run matches"
        raise InputError(f'{count} "{run}". `longtap runs` lists them.')
    return matches[0]
