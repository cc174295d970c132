"""Joining the overlapping views of a scrolled list so that each row counts once.

Rows may be identical and nodes may be recycled, so neither a row's words nor its ref identifies it.
What does is how far the list moved.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from longtap.core.errors import StepError


class Sighting(NamedTuple):
    ref: str
    words: tuple[str, ...]
    top: int


class View(NamedTuple):
    rows: Sequence[Sighting]
    """From top to bottom."""
    origin: int | None = None
    """Where the top of the whole scrolled content is, if the device shows that."""


def positions(views: Sequence[View]) -> list[int]:
    """For each view of a list scrolled downwards, the place of its first row in the whole list."""
    pairs = [(before, after, _overlaps(before.rows, after.rows)) for before, after in pairwise(views)]
    strides = [shift for _, _, fits in pairs if len(fits) == 1 for shift in fits.values()]
    # Recycled nodes jitter within one row's height; only nodes that stay with their rows travel farther.
    refs_last = any(_shift_of_nodes(before, after, _pitch(before)) for before, after, fits in pairs if fits)
    starts = [0]
    for number, (before, after, fits) in enumerate(pairs, 1):
        # The last scroll stops short at the end of the list.
        stride = median_low(strides) if strides and number < len(pairs) else None
        shift = _shift_of_origin(before, after) or (_shift_of_nodes(before, after, 0) if refs_last else None)
        starts.append(starts[-1] + _rows_passed(before, after, fits, shift, stride))
    return starts


def _rows_passed(before: View, after: View, fits: dict[int, int], shift: int | None, stride: int | None) -> int:
    if not fits:
        return len(before.rows)
    if shift is not None and before.rows[-1].top - shift < after.rows[0].top - _pitch(before) / 2:
        return len(before.rows)
    if shift is None:
        most_overlap = min(fits)
        shared = zip(before.rows[most_overlap:], after.rows, strict=False)
        if len(fits) == 1 or len({max(old.words, new.words, key=len) for old, new in shared}) > 1:
            return most_overlap
        shift = stride
    if shift is None:
        raise StepError("The list has a run of identical rows, and nothing on the screen tells how many they are.")
    return min(fits, key=lambda passed: abs(fits[passed] - shift))


def _overlaps(before: Sequence[Sighting], after: Sequence[Sighting]) -> dict[int, int]:
    """Each number of rows that may have gone by, with the distance that the list would then have moved."""
    fits = {}
    for passed in range(len(before) if after else 0):
        count = min(len(before) - passed, len(after))
        if all(_agree(before[passed + n], after[n], n == 0, passed + n == len(before) - 1) for n in range(count)):
            # A phone reports a row that the edge cuts as starting at the edge, so measure at the second.
            n = min(1, count - 1)
            fits[passed] = before[passed + n].top - after[n].top
    return fits


def _agree(before: Sighting, after: Sighting, is_leaving: bool, was_entering: bool) -> bool:
    """A row at the edge may show only some of its words."""
    return (
        before.words == after.words
        or (is_leaving and _is_part(after.words, before.words))
        or (was_entering and _is_part(before.words, after.words))
    )


def _is_part(seen: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    """A figure at a row's side is read last, but stays in view while the line under the title is cut off."""
    rest = iter(whole)
    return all(word in rest for word in seen)


def _shift_of_origin(before: View, after: View) -> int | None:
    return None if before.origin is None or after.origin is None else before.origin - after.origin


def _shift_of_nodes(before: View, after: View, least: int) -> int | None:
    earlier = {row.ref: row for row in before.rows}
    kept = [(earlier[row.ref], row) for row in after.rows if row.ref in earlier]
    shifts = {old.top - new.top for old, new in kept if old.words == new.words and old.top - new.top >= least}
    return min(shifts) if shifts and max(shifts) - min(shifts) <= 1 else None


def _pitch(view: View) -> int:
    return max(1, (view.rows[-1].top - view.rows[0].top) // max(1, len(view.rows) - 1))
