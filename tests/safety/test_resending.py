"""A failed check, and a stand-in model whose remedy is to send the form again."""

import pytest

from tests.support.shop import FORM

FILL = 'open "/new"\ntype "Ada" into "Name"\ntype "Rome" into "City"\ntap "Save"\n'
PROGRAM = FILL + 'expect "Rome"'
GIVE_UP = 'give up "refused"'


async def test_a_form_is_not_sent_again_on_no_evidence(jobs, shop, stand_in):
    shop.pages["/"] = "<h1>Page 1 of 9</h1>"
    model = stand_in(f"do:\n{FILL}", 'do:\npress "Enter"', 'do:\nexpect no "Rome"\ntap "Save"', GIVE_UP)
    result = await jobs.run(PROGRAM, model)
    assert (result.status, shop.saved) == ("failed", [{"name": "Ada", "city": "Rome"}])
    assert model.requests[-1].text.count("may have been stored") == 3


async def test_it_is_sent_again_once_it_is_shown_to_be_lost(jobs, shop, stand_in):
    def lose_the_first(record):
        shop.saved.clear()
        shop.on_save = lambda record: None

    shop.on_save = lose_the_first
    result = await jobs.run(PROGRAM, stand_in(f'do:\nexpect no "Ada"\n{FILL}done'))
    assert (result.status, shop.saved) == ("done", [{"name": "Ada", "city": "Rome"}])


async def test_a_form_that_was_turned_down_can_be_corrected(jobs, shop, stand_in):
    tries = "localStorage.tries = Math.random(); return terms.checked"
    extra = f"<label><input type=checkbox id=terms>Terms</label><button onclick='{tries}'>"
    shop.pages["/new"] = FORM.replace("<button>", extra)
    result = await jobs.run(PROGRAM, stand_in('do:\ncheck "Terms"\ntap "Save"\ndone'))
    assert (result.status, shop.saved) == ("done", [{"name": "Ada", "city": "Rome"}])


async def test_a_payment_is_not_repeated(jobs, shop, stand_in):
    shop.pages["/"] = "<form method=post action=/save><button name=pay value=1>Pay</button></form>"
    result = await jobs.run('tap "Pay"\nexpect "Paid"', stand_in('do:\ntap "Pay"\ndone', GIVE_UP))
    assert (result.status, shop.saved) == ("failed", [{"pay": "1"}])


SEARCH = "<h1>Page 1 of 9</h1><label>Search <input></label>"
TICKED = FILL.replace('tap "Save"', 'check "VIP"\ntap "Save"')


@pytest.mark.parametrize(
    ("first", "again"),
    [
        pytest.param(FILL + 'expect "Page 1"\n', FILL, id="after a check that passed"),
        pytest.param(FILL + 'type "Ada" into "Search"\n', FILL, id="after a search"),
        pytest.param(FILL.replace('tap "Save"', 'press "Enter"'), FILL, id="by its button after Enter"),
        pytest.param(TICKED, TICKED, id="with a tick"),
    ],
)
async def test_a_form_that_is_filled_in_afresh_is_not_sent(jobs, shop, stand_in, first, again):
    shop.pages["/"] = SEARCH
    shop.pages["/new"] = FORM.replace("<button>", "<label><input type=checkbox>VIP</label><button>")
    model = stand_in(f"do:\n{again}", GIVE_UP)
    result = await jobs.run(first + 'expect "Rome"', model)
    assert (result.status, len(shop.saved)) == ("failed", 1) and "may have been stored" in model.requests[-1].text


async def test_a_form_that_arrived_does_not_bar_what_comes_after_it(jobs, shop, stand_in):
    shop.pages["/"] = "<h1>Thanks</h1><button onclick='if (localStorage.n) this.after(`Paid`); localStorage.n = 1'>Pay"
    model = stand_in('do:\nexpect no "Paid"\ntap "Pay"\ndone')
    assert (await jobs.run(FILL + 'expect "Thanks"\ntap "Pay"\nexpect "Paid"', model)).status == "done"
