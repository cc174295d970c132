"""Keeps the phone's state, and a copy of it on disk where one is wanted."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from longtap.core.errors import InputError
from longtap.files import replacing
from longtap.sandbox.state import PhoneState

FORMAT = 1


class _Saved(msgspec.Struct):
    format: int
    state: msgspec.Raw


class Storage:
    def __init__(self, start: int | PhoneState, file: Path | None) -> None:
        self._file = file
        with _explained(file):
            if file and file.exists():
                self.state = load_state(file)
            else:
                self.commit(start if isinstance(start, PhoneState) else PhoneState.seeded(start))

    def commit(self, state: PhoneState) -> None:
        """Raises `OSError`, with nothing changed, if the file cannot be written."""
        if self._file:
            save_state(state, self._file)
        self.state = state


@contextmanager
def _explained(file: Path | None) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise InputError(f"The sandbox phone cannot use {file} as its state file: {error}") from error


def load_state(file: Path) -> PhoneState:
    with _explained(file):
        saved = msgspec.json.decode(file.read_text("utf-8-sig"), type=_Saved)
        if saved.format == FORMAT:
            return msgspec.json.decode(saved.state, type=PhoneState)
    raise InputError(f"{file} holds a sandbox phone in format {saved.format}; this longtap reads format {FORMAT}.")


def save_state(state: PhoneState, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file, durably=True) as stream:
        stream.write(msgspec.json.encode({"format": FORMAT, "state": state}))
