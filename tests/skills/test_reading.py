"""Reading steps and worded conditions, learned from a scripted stand-in."""

import re

import pytest

import longtap
from tests.skills.support import current
from tests.support.shop import PRICES, section

STATES = {"A-1": "Paid", "A-2": "Open", "A-3": "Paid", "A-4": "Late", "A-5": "Paid"}


def test_a_value_that_the_model_retyped_is_read_for_later_items(stand_in, run_steps):
    def copy(request):
        name = current(request).split()[4]
        if f'heading "{name}"' not in section(request, "Screen now"):
            return f'do:\nopen "/prices"\ntap "{name}"'
        return 'do:\nset cost to "{}"\ndone'.format(re.search(r'"(\d+)"', section(request, "Screen now"))[1])

    program = "for each name in names:\n    get the price of {name} -> cost: number\n    append {cost} to costs"
    model = stand_in(copy)
    result = run_steps(program, model, variables={"names": list(PRICES)})
    assert (result.variables["costs"], len(model.requests)) == ([int(price) for price in PRICES.values()], 2)
    exported = run_steps(longtap.export().program, variables={"names": ["Eggs"]})
    assert exported.variables["costs"] == [4]


def judged(shop, stand_in, run_steps, condition, answer):
    rows = "".join(f"<tr><td>{number}<td>{state}" for number, state in STATES.items())
    shop.pages["/"] = f"<h1>Invoices</h1><table><tr><th>Number<th>State{rows}</table>"
    model = stand_in(lambda request: "do:\n" + ("yes" if answer(re.search(r"A-\d", current(request))[0]) else "no"))
    program = f"for each id in ids:\n    if {condition}:\n        append {{id}} to found"
    return run_steps(program, model, variables={"ids": [*STATES]}).variables["found"], len(model.requests)


def test_a_worded_condition_is_learned_once_both_answers_are_seen(shop, stand_in, run_steps):
    found, calls = judged(shop, stand_in, run_steps, "invoice {id} is paid", lambda id: STATES[id] == "Paid")
    assert (found, calls) == (["A-1", "A-3", "A-5"], 2)
    assert 'if "Paid" near "{id}" is shown:' in longtap.export().program


def test_a_condition_that_says_more_than_any_exact_test_stays_with_the_model(shop, stand_in, run_steps):
    found, calls = judged(shop, stand_in, run_steps, "invoice {id} was paid twice", lambda id: id == "A-1")
    assert (found, calls) == (["A-1"], 5)


def test_a_worded_check_is_learned_as_the_exact_check_that_proved_it(stand_in, run_steps):
    model = stand_in('do:\nexpect "{name}"\nyes', "do:\nno")
    program = "for each name in names:\n    expect the product {name} is listed"
    result = run_steps(program, model, at="/prices", variables={"names": ["Apple", "Bread", "Eggs", "Figs"]})
    assert (result.status, len(model.requests)) == ("failed", 2)
    assert "item 4" in result.reason


def test_the_one_text_of_a_page_is_read_only_while_it_is_the_only_one(shop, stand_in, run_steps):
    bodies = {"ann": "<p>Buy milk", "bob": "<p>Call home", "cyd": "<p>First part<p>Second part"}
    shop.pages |= {f"/note/{name}": f"<h1>Note</h1>{body}" for name, body in bodies.items()}
    model = stand_in("do:\nread [2] -> words\ndone", 'do:\ngive up "two parts"')
    program = 'for each name in names:\n    open "/note/{name}"\n    copy the body -> words\n    append {words} to seen'
    result = run_steps(program, model, variables={"names": list(bodies)})
    assert (result.variables["seen"], len(model.requests)) == (["Buy milk", "Call home"], 2)


@pytest.mark.parametrize(
    ("layout", "which", "calls"),
    [
        ("<p>{}</p>", "in the latest message", 1),
        ("<p>{}</p>", "most recently sent", 1),
        ("<table><tr><td>{}<td>1 May</table>", "in the latest message", 3),
    ],
)
def test_the_latest_message_is_the_last_of_a_thread_but_not_of_a_table(shop, stand_in, run_steps, layout, which, calls):
    for number in (1, 2, 3):
        shop.pages[f"/{number}"] = "".join(layout.format(f"Send me {number}-{n}.md") for n in range(number + 1))
    model = stand_in('do:\nread last text containing "Send me" -> asked\nset file to {last(split(asked))}\ndone')
    steps = ['open "/{n}"', f"read the file name {which} -> file", "append {file} to files"]
    result = run_steps("\n    ".join(["for each n in {[1, 2, 3]}:", *steps]), model)
    assert (result.variables["files"], len(model.requests)) == (["1-1.md", "2-2.md", "3-3.md"], calls)
