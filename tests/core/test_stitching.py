import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.errors import StepError
from longtap.core.stitching import Sighting, View, positions

PITCH, VISIBLE = 40, 8


def views_of(names, stride, ref, has_origin):
    tops = [*range(0, (len(names) - VISIBLE) * PITCH, stride), (len(names) - VISIBLE) * PITCH]
    firsts = [top // PITCH for top in tops]
    views = []
    for top, first in zip(tops, firsts, strict=True):
        seen = range(first, min(len(names), first + VISIBLE + 1))
        rows = [Sighting(ref(n, n - first), (names[n],), n * PITCH - top) for n in seen]
        views.append(View(rows, -top if has_origin else None))
    return views, firsts


def by_slot(number, slot):
    return str(slot)


def by_row(number, slot):
    return str(number)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from("aab"), min_size=9, max_size=60),
    st.integers(45, 300),
    st.sampled_from([(by_slot, True), (by_row, False)]),
)
def test_identical_rows_are_counted_by_how_far_the_list_moved(names, stride, evidence):
    views, firsts = views_of(names, stride, *evidence)
    assert positions(views) == firsts


def test_recycled_rows_with_no_other_evidence_are_joined_by_their_words():
    names = [str(n) for n in range(40)]
    names[10:24] = ["same"] * 14
    views, firsts = views_of(names, 250, by_slot, False)
    assert positions(views) == firsts


def test_rows_that_cannot_be_counted_are_not_guessed():
    views, _ = views_of(["same"] * 30, 250, by_slot, False)
    with pytest.raises(StepError, match="identical rows"):
        positions(views)
