"""Planning and replanning, with a scripted stand-in as the model."""

from functools import partial

import pytest

from tests.support.shop import ADD_CUSTOMERS, people, section

TASK = "Add every customer in the table"


@pytest.fixture
def add_everyone(run_task):
    return partial(run_task, TASK, data={"people": people(5)})


def test_the_planner_sees_the_first_screen_and_only_the_shape_of_the_data(shop, stand_in, add_everyone):
    model = stand_in(f"Here it is:\n```\n{ADD_CUSTOMERS}```")
    result = add_everyone(model)
    assert (result.status, result.answer, result.model_calls, shop.saved) == ("done", 5, 1, people(5))
    (request,) = model.requests
    assert "list of 5 (name, city)" in request.text
    assert "Customer 003" in request.text and "Customer 004" not in request.text
    assert 'link "Add"' in section(request, "First screen") and request.images


def test_a_plan_is_repaired_until_it_parses_fits_the_data_and_checks_its_outcome(shop, stand_in, add_everyone):
    model = stand_in(
        ADD_CUSTOMERS.replace('into "Name"', '"Name"'),
        ADD_CUSTOMERS.replace("person.city", "person.town"),
        ADD_CUSTOMERS.replace('    expect new "{person.name}"\n', ""),
        ADD_CUSTOMERS,
    )
    assert add_everyone(model).status == "done"
    faults = [section(request, "What is wrong") for request in model.requests[1:]]
    assert "line 3" in faults[0] and "town" in faults[1] and "Nothing checks" in faults[2]
    assert shop.saved == people(5)


def test_prose_is_no_program(stand_in, add_everyone):
    result = add_everyone(stand_in("Sorry, I cannot help with that."))
    assert (result.status, result.actions) == ("failed", 0)
    assert "no usable program" in result.reason


def test_a_plan_that_is_not_accepted_does_nothing(stand_in, add_everyone):
    shown = []
    result = add_everyone(stand_in(ADD_CUSTOMERS), confirm=lambda program: bool(shown.append(program)))
    assert (result.status, result.actions, shown) == ("failed", 0, [ADD_CUSTOMERS])


def test_a_replan_keeps_finished_items(shop, stand_in, run_steps):
    def rename_the_button(record):
        if len(shop.saved) == 2:
            shop.pages["/new"] = (
                "<form method=post action=/save>Name <input name=name> City <input name=city><button>Store"
            )

    shop.on_save = rename_the_button
    mended = ADD_CUSTOMERS.replace('"Save"', '"Store"')
    model = stand_in(
        'do:\nreplan "Save is now Store"',
        mended.replace("in people", "in {people[2:]}"),
        mended.replace('    expect new "{person.name}"\n', ""),
        mended,
    )
    result = run_steps(ADD_CUSTOMERS, model, data={"people": people(5)})
    assert (result.status, result.model_calls, shop.saved) == ("done", 4, people(5))
    assert '->     tap "Save"' in model.requests[1].text
    assert "must stay" in section(model.requests[3], "What is wrong")


def test_the_planner_is_told_of_values_that_the_first_rows_do_not_show(stand_in, add_everyone):
    rows = [row | {"kind": "usual"} for row in people(8)] + [{"name": "Last", "city": "", "kind": "rare"}]
    model = stand_in("answer {len(people)}")
    add_everyone(model, data={"people": rows})
    notes = section(model.requests[0], "Variables").splitlines()[1:-1]
    assert notes == ["  city is sometimes empty", '  kind is always "usual" or "rare"']
