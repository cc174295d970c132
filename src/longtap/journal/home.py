"""Where longtap keeps what it stores."""

import os
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_data_path

from longtap.core.errors import InputError

JOURNAL_FILE = "journal.db"


def home_folder(name: str) -> Path:
    """A folder under the home that only this user can enter."""
    folder = Path(os.environ.get("LONGTAP_HOME") or user_data_path("longtap")).expanduser().absolute() / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create {folder}: {error.strerror}. Set LONGTAP_HOME to another folder.") from error
    return folder


def new_run_folder() -> Path:
    """Its name is the run's id: the time in UTC, so that ids sort by age."""
    folder = home_folder("runs") / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    folder.mkdir(mode=0o700)
    return folder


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
    matches = [folder for folder in folders if run in folder.name]
    if len(matches) != 1:
        count = f"{len(matches)} runs match" if matches else "No run matches"
        raise InputError(f'{count} "{run}". `longtap runs` lists them.')
    return matches[0]
