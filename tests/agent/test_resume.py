import longtap
from tests.support.chat_server import HttpReply
from tests.support.shop import ADD_CUSTOMERS, people

NO_LIMIT = longtap.Settings(patience=0.5)
OUTAGE = HttpReply(401, {"error": {"message": "The key was revoked."}})


async def test_the_action_limit_pauses_and_resume_finishes_with_the_results_so_far(shop, jobs):
    program = "set seen to {[]}\n" + ADD_CUSTOMERS.replace("answer {len(people)}", "    append {person.name} to seen")
    paused = await jobs.run(program, data={"people": people(4)}, limits={"actions": 6})
    assert (paused.status, shop.saved, len(paused.variables["seen"])) == ("paused", people(2), 2)
    done = await jobs.resume(settings=NO_LIMIT)
    assert (done.status, done.run, done.actions, shop.saved) == ("done", paused.run, 16, people(4))
    assert done.variables["seen"] == [person["name"] for person in people(4)]
    assert await jobs.resume() == done


async def test_input_that_was_never_sent_is_given_again(shop, jobs):
    program = 'open "/new"\ntype "Ana" into "Name"\ntype "Porto" into "City"\ntap "Save"'
    assert (await jobs.run(program, limits={"actions": 3})).status == "paused"
    assert (await jobs.resume(settings=NO_LIMIT)).status == "done"
    assert shop.saved == [{"name": "Ana", "city": "Porto"}]


async def test_an_item_that_sent_nothing_starts_again_with_its_variables_as_they_were(shop, stand_in, jobs):
    program = "set count to {0}\n" + ADD_CUSTOMERS.replace(
        '    tap "Save"', "    set count to {count + 1}\n    save it"
    )
    save = 'do:\ntap "Save"\nexpect "Customers"\ndone'
    assert (await jobs.run(program, stand_in(save, OUTAGE, save), data={"people": people(3)})).status == "failed"
    result = await jobs.resume()
    assert (result.status, result.variables["count"], shop.saved) == ("done", 3, people(3))


async def stop_after_the_second_save(stand_in, jobs):
    program = ADD_CUSTOMERS.replace('expect new "{person.name}"', "expect it was saved")
    assert (await jobs.run(program, stand_in("yes", OUTAGE, "yes"), data={"people": people(3)})).status == "failed"


async def test_an_item_that_may_have_been_sent_waits_for_a_person(shop, stand_in, jobs):
    await stop_after_the_second_save(stand_in, jobs)
    for _ in range(2):
        asked = await jobs.resume()
        assert (asked.status, shop.saved) == ("paused", people(2))
        assert "item 2 of 3" in asked.reason and "Customer 002" in asked.reason
    result = await jobs.resume(skip=True)
    assert (result.status, shop.saved) == ("done", people(3))
    assert [item.outcome for item in result.items if item.index] == ["done", "skipped", "done"]


async def test_redo_does_the_item_again(shop, stand_in, jobs):
    await stop_after_the_second_save(stand_in, jobs)
    shop.saved.pop()
    assert ((await jobs.resume(redo=True)).status, shop.saved) == ("done", people(3))
