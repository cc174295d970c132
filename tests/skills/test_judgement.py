"""What rested on judgement, or on a value that no line used, is not replayed for other items."""

import pytest

import longtap
from tests.skills.support import Tickets, current
from tests.support.shop import FORM

ROWS = [{"name": "Ann Lee", "vip": "no"}, {"name": "Bo Chen", "vip": "yes"}, {"name": "Cy Diaz", "vip": "no"}]
EXTRAS = (
    "<label><input type=checkbox name=vip> VIP</label>"
    "<label>Group <select name=group><option>Family<option>Work</select></label><button>"
)


def fill(*lines, ending="done"):
    start = ['open "/new"', 'type "{row.name}" into "Name"']
    return "\n".join(["do:", *start, *lines, 'tap "Save"', 'expect new "{row.name}"', ending])


def loop(step):
    return f"for each row in rows:\n    {step}\n"


@pytest.fixture(autouse=True)
def form(shop):
    shop.pages["/new"] = FORM.replace("<button>", EXTRAS)


@pytest.mark.parametrize(
    ("step", "reply", "why"),
    [
        ("add {row.name} with a greeting", fill('type "Dear {row.name}, welcome" into "City"'), "no variable explains"),
        ("add {row.name} to a group", fill('choose "Work" in "Group"'), 'why "Work" was chosen'),
        ("add {row.name}", fill('check "VIP"'), "was chosen"),
        ("add {row.name} unless she is there", fill(), "leave something to judgement"),
        ("add {row.name}", fill(ending="done judged"), "called it a judgement"),
    ],
)
def test_the_model_is_asked_for_each_item(stand_in, run_steps, step, reply, why):
    model = stand_in(reply)
    assert run_steps(loop(step), model, data={"rows": [{"name": "Ann"}, {"name": "Bo"}]}).status == "done"
    assert len(model.requests) == 2
    assert why in longtap.export().open_lines[step]


def test_constants_from_the_steps_own_words_are_replayed(shop, stand_in, run_steps):
    model = stand_in(fill('type "Porto" into "City"', 'choose "Work" in "Group"', 'tap "VIP"'))
    run_steps(loop("add {row.name} of Porto as a VIP in Work"), model, data={"rows": ROWS[:2]})
    assert len(model.requests) == 1
    assert shop.saved[1] == {"name": "Bo Chen", "city": "Porto", "vip": "on", "group": "Work"}


@pytest.mark.parametrize("step", ["add {row.name}, VIP: {row.vip}", "add {row.name}"])
def test_a_value_that_decided_an_action_picks_the_variant(shop, stand_in, run_steps, step):
    model = stand_in(fill(), fill('check "VIP"'), "do:\ngive up")
    result = run_steps(loop(step), model, data={"rows": [*ROWS, {"name": "Di Eze", "vip": "yes"}]})
    assert (result.status, ["vip" in record for record in shop.saved]) == ("done", [False, True, False, True])
    assert "may hold only for the {row.vip} of that time" in model.requests[1].text
    shop.saved.clear()
    exported = run_steps(longtap.export().program, data={"rows": ROWS[::-1][1:]})
    assert (exported.status, ["vip" in record for record in shop.saved]) == ("done", [True, False])


def test_a_choice_between_buttons_is_not_replayed(shop, stand_in, run_steps):
    Tickets(shop, ["Sofa", "Yacht", "Pen"], ("Approve", "Reject"))

    def decide(request):
        button = "Reject" if "Yacht" in current(request) else "Approve"
        return f'do:\ntap "{button}" near "{{row}}"\nexpect no "{{row}}"\ndone'

    run_steps(loop("review the purchase {row}"), stand_in(decide), variables={"rows": ["Sofa", "Yacht"]})
    assert [record["how"] for record in shop.saved] == ["Approve", "Reject"]


def test_a_row_picked_by_meaning_is_not_replayed(stand_in, run_steps):
    model = stand_in('do:\nopen "/prices"\ntap "Cheese"\nexpect "Price"\nread "Price" -> price\ndone')
    run_steps("repeat 2 times:\n    look up the price of the dairy product -> price", model)
    assert len(model.requests) == 2


