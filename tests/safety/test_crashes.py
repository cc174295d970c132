"""A run that stops at an awkward moment, and what a resume makes of it."""

import asyncio

import pytest

import longtap
from longtap.journal.events import Acted, ItemBegan, StepBegan
from longtap.journal.home import find_run, holding_device, holding_run
from longtap.journal.log import JournalWriter
from tests.support.chat_server import HttpReply
from tests.support.jobs import CrashError, crash_at
from tests.support.shop import ADD_CUSTOMERS, FORM, people

THREE = {"people": people(3)}


@pytest.fixture
def crash(jobs, monkeypatch):
    """Runs until an event, and loses all that was not yet committed, as a killed process does."""

    async def run(source, *moment, **options):
        with monkeypatch.context() as patch, pytest.raises(CrashError):
            close = JournalWriter.__exit__
            patch.setattr(JournalWriter, "__exit__", lambda self, *_: (self._waiting_entries.clear(), close(self))[1])
            await jobs.run(source, on_event=crash_at(*moment), **options)

    return run


async def test_typing_that_was_harmless_before_starts_the_item_again(crash, jobs, shop):
    await crash(ADD_CUSTOMERS, Acted, 6, data=THREE)
    assert ((await jobs.resume()).status, shop.saved) == ("done", people(3))


async def test_the_screen_shows_that_a_save_arrived(crash, jobs, shop):
    await crash(ADD_CUSTOMERS, Acted, 8, data=THREE)
    result = await jobs.resume()
    assert (result.status, shop.saved) == ("done", people(3))
    assert {item.outcome for item in result.items} == {"done"}


@pytest.mark.parametrize(("city", "status"), [("Porto", "done"), ("Town 001", "failed")])
async def test_after_a_resume_only_what_was_absent_is_new(crash, jobs, shop, city, status):
    shop.saved += people(1)
    program = f'open "/new"\ntype "Ana" into "Name"\ntype "{city}" into "City"\ntap "Save"\nexpect new "{city}"'
    await crash(program, StepBegan, 1, lambda event: event.source.startswith("expect"))
    assert (await jobs.resume()).status == status


@pytest.mark.parametrize("case", ["lost", "was there before"])
async def test_the_screen_does_not_settle_what_it_cannot_show(crash, jobs, shop, case):
    await crash(ADD_CUSTOMERS, Acted, 8, data={"people": people(2) if case == "lost" else people(1) * 2})
    shop.saved.pop()
    asked = await jobs.resume()
    assert (asked.status, len(shop.saved)) == ("paused", 1) and "item 2 of 2" in asked.reason


@pytest.mark.parametrize(
    "autosave",
    [
        "<script>document.forms[0].oninput = () => fetch('/save', {method: 'POST', body: 'name=draft'})</script>",
        "<script>setInterval(() => fetch('/save', {method: 'POST', body: 'name=draft'}), 600000)</script>",
    ],
)
async def test_typing_into_a_form_that_may_save_itself_counts_as_submitting(crash, jobs, shop, autosave):
    shop.pages["/new"] = FORM + autosave
    await crash(ADD_CUSTOMERS, Acted, 6, data=THREE)
    assert (await jobs.resume()).status == "paused"


async def test_an_item_that_sends_twice_is_not_settled_by_its_first_send(crash, jobs, shop):
    body = ADD_CUSTOMERS.splitlines(keepends=True)
    await crash("".join([*body[:6], *body[1:]]), Acted, 6, data=THREE)
    assert ((await jobs.resume()).status, len(shop.saved)) == ("paused", 1)


async def test_finished_items_that_the_page_saves_late_are_not_repeated(crash, jobs, shop):
    shop.pages["/"] = (
        "<button onclick='notes.append(1)'>Add</button><p id=notes><script>setInterval(Date, 9e5)</script>"
    )
    await crash('repeat 3 times:\n    tap "Add"', ItemBegan, 3)
    assert (await jobs.resume()).actions == 3


async def test_an_address_that_submits_is_not_opened_again(crash, jobs, shop):
    shop.pages["/new"] = FORM.replace("method=post action=/save", "action=/added")
    program = ADD_CUSTOMERS.replace('    expect new "{person.name}"\n', "")
    await crash(program, StepBegan, 2, lambda event: event.source.startswith("open"), data=THREE)
    assert (await jobs.resume()).status == "done"
    assert len([path for path in shop.visits if path.startswith("/added")]) == 3


async def test_a_resume_that_the_app_turned_away_does_not_lose_the_place(crash, jobs, shop):
    program = 'for each name in {["Apple", "Bread"]}:\n    tap "{name}"\n    back\n'
    await crash(program, ItemBegan, 2, at="/prices")
    shop.pages["/prices"] = "<script>location.replace('/')</script>"
    assert (await jobs.resume()).status == "failed"
    del shop.pages["/prices"]
    assert (await jobs.resume()).status == "done" and "/price/Bread" in shop.visits


async def test_a_full_disk_pauses_the_run(jobs, shop, monkeypatch):
    enter, journals = JournalWriter.__enter__, []
    monkeypatch.setattr(JournalWriter, "__enter__", lambda self: journals.append(self) or enter(self))

    def fill_the_disk(entry):
        if isinstance(entry.event, ItemBegan) and entry.event.item.index == 2:
            journals[-1]._db.execute("PRAGMA max_page_count = 1")

    program = ADD_CUSTOMERS.replace("    open", '    set note to "{person.name}{filler}"\n    open')
    paused = await jobs.run(program, data=THREE, variables={"filler": "x" * 20_000}, on_event=fill_the_disk)
    assert (paused.status, shop.saved) == ("paused", people(1)) and "disk is full" in paused.reason
    assert ((await jobs.resume()).status, shop.saved) == ("done", people(3))


async def test_a_browser_that_dies(jobs, shop):
    loop = asyncio.get_running_loop()
    close = lambda: asyncio.run_coroutine_threadsafe(jobs.context.pages[0].close(), loop).result()  # noqa: E731
    shop.on_save = lambda record: record == people(2)[1] and close()
    assert (await jobs.run(ADD_CUSTOMERS, data=THREE)).status == "paused"
    assert ((await jobs.resume()).status, shop.saved) == ("done", people(3))


async def test_an_outage_before_there_is_a_plan(jobs, shop, stand_in):
    model = stand_in(HttpReply(401, {"error": {"message": "The key was revoked."}}), ADD_CUSTOMERS)
    assert (await jobs.run("Add them all", model, in_words=True, data={"people": people(1)})).status == "failed"
    assert ((await jobs.resume()).status, shop.saved) == ("done", people(1))


async def test_two_processes_cannot_drive_one_run_or_one_profile(jobs, shop):
    await jobs.run('fail "not yet"')
    with holding_run(find_run(None)), pytest.raises(longtap.InputError, match="Another process is driving run"):
        await jobs.resume()
    with holding_device("the profile work"), pytest.raises(longtap.InputError, match="driving the profile work"):
        await longtap.arun(longtap.parse("home"), device=longtap.Web(shop.url, profile="work"))
    assert len(longtap.runs()) == 1
