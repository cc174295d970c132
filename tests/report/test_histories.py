"""Runs that were resumed, rewritten or replayed, or that never got going."""

from datetime import date

import longtap
from longtap.core.screen import Screen
from longtap.core.secrets import Secrets
from longtap.journal import events as e
from longtap.journal.home import new_run_folder
from longtap.journal.log import JournalWriter
from tests.support.shop import ADD_CUSTOMERS, people


async def test_a_failure_that_was_skipped_gives_way_to_one_that_stands(shop, run_on_shop, open_web, view):
    shop.on_save = lambda record: shop.saved.pop()
    await run_on_shop(ADD_CUSTOMERS, data={"people": people(2)})
    await longtap.aresume(skip=True, device=await open_web(f"{shop.url}/"))
    page = await view()
    assert "item 2 of 2" in await page.inner_text(".account")
    assert await page.locator(".row.note .title").all_inner_texts() == [
        "Failed",
        "Resumed",
        "Skipped item 1 of 2Customer 001, Town 001",
        "Failed",
    ]
    await page.click("#failure")
    assert "item 1 of 2" in await page.inner_text(".account")


async def test_each_step_is_shown_with_the_program_as_it_then_was(stand_in, run_on_shop, view):
    model = stand_in('do:\nreplan "It is under Prices"', '```\nopen "/new"\nopen "/prices"\n```')
    assert (await run_on_shop('open "/new"\nfind the prices', model)).status == "done"
    page = await view()
    assert await page.locator(".row.failed").count() == 0
    await page.click(".row.replanned")
    assert await page.inner_text(".line.current code") == "find the prices"
    await page.keyboard.press("]")
    assert await page.inner_text(".line.current code") == 'open "/prices"'
    assert "Rewritten: It is under Prices" in await page.inner_text("#program")
    assert await page.locator(".line .badge").all_inner_texts() == ["1 exact", "1 exact"]


async def test_a_run_that_failed_before_its_first_screen_says_why(view):
    with JournalWriter(new_run_folder(), Secrets()) as journal:
        journal.add(e.Begun("", "job.steps", date(2026, 1, 1), {"cdp": "ws://user:hunter2@localhost"}))
        journal.commit()
        assert await (await view()).inner_text(".status") == "running"
        journal.add(e.Ended("failed", reason="The browser did not start."))
    assert await (await view()).inner_text(".account .error") == "The browser did not start."
    assert "hunter2" not in longtap.write_report().read_text()


async def test_a_replayed_step_is_marked_as_a_skill_with_its_lines(view):
    with JournalWriter(new_run_folder(), Secrets()) as journal:
        journal.add(e.Begun("", "job.steps", date(2026, 1, 1), {}))
        journal.add(e.Saw(journal.add_frame(Screen("Mail", (400, 800), ()))[0], "Mail", ""))
        journal.add(e.ProgramSet("go back"))
        journal.position = e.Position("1", "1")
        journal.add(e.StepBegan("go back"))
        journal.add(e.Turned(1, lines=(e.Line("back"),), replayed=True))
        journal.add(e.StepEnded("skill"))
    page = await view()
    assert await page.locator("main .badge").all_inner_texts() == ["1 skill", "skill", "skill"]
    assert await page.inner_text(".account .outcome code") == "back"


async def test_an_action_that_failed_after_it_was_sent_is_not_shown_as_done(view):
    with JournalWriter(new_run_folder(), Secrets()) as journal:
        journal.add(e.Begun("", "job.steps", date(2026, 1, 1), {}))
        journal.add(e.Saw(journal.add_frame(Screen("Mail", (400, 800), ()))[0], "Mail", ""))
        journal.add(e.Intended(longtap.Action("back")))
        journal.add(e.Acted(longtap.Effect(), "The server did not answer."))
    page = await view()
    await page.click(".row.action.failed")
    assert "The server did not answer." in await page.inner_text(".account .error")
