"""The turn loop, with a scripted stand-in as the model."""

import re

import pytest

import longtap
from tests.support.chat_server import CutOff
from tests.support.shop import FORM, PRICES, people, section

ADD = "for each person in people:\n    add {person.name} of {person.city} as a customer\n"
FILL = 'type "{person.name}" into "Name"\ntype "{person.city}" into "City"\ntap "Save"\n'
ADD_IN_ONE_TURN = f'do:\nopen "/new"\n{FILL}expect new "{{person.name}}"\ndone'


def test_one_call_does_a_whole_open_step(shop, stand_in, run_steps):
    model = stand_in(ADD_IN_ONE_TURN)
    result = run_steps(ADD, model, data={"people": people(3)}, settings=longtap.Settings(without=("skills",)))
    assert (result.status, result.model_calls, shop.saved) == ("done", 3, people(3))
    assert all(len(request.images) == 1 for request in model.requests)
    assert len({request.system for request in model.requests}) == 1


def test_done_after_unchecked_actions_waits_for_a_turn_that_sees_them(shop, stand_in, run_steps):
    model = stand_in(f'do:\nopen "/new"\n{FILL}done', "do:\ndone")
    result = run_steps(ADD, model, data={"people": people(1)})
    assert (result.status, result.model_calls, shop.saved) == ("done", 2, people(1))
    assert "Customer 001" in section(model.requests[1], "Screen now")


def test_the_first_failing_line_ends_the_turn_and_the_next_is_told(shop, stand_in, run_steps):
    model = stand_in('do:\ntype "Ana" into "Name"\ntap "Store"\ntap "Save"\ndone', 'do:\ngive up "no Store button"')
    result = run_steps("add Ana", model, at="/new")
    assert (result.status, shop.saved) == ("failed", [])
    assert "no Store button" in result.reason
    assert re.search('tap "Store" => FAILED', section(model.requests[1], "Your turns"))


def test_numbers_mean_the_frame_that_was_shown(shop, stand_in, run_steps):
    def by_number(request):
        name, save = (re.search(rf'\[(\d+)\] \w+ "{label}"', request.text)[1] for label in ("Name", "Save"))
        return f'do:\ntype "Ana" into [{name}]\ntap [{save}]\ntap [{name}]'

    model = stand_in(by_number, "do:\ndone")
    assert run_steps("add Ana", model, at="/new").status == "done"
    assert shop.saved == [{"name": "Ana", "city": ""}]
    assert section(model.requests[1], "Your turns").count("FAILED") == 1


def test_a_list_is_gathered_across_screens_and_keeps_its_type(stand_in, run_steps):
    def gather(request):
        got = section(request, "Variables")
        if not (name := next((name for name in PRICES if name not in got), None)):
            return "do:\ndone"
        record = f'{{ {{"name": "{name}", "price": cost}} }}'
        return f'do:\nopen "/prices"\ntap "{name}"\nread "Price" -> cost\nappend {record} to prices'

    program = "note each price -> prices: list of (name, price: number)\nanswer {sum([row.price for row in prices])}"
    result = run_steps(program, stand_in(gather), at="/prices")
    assert result.answer == 31
    assert result.variables == {"prices": [{"name": name, "price": int(price)} for name, price in PRICES.items()]}


def test_done_needs_a_result_of_the_right_type(stand_in, run_steps):
    model = stand_in("do:\ndone", 'do:\nset price to "cheap"\ndone', 'do:\nread "Price" -> price\ndone')
    result = run_steps("find the price -> price: number\nanswer {price + 1}", model, at="/price/Eggs")
    assert (result.answer, result.model_calls) == (5, 3)
    assert "price has not been set" in model.requests[1].text


def test_a_model_cannot_change_the_programs_data(stand_in, run_steps):
    model = stand_in('do:\nset person to "x"\ndone', 'do:\ngive up "refused"')
    result = run_steps(ADD, model, data={"people": people(1)})
    assert result.variables["person"] == people(1)[0]
    assert "belongs to the program" in model.requests[1].text


def test_worded_conditions_are_judged_without_acting(shop, stand_in, run_steps):
    model = stand_in('do:\ntap "Save"\nyes', "do:\ndone", "do:\nno")
    result = run_steps('if the form is full:\n    answer "full"\nanswer "empty"', model, at="/new")
    assert (result.answer, shop.saved) == ("empty", [])


