"""How much data a run takes. A run keeps its input in memory and in its journal."""

from longtap.core.errors import InputError

MAX_FILE_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 1_000_000
MAX_JSON_DEPTH = 32


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"it is over the limit of {limit:,} {what}")


def check_size(rows: int, columns: int) -> None:
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows * columns, MAX_CELLS, "cells")
