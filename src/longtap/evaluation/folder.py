"""The folder of one evaluation, which is what lets it resume."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import json

from longtap.core.errors import InputError
from longtap.files import replacing
from longtap.journal.home import home_folder

FORMAT_VERSION = 1
SETUP_FILE = "setup.json"
RESULT_FILE = "result.json"


@contextmanager
def evaluation_folder(setup: object, output: Path | None, work: str = "an evaluation") -> Iterator[Path]:
    """With no `output`, an unfinished evaluation of this `setup` goes on.

    A finished one does not, since the model behind a name may have changed.
    """
    described = json.format(json.encode({"format": FORMAT_VERSION, "setup": setup}, enc_hook=str))
    folder = output.expanduser().absolute() if output else _unfinished_or_new(described)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (folder / SETUP_FILE).exists():
            raise InputError(f"{folder} holds other files. Give --output an empty or new folder.")
        if not any(folder.iterdir()):
            write_whole(folder / SETUP_FILE, described)
        if (folder / SETUP_FILE).read_bytes() != described:
            raise InputError(f"{folder} holds {work} with other settings, listed in its {SETUP_FILE}.")
        lock = FileLock(folder / "lock", timeout=0).acquire()
    except Timeout:
        raise InputError(f"Another process is running {work} in {folder}.") from None
    except OSError as error:
        raise InputError(f"Cannot use {folder} for the results: {error.strerror}.") from error
    try:
        with lock:
            yield folder
    finally:
        # A try that got nowhere must not hold the folder to its settings.
        if {each.name for each in folder.iterdir()} <= {SETUP_FILE, "lock"}:
            for each in folder.iterdir():
                each.unlink()


@contextmanager
def using_home(folder: Path) -> Iterator[None]:
    """A process runs one episode at a time."""
    before = os.environ.get("LONGTAP_HOME")
    os.environ["LONGTAP_HOME"] = str(folder)
    try:
        yield
    finally:
        os.environ.pop("LONGTAP_HOME")
        os.environ.update({} if before is None else {"LONGTAP_HOME": before})


def write_whole(file: Path, data: bytes) -> None:
    with replacing(file) as draft:
        draft.write(data)


def write_result(folder: Path, result: object) -> None:
    write_whole(folder / RESULT_FILE, json.format(json.encode(result)))


def _unfinished_or_new(described: bytes) -> Path:
    root, key = home_folder("evals"), hashlib.sha256(described).hexdigest()[:10]
    latest = max(root.glob(f"*-{key}"), default=None)
    if latest and not (latest / RESULT_FILE).exists():
        return latest
    return root / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{key}"
