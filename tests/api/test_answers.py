import io
from datetime import date

import pytest
from pydantic import BaseModel

import longtap


class Invoice(BaseModel):
    number: str
    total: float
    due: date


ROW = {"number": "007", "total": "12.50", "due": "2027-03-09"}
INVOICE = Invoice(number="007", total=12.5, due=date(2027, 3, 9))


def test_the_answer_has_the_callers_type(on_notepad):
    assert on_notepad("answer {[row]}", variables={"row": ROW}, answer_type=list[Invoice]).answer == [INVOICE]


def test_the_planner_is_given_the_schema(notepad, scripted):
    model = scripted("answer {row}")
    result = longtap.run("Find the invoice", device=notepad, model=model, variables={"row": ROW}, answer_type=Invoice)
    assert result.answer == INVOICE
    assert '"format": "date"' in model.prompts[0]


def test_an_answer_that_does_not_fit_is_a_failure_and_is_not_lost(on_notepad, notepad):
    row = ROW | {"total": "unknown"}
    result = on_notepad('tap "Store"\nanswer {row}', variables={"row": row}, answer_type=Invoice)
    assert (result.status, result.answer) == ("failed", None)
    assert "total: Input should be a valid number" in result.reason
    assert (longtap.resume(result.run, device=notepad).answer, len(notepad.stored)) == (row, 1)


def test_no_answer_does_not_fit(on_notepad):
    assert on_notepad('tap "Store"', answer_type=Invoice).status == "failed"


def test_a_failed_run_keeps_its_own_reason(on_notepad):
    assert on_notepad('fail "No invoice"', answer_type=Invoice).reason.endswith("No invoice")


def test_a_type_that_json_cannot_hold_is_refused_before_any_action(on_notepad, notepad):
    with pytest.raises(longtap.InputError, match="cannot be the type"):
        on_notepad('tap "Store"', answer_type=io.StringIO)
    assert notepad.stored == []
