"""Writing a file so that it is whole or as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path, *, durably: bool = False) -> Iterator[BinaryIO]:
    """What is written takes the file's place when the block ends, and only its owner can read it."""
    # With a fixed name, the draft that a killed process left goes with the next write. It may hold a login.
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600, exist_ok=False)
    try:
        with draft.open("wb") as file:
            yield file
            if durably:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