def test_a_step_that_began_in_the_right_place_by_luck_is_guarded(shop, stand_in, run_steps):
    shop.pages["/new"] = lambda handler: FORM.replace("New customer", handler.path.partition("?")[2])
    lucky = 'do:\ntype "{name}" into "Name"\ntap "Save"\nexpect new "{name}"\ndone'
    run_steps("enter {name} under Suppliers", stand_in(lucky), at="/new?Suppliers", variables={"name": "Ann"})
    wrong = run_steps("enter {name} under Suppliers", at="/new?Staff", variables={"name": "Bea"})
    right = run_steps("enter {name} under Suppliers", at="/new?Suppliers", variables={"name": "Cyd"})
    assert (wrong.status, right.status, [record["name"] for record in shop.saved]) == ("failed", "done", ["Ann", "Cyd"])


def test_a_column_is_the_same_however_it_is_spelled(shop, stand_in, run_steps):
    rows = [{"Full Name": name} for name in ("Ann Lee", "Bo Chen")]
    model = stand_in(fill().replace("row.name", "row['Full Name']"))
    run_steps(loop("add {row.full_name}"), model, data={"rows": rows})
    assert (len(model.requests), [record["name"] for record in shop.saved]) == (1, ["Ann Lee", "Bo Chen"])


def test_the_parts_of_a_form_are_learned_one_by_one(shop, stand_in, run_steps):
    parts = ['open "/new"', 'type "{row.name}" into "Name"', "make sure VIP is on", "save the form for {row.name}"]
    model = stand_in('do:\ncheck "VIP"\ndone', 'do:\ntap "Save"\nexpect new "{row.name}"\ndone')
    run_steps(loop("\n    ".join(parts)), model, data={"rows": ROWS})
    assert [(each["name"], each["vip"]) for each in shop.saved] == [(row["name"], "on") for row in ROWS]
    assert len(model.requests) == 2


@pytest.mark.parametrize(("last_name", "calls"), [("Guest 4", 1), ("Guest 0", 4)])
def test_a_value_that_is_only_checked_must_tell_all_rows_apart(shop, stand_in, run_steps, last_name, calls):
    rows = [{"id": f"id-{n}", "name": f"Guest {n}"} for n in range(4)] + [{"id": "id-4", "name": last_name}]
    shop.pages["/"] = lambda _: "".join(f"Invited {rows[len(shop.saved) - 1]['name']}" for _ in shop.saved[-1:])
    model = stand_in('do:\nopen "/new"\ntype "{row.id}" into "Name"\ntap "Save"\nexpect new "{row.name}"\ndone')
    run_steps(loop("invite {row.name}, who has {row.id}"), model, data={"rows": rows})
    assert ([each["name"] for each in shop.saved], len(model.requests)) == ([row["id"] for row in rows], calls)


@pytest.mark.parametrize("cities", [["Rome", "Oslo", "Lima", "Bern", "Kyiv"], ["1", "2", "3", "4", "5"]])
def test_a_default_that_was_right_once_is_not_sent_for_other_rows(shop, stand_in, run_steps, cities):
    rows = [{"id": f"id-{n}", "city": city} for n, city in enumerate(cities)]
    fields = f"<label>Name <input name=name></label><label>City <input name=city value={cities[0]}></label>"
    shop.pages["/new"] = f"<form method=post action=/save>{fields}<button>Save</button></form>"
    shop.pages["/"] = lambda _: "".join(f"Booked {each['city']}" for each in shop.saved[-1:])
    book = 'do:\nopen "/new"\ntype "{row.id}" into "Name"\nCITYtap "Save"\nexpect new "{row.city}"\ndone'
    model = stand_in(book.replace("CITY", ""), book.replace("CITY", 'type "{row.city}" into "City"\n'))
    run_steps(loop("book {row.id} for {row.city}"), model, data={"rows": rows})
    assert [each["city"] for each in shop.saved] == cities


def test_an_amount_that_the_row_shows_with_its_currency_guards_the_replay(shop, stand_in, run_steps):
    prices = {"Taxi": "12.50", "Hotel": "80.00", "Lunch": "9.10"}
    button = "<form method=post action=/save><button name=name value={}>Pay</button></form>"
    rows = "".join(f"<tr><td>{name}<td>${price}<td>{button.format(name)}" for name, price in prices.items())
    shop.pages["/"] = lambda _: f"<p>{'Paid ' + shop.saved[-1]['name'] if shop.saved else ''}</p><table>{rows}</table>"
    model = stand_in('do:\ntap "Pay" near "{row.name}"\nexpect new "Paid {row.name}"\ndone', 'give up "other amount"')
    bills = [{"name": name, "amount": price} for name, price in (prices | {"Lunch": "91.00"}).items()]
    result = run_steps(loop("pay {row.name} of {row.amount}"), model, data={"rows": bills})
    assert ([each["name"] for each in shop.saved], result.status) == (["Taxi", "Hotel"], "failed")
