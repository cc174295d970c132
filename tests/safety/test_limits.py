"""Limits, and handing over to a person."""

import pytest

import longtap
from longtap.agent.safety import budget
from tests.support.shop import ADD_CUSTOMERS, people

JUDGED = "repeat 4 times:\n    expect all is well"


@pytest.mark.parametrize(
    ("limits", "calls", "words"),
    [({"calls": 2}, 2, "2 model calls"), ({"tokens": 1}, 1, "1 tokens"), ({"minutes": 1e-9}, 0, "minutes")],
)
async def test_a_spent_budget_pauses_the_run(jobs, stand_in, limits, calls, words):
    model = stand_in("yes")
    paused = await jobs.run(JUDGED, model, limits=limits)
    assert (paused.status, len(model.requests)) == ("paused", calls) and words in paused.reason
    done = await jobs.resume(settings=longtap.Settings(without=("memory",)))
    assert (done.status, len(model.requests)) == ("done", 4)


async def test_an_item_that_was_submitted_may_finish_past_the_limit(jobs, shop, stand_in):
    program = ADD_CUSTOMERS.replace('expect new "{person.name}"', "expect it was saved").replace(
        "    open", "    expect all is well\n    open"
    )
    paused = await jobs.run(program, stand_in("yes"), data={"people": people(2)}, limits={"calls": 1})
    assert [item.outcome for item in paused.items] == ["done"] and shop.saved == people(1)


async def test_an_endless_while_is_stopped_by_default(jobs):
    paused = await jobs.run("set n to {0}\nwhile {n >= 0}:\n    set n to {n + 1}")
    assert (paused.status, paused.variables["n"]) == ("paused", 10_000) and "line 2" in paused.reason


async def test_a_while_is_stuck_only_if_it_shows_nothing_new(jobs, shop, monkeypatch):
    monkeypatch.setattr(budget, "MOST_STALE_PASSES", 3)
    shop.pages["/"] = "<button onclick='n.innerText = Math.min(6, +n.innerText + 1)'>More</button><p id=n>0"
    paused = await jobs.run('while "More" is shown:\n    tap "More"')
    assert (paused.status, paused.actions) == ("paused", 6 + 3) and "stuck" in paused.reason


async def test_keep_going_pauses_when_every_item_fails(jobs):
    paused = await jobs.run('repeat 50 times:\n    fail "logged out"', keep_going=True)
    assert (paused.status, len(paused.items)) == ("paused", 10)


async def test_ask_waits_for_a_person_also_after_a_submission(jobs, shop):
    program = ADD_CUSTOMERS.replace("answer {len(people)}", '    ask "The code?" -> code\n    append {code} to codes')
    assert (await jobs.run(program, data={"people": people(2)})).status == "paused"
    asked = await jobs.resume()
    assert asked.status == "paused" and "The code?" in asked.reason
    done = await jobs.resume(answer="12", ask=lambda question: "34")
    assert (done.status, done.variables["codes"], shop.saved) == ("done", ["12", "34"], people(2))