def test_stopping_after_the_reading_is_not_done(shop, stand_in, run_steps):
    model = stand_in('do:\nread "Price" -> price\ndone', "do:\ndone")
    program = 'read the price, then save it as a customer\nexpect "Customers"'
    result = run_steps(program, model, at="/price/Eggs")
    assert (result.status, shop.saved) == ("failed", [])


@pytest.mark.parametrize("reply", ['do:\ngive up "unable to find Zoe"', "I was unable to find Zoe."])
def test_what_is_absent_fails_with_that_reason(stand_in, run_steps, reply):
    result = run_steps("open Zoe's page", stand_in(reply))
    assert result.status == "failed"
    assert "unable to find Zoe" in result.reason


def test_a_cycle_is_noticed(shop, stand_in, run_steps):
    shop.pages["/"] = "<input aria-label=Query><button>Search</button>"
    model = stand_in(lambda _: ['do:\ntap "Search"', 'do:\ntype "tea" into "Query"'][len(model.requests) % 2])
    result = run_steps("search for tea", model)
    assert result.status == "failed"
    assert "circle" in result.reason
    assert result.model_calls <= 8


@pytest.mark.parametrize("reply", ["", "Lorem ipsum.", CutOff("do:\ndone")])
def test_unreadable_replies_are_sent_back_and_then_fail(stand_in, run_steps, reply):
    model = stand_in(reply)
    result = run_steps("do something", model)
    assert (result.status, result.model_calls) == ("failed", 3)
    assert "could not be read" in section(model.requests[1], "Your turns")


def test_two_matches_go_to_the_model_or_fail_naming_both(shop, stand_in, run_steps):
    shop.pages["/"] = "".join(
        f"<form method=post action=/save><p>{name}</p>"
        f"<input type=hidden name=name value={name}><button>Pick</button></form>"
        for name in ("Ana", "Bo")
    )
    alone = run_steps('tap "Pick"')
    assert (alone.status, shop.saved) == ("failed", [])
    assert "Ana" in alone.reason and "Bo" in alone.reason
    assert run_steps('tap "Pick"', stand_in('do:\ntap "Pick" near "Bo"', "do:\ndone")).status == "done"
    assert shop.saved == [{"name": "Bo"}]


POP_UP = """<dialog id=news><p>Subscribe!</p><button onclick=news.close()>Not now</button></dialog>
<script>document.forms[0].city.oninput = (e) => e.target.value == 'Porto' && news.showModal()</script>"""
FORGETFUL = """<script>document.querySelector('[name=city]').oninput = () => {
if (!window.seen) document.querySelector('[name=name]').value = ''; seen = true }</script>"""
EXACT = 'type "Ana" into "Name"\ntype "Porto" into "City"\ntap "Save"\nexpect new "Porto"'


def test_a_pop_up_leads_to_recovery(shop, stand_in, run_steps):
    shop.pages["/new"] = FORM + POP_UP
    model = stand_in('do:\ntap "Not now"\ntap "Save"\nexpect "Customers"\ndone')
    assert run_steps(EXACT, model, at="/new").status == "done"
    assert shop.saved == [{"name": "Ana", "city": "Porto"}]
    assert "dialog" in section(model.requests[0], "Unexpected")


def test_a_lost_form_is_not_sent(shop, stand_in, run_steps):
    shop.pages["/new"] = FORM + FORGETFUL
    alone = run_steps(EXACT, at="/new")
    assert (alone.status, shop.saved) == ("failed", [])
    assert '"Name" no longer holds' in alone.reason
    model = stand_in('do:\ntype "Ana" into "Name"\ntap "Save"\nexpect "Customers"\ndone')
    assert run_steps(EXACT, model, at="/new").status == "done"
    assert shop.saved == [{"name": "Ana", "city": "Porto"}]


@pytest.mark.parametrize("check", ['expect "Saved"', 'expect button "Saved" is shown'])
def test_a_model_cannot_wave_a_failed_check_through(stand_in, run_steps, check):
    result = run_steps(check, stand_in("do:\ndone"))
    assert result.status == "failed"
    assert "Saved" in result.reason


def test_a_failed_check_of_a_state_is_mended_like_any_other(stand_in, run_steps):
    model = stand_in('do:\nopen "/new"\ndone')
    assert run_steps('expect field "City" is shown', model, at="/prices").status == "done"
    assert "It is a check" in model.requests[0].text


def test_a_check_of_a_value_read_after_the_action_lets_done_stand(stand_in, run_steps):
    model = stand_in('do:\ntap "Bread"\nread "Price" -> cost\nexpect {cost == "5"}\ndone')
    assert (run_steps("show the bread", model, at="/prices").status, len(model.requests)) == ("done", 1)
