"""Keeps the phone's state, and a copy of it on disk where one is wanted."""

import os
from copy import deepcopy
from pathlib import Path

import msgspec

from longtap.core.errors import InputError
from longtap.sandbox.state import PhoneState

FORMAT = 1


class _Saved(msgspec.Struct):
    format: int
    state: msgspec.Raw


class Storage:
    def __init__(self, seed: int, file: Path | None) -> None:
        self._file = file
        try:
            if file and file.exists():
                self.state = _load(file)
            else:
                self.commit(PhoneState.seeded(seed))
        except (OSError, msgspec.DecodeError) as error:
            raise InputError(f"The sandbox phone cannot use {file} as its state file: {error}") from error

    def draft(self) -> PhoneState:
        """A copy to change and then commit, so that no reader sees half a change."""
        return deepcopy(self.state)

    def commit(self, state: PhoneState) -> None:
        """Raises `OSError`, with nothing changed, if the file cannot be written."""
        if self._file:
            _save(state, self._file)
        self.state = state


def _load(file: Path) -> PhoneState:
    saved = msgspec.json.decode(file.read_bytes(), type=_Saved)
    if saved.format != FORMAT:
        raise InputError(f"{file} holds a sandbox phone in format {saved.format}; this longtap reads format {FORMAT}.")
    return msgspec.json.decode(saved.state, type=PhoneState)


def _save(state: PhoneState, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f"{file.name}.partial")
    with partial.open("wb") as stream:
        stream.write(msgspec.json.encode({"format": FORMAT, "state": state}))
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(file)
