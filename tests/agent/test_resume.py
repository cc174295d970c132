import longtap
from tests.support.chat_server import HttpReply
from tests.support.shop import ADD_CUSTOMERS, FORM, people

NO_LIMIT = longtap.Settings(patience=0.5)
OUTAGE = HttpReply(401, {"error": {"message": "The key was revoked."}})


def limit(actions):
    return longtap.Settings(longtap.Limits(actions=actions), patience=0.5)


def test_the_action_limit_pauses_and_resume_finishes_with_the_results_so_far(shop, run_steps):
    program = "set seen to {[]}\n" + ADD_CUSTOMERS.replace("answer {len(people)}", "    append {person.name} to seen")
    paused = run_steps(program, data={"people": people(10)}, settings=limit(22))
    assert (paused.status, shop.saved, len(paused.variables["seen"])) == ("paused", people(6), 6)
    done = longtap.resume(settings=NO_LIMIT)
    assert (done.status, done.run, done.actions, shop.saved) == ("done", paused.run, 40, people(10))
    assert done.variables["seen"] == [person["name"] for person in people(10)]
    assert longtap.resume() == done


def test_the_login_survives(shop, run_steps):
    shop.pages["/login"] = "<script>document.cookie = 'user=ana'</script>Welcome"
    shop.pages["/new"] = lambda handler: FORM if handler.headers["Cookie"] == "user=ana" else "Log in first"
    assert run_steps(ADD_CUSTOMERS, at="/login", data={"people": people(2)}, settings=limit(1)).status == "paused"
    assert longtap.resume(settings=NO_LIMIT).status == "done"
    assert (shop.saved, shop.visits.count("/login")) == (people(2), 1)


def test_input_that_was_never_sent_is_given_again(shop, run_steps):
    program = 'open "/new"\ntype "Ana" into "Name"\ntype "Porto" into "City"\ntap "Save"'
    assert run_steps(program, settings=limit(3)).status == "paused"
    assert longtap.resume(settings=NO_LIMIT).status == "done"
    assert shop.saved == [{"name": "Ana", "city": "Porto"}]


def test_an_item_that_sent_nothing_starts_again_with_its_variables_as_they_were(shop, stand_in, run_steps):
    program = "set count to {0}\n" + ADD_CUSTOMERS.replace(
        '    tap "Save"', "    set count to {count + 1}\n    save it"
    )
    save = 'do:\ntap "Save"\nexpect "Customers"\ndone'
    assert run_steps(program, stand_in(save, OUTAGE, save), data={"people": people(3)}).status == "failed"
    result = longtap.resume()
    assert (result.status, result.variables["count"], shop.saved) == ("done", 3, people(3))


def stop_after_the_second_save(stand_in, run_steps):
    program = ADD_CUSTOMERS.replace('expect new "{person.name}"', "expect it was saved")
    assert run_steps(program, stand_in("yes", OUTAGE, "yes"), data={"people": people(3)}).status == "failed"


def test_an_item_that_may_have_been_sent_waits_for_a_person(shop, stand_in, run_steps):
    stop_after_the_second_save(stand_in, run_steps)
    for _ in range(2):
        asked = longtap.resume()
        assert (asked.status, shop.saved) == ("paused", people(2))
        assert "item 2 of 3" in asked.reason and "Customer 002" in asked.reason
    result = longtap.resume(skip=True)
    assert (result.status, shop.saved) == ("done", people(3))
    assert [item.outcome for item in result.items if item.index] == ["done", "skipped", "done"]


def test_redo_does_the_item_again(shop, stand_in, run_steps):
    stop_after_the_second_save(stand_in, run_steps)
    shop.saved.pop()
    assert (longtap.resume(redo=True).status, shop.saved) == ("done", people(3))
