"""Learning a step and replaying it, with a scripted stand-in as the model. The shop's stored records are the judge."""

import re
from itertools import count

import pytest

import longtap
from tests.skills.support import ADD, POP_UP, Tickets, current, number_of, retyping
from tests.support.shop import FORM, people, section

QUICK = longtap.Settings(patience=0.5)
OFF = longtap.Settings(patience=0.5, without=("skills",))


def test_the_model_works_out_one_item_and_a_second_run_needs_none(shop, stand_in, run_steps):
    model, everyone = stand_in(retyping), people(7)
    assert run_steps(ADD, model, data={"people": everyone[:4]}).status == "done"
    assert len(model.requests) == 3
    again = run_steps(ADD, data={"people": everyone[4:]})
    assert (again.status, again.model_calls, shop.saved) == ("done", 0, everyone)


def test_with_skills_off_every_item_costs_the_same(stand_in, run_steps):
    model = stand_in(retyping)
    run_steps(ADD, model, data={"people": people(2)}, settings=OFF)
    assert len(model.requests) == 6
    with pytest.raises(longtap.InputError, match="line 2"):
        run_steps(ADD, data={"people": people(1)})


@pytest.mark.parametrize("first", [("Paris", "Paris"), ("Ann", ""), ("Save", "Add")])
def test_a_first_item_whose_values_coincide_misleads_no_other(shop, stand_in, run_steps, first):
    model = stand_in(retyping)
    everyone = [dict(zip(("name", "city"), first, strict=True)), *people(3), {"name": "Bea", "city": ""}]
    result = run_steps(ADD, model, data={"people": everyone})
    assert (result.status, result.reason, shop.saved) == ("done", "", everyone)
    assert not any("Customer 002" in current(request) for request in model.requests)


def test_a_row_is_found_by_its_data_after_the_rows_are_reordered(shop, stand_in, run_steps):
    Tickets(shop, ["Printer", "Printer two", "Lamp", "Desk fan", "Door"])

    def by_number(request):
        if section(request, "Your turns"):
            return "do:\ndone"
        row = f'"{current(request).removeprefix("resolve ")}"'
        return "do:\ntap " + number_of(request, 'button "Resolve"', row)

    model, names = stand_in(by_number), ["Lamp", "Printer", "Door"]
    result = run_steps("for each name in names:\n    resolve {name}", model, variables={"names": names})
    assert (result.status, [record["name"] for record in shop.saved], len(model.requests)) == ("done", names, 2)


@pytest.mark.parametrize(("with_pop_up", "asked_about"), [({1, 4}, {1}), ({3, 5}, {1, 3})])
def test_a_pop_up_may_come_while_learning_or_only_later(shop, stand_in, run_steps, with_pop_up, asked_about):
    visits = count(1)
    shop.pages["/new"] = lambda _: FORM + POP_UP * (next(visits) in with_pop_up)
    model = stand_in(retyping)
    assert run_steps(ADD, model, data={"people": people(5)}).status == "done"
    assert shop.saved == people(5)
    assert {int(re.search(r"\d+", current(request))[0]) for request in model.requests} == asked_about


def test_a_renamed_button_is_mended_once_and_the_mend_is_kept_whole(shop, stand_in, run_steps):
    everyone = people(6)
    run_steps(ADD, stand_in(retyping), data={"people": everyone[:2]})
    shop.pages["/new"] = FORM.replace("Save", "Store")
    model = stand_in('do:\ntap "Store"', "do:\ndone")
    assert run_steps(ADD, model, data={"people": everyone[2:4]}).status == "done"
    told = section(model.requests[0], "Your turns")
    assert re.search(r'replayed.*into "City" => ok.*tap "Save" => FAILED', told, re.DOTALL)
    assert len(model.requests) == 2
    assert (run_steps(ADD, data={"people": everyone[4:]}).status, shop.saved) == ("done", everyone)


def test_after_a_move_fails_no_later_one_runs_and_no_earlier_one_runs_again(shop, stand_in, run_steps):
    run_steps(ADD, stand_in(retyping), data={"people": people(1)})
    shop.pages["/new"], shop.visits[:] = FORM.replace("name=city", "name=city maxlength=3"), []
    result = run_steps(ADD, stand_in('do:\ngive up "the city does not fit"'), data={"people": people(2)[1:]})
    assert (result.status, shop.saved, shop.visits.count("/new")) == ("failed", people(1), 1)


