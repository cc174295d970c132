import math
from datetime import date, timedelta
from decimal import Decimal

import pytest

import longtap

STORE_EACH = 'for each row in rows:\n    type "{double(row)}" into "Note"\n    tap "Store"'


def double(count: int) -> int:
    """Twice the count."""
    return 2 * count


def test_text_becomes_the_types_that_a_function_declares(on_notepad, notepad):
    assert on_notepad(STORE_EACH, variables={"rows": ["3", "10"]}, functions=[double]).status == "done"
    assert notepad.stored == ["6", "20"]


def test_results_become_plain_values(on_notepad):
    def terms(start: date):
        return {"due": start + timedelta(30), "fee": Decimal("1.10"), "parts": (1, 2)}

    result = on_notepad("answer {[terms('2027-01-01'), ln(1)]}", functions={"terms": terms, "ln": math.log})
    assert result.answer == [{"due": "2027-01-31", "fee": "1.10", "parts": [1, 2]}, 0]


def test_a_function_cannot_change_a_variable(on_notepad):
    result = on_notepad("answer {[take(rows), rows]}", variables={"rows": [1, 2]}, functions={"take": list.pop})
    assert result.answer == [2, [1, 2]]


@pytest.mark.parametrize(
    ("function", "said"), [(double, "valid integer"), (lambda row: {"1": 2}[row], "raised KeyError: 'many'")]
)
def test_a_function_that_fails_fails_its_item(on_notepad, notepad, function, said):
    result = on_notepad(STORE_EACH, variables={"rows": ["1", "many"]}, functions={"double": function})
    assert (result.status, notepad.stored) == ("failed", ["2"])
    assert "item 2 of 2" in result.reason and said in result.reason


async def fetch(key):
    return key


@pytest.mark.parametrize(
    ("source", "functions", "said"),
    [
        ("answer {double(1, 2)}", [double], "too many"),
        ("answer {doubel(1)}", [double], "double"),
        ("answer {fetch(1)}", [fetch], "async"),
        ("answer {1}", [lambda: 1], "Give it a name"),
        ("answer {1}", {"len": double}, "already"),
        ("answer {1}", {"rate": 3}, "cannot be called"),
    ],
)
def test_misuse_is_refused_before_any_action(on_notepad, notepad, source, functions, said):
    with pytest.raises(longtap.InputError, match=said):
        on_notepad(f'tap "Store"\n{source}', functions=functions)
    assert notepad.stored == []


def test_the_planner_is_told_of_them(notepad, scripted):
    model = scripted("answer {double(21)}")
    assert longtap.run("Double 21", device=notepad, model=model, functions=[double]).answer == 42
    assert "double(count: int) -> int is a function. Twice the count." in model.prompts[0]


@pytest.mark.parametrize("call", ["double(7)", "(7).double()", "max([7], key=double)"])
def test_a_turn_can_only_repeat_the_calls_of_its_step(on_notepad, notepad, scripted, call):
    calls = []
    turn = 'do:\ntype "{{{}}}" into "Note"\ntap "Store"\nexpect "2"\ndone'.format
    model = scripted(turn(call), turn("double(1)"))
    result = on_notepad("store {double(1)}", model=model, functions={"double": lambda n: calls.append(n) or 2 * n})
    assert (result.status, notepad.stored, set(calls)) == ("done", ["2"], {1})
    assert "can be called only as" in model.prompts[1]


def test_resume_needs_them_again(on_notepad, notepad):
    settings = longtap.Settings(longtap.Limits(actions=2))
    assert on_notepad(STORE_EACH, variables={"rows": [1, 2]}, functions=[double], settings=settings).status == "paused"
    with pytest.raises(longtap.InputError, match="double"):
        longtap.resume(device=notepad)
    assert longtap.resume(device=notepad, functions=[double], settings=longtap.Settings()).status == "done"
    assert notepad.stored == ["2", "4"]


def test_a_type_that_only_a_type_checker_knows_is_named(on_notepad):
    def total(order: Order):  # noqa: F821
        return order

    with pytest.raises(longtap.InputError, match="'Order' is not defined"):
        on_notepad("answer {total(1)}", functions=[total])