def test_a_save_that_is_silently_lost_fails_the_replay(shop, stand_in, run_steps):
    run_steps(ADD, stand_in(retyping), data={"people": people(1)})
    shop.on_save = lambda record: shop.saved.pop()
    result = run_steps(ADD, data={"people": people(2)[1:]})
    assert result.status == "failed"
    assert "expect new" in result.reason


def test_the_mend_of_an_exact_line_is_kept(shop, stand_in, run_steps):
    shop.pages["/new"] = FORM.replace("Save", "Store")
    program = 'for each p in people:\n    open "/new"\n    type {p.name} into "Name"\n    type {p.city} into "City"\n'
    model = stand_in('do:\ntap "Store"', "do:\ndone")
    result = run_steps(program + '    tap "Save"\n    expect new {p.name}', model, data={"people": people(3)})
    assert (result.status, shop.saved, len(model.requests)) == ("done", people(3), 2)


def test_a_detour_and_corrected_typing_are_not_replayed(shop, stand_in, run_steps):
    shop.pages["/new"] = FORM + "<a href=/prices>Help</a>"
    wander = 'do:\ntap "Add"\ntap "Help"\nback\nscroll down\ntype "oops" into "Name"'
    run_steps(ADD, stand_in(wander, retyping), data={"people": people(3)})
    assert (shop.saved, shop.visits.count("/prices")) == (people(3), 1)


def test_a_skill_after_which_the_programs_check_fails_is_forgotten(stand_in, run_steps):
    program = ADD + '    expect "Welcome"\n'
    gives_up = stand_in(lambda request: 'do:\ngive up "no"' if "Welcome" in current(request) else retyping(request))
    assert run_steps(program, gives_up, data={"people": people(1)}).status == "failed"
    with pytest.raises(longtap.InputError, match="need a model"):
        run_steps(ADD, data={"people": people(1)})


def test_the_same_words_on_another_site_are_another_job(shop, stand_in, run_steps):
    fill = 'type "{person.name}" into "Name"\ntype "{person.city}" into "City"\ntap "Save"\nexpect new "{person.name}"'
    run_steps(ADD, stand_in(f'do:\nopen "{shop.url}/new"\n{fill}\ndone'), data={"people": people(1)})
    elsewhere = shop.url.replace("127.0.0.1", "localhost")
    result = longtap.run(longtap.parse(ADD), device=elsewhere, data={"people": people(2)[1:]}, settings=QUICK)
    assert (result.status, shop.saved) == ("failed", people(1))


def test_a_secret_is_replayed_by_name_and_never_stored(shop, stand_in, run_steps, home):
    reply = (
        'do:\nopen "/new"\ntype "{name}" into "Name"\ntype "{PIN}" into "City"\ntap "Save"\nexpect new "{name}"\ndone'
    )
    model, program = stand_in(reply), "for each name in names:\n    register {name} with {PIN}"
    run_steps(program, model, variables={"names": ["Ann", "Bea"]}, secrets={"PIN": "Zx81-qq"})
    assert (len(model.requests), [record["city"] for record in shop.saved]) == (1, ["Zx81-qq"] * 2)
    assert not any(b"zx81" in file.read_bytes().lower() for file in (home / "memory").iterdir() if file.is_file())


def test_a_replayed_form_is_not_sent_again_when_its_check_fails(shop, stand_in, run_steps):
    shop.pages["/"] = lambda _: "".join(f"<p>{each['name']}" for each in shop.saved[:1])
    add = 'do:\nopen "/new"\ntype "{row.name}" into "Name"\ntap "Save"\nexpect new "{row.name}"\ndone'
    model = stand_in(add, add, 'give up "refused"')
    result = run_steps(
        "for each row in rows:\n    add {row.name}", model, data={"rows": [{"name": "Ada"}, {"name": "Bob"}]}
    )
    assert (result.status, [each["name"] for each in shop.saved]) == ("failed", ["Ada", "Bob"])
