"""A run on the caller's own page, device and model, and inside the caller's event loop."""

import asyncio

import pytest
from playwright.sync_api import sync_playwright

import longtap
from longtap import events
from longtap.devices.web import find_browser
from longtap.devices.web.browser import launch_settings
from tests.support.shop import ADD_CUSTOMERS, FORM, people

STORE = longtap.parse('for each note in notes:\n    type "{note}" into "Note"\n    tap "Store"')
NOTES = {"notes": ["one", "two", "three"]}
# The page's own script can tell a wrapped timer from the browser's by its text.
IS_UNTOUCHED = "Function.prototype.toString.call(setTimeout).includes('setTimeout')"


@pytest.fixture
async def page(browser, shop):
    async with await browser.new_context(viewport={"width": 900, "height": 500}) as context:
        page = await context.new_page()
        await page.goto(shop.url)
        yield page


async def test_a_page_keeps_its_login_and_stays_the_callers(page, shop, site, home):
    shop.pages["/new"] = lambda handler: FORM if handler.headers["Cookie"] == "user=ana" else "Log in first"
    await page.evaluate("document.cookie = 'user=ana'")
    other_tab = await page.context.new_page()
    result = await longtap.arun(longtap.parse(ADD_CUSTOMERS), device=page, data={"people": people(2)})
    assert (result.status, shop.saved) == ("done", people(2))
    assert (page.context.pages, page.viewport_size["width"]) == ([page, other_tab], 900)
    assert not any(b"user=ana" in file.read_bytes() for file in home.rglob("*") if file.is_file())

    site.pages["/"] = "Elsewhere"
    await page.goto(site.other_url)
    assert (await page.inner_text("body"), await page.evaluate(IS_UNTOUCHED)) == ("Elsewhere", True)
    # With no listener left, Playwright dismisses a dialog again.
    assert await page.evaluate("confirm('Sure?')") is False


async def test_a_page_is_kept_to_its_site_during_the_run(page, site):
    await page.set_content(f"<a href={site.url}>Offer</a>")
    result = await longtap.arun(longtap.parse('tap "Offer"'), device=page)
    assert (result.status, site.received) == ("failed", [])


async def test_a_run_on_a_page_resumes_where_it_stood(page, shop):
    program = longtap.parse(ADD_CUSTOMERS.replace('open "/new"', 'tap "Add"'))
    settings = longtap.Settings(longtap.Limits(actions=1))
    assert (await longtap.arun(program, device=page, data={"people": people(2)}, settings=settings)).status == "paused"
    await page.goto(shop.url + "/prices")
    assert (await longtap.aresume(device=page, settings=longtap.Settings())).status == "done"
    assert shop.saved == people(2)


async def test_what_cannot_be_driven_is_refused(page):
    with pytest.raises(longtap.InputError, match=r"await longtap\.arun"):
        longtap.look(page)
    with pytest.raises(longtap.InputError, match="one of its pages"):
        await longtap.alook(page.context)
    await page.close()
    with pytest.raises(longtap.InputError, match="closed"):
        await longtap.alook(page)


async def test_a_page_of_the_sync_api_is_refused_and_still_works():
    def in_a_script():
        with sync_playwright() as driver, driver.chromium.launch(**launch_settings(find_browser())) as browser:
            page = browser.new_page()
            with pytest.raises(longtap.InputError, match="sync API"):
                longtap.run(STORE, device=page, variables=NOTES)
            return page.evaluate("1 + 1")

    assert await asyncio.to_thread(in_a_script) == 2


def test_a_device_and_a_model_are_left_open(on_notepad, notepad, scripted):
    model = scripted('do:\ntype "Milk" into "Note"\ntap "Store"\nexpect new "Milk"\ndone')
    assert on_notepad("note that we need milk", model=model).status == "done"
    assert (notepad.stored, notepad.closed, model.closed) == (["Milk"], False, False)


def test_events_arrive_as_the_run_goes_and_hold_no_secret(on_notepad, notepad):
    entries, stored_by_then = [], []

    def on_event(entry):
        entries.append(entry)
        if isinstance(entry.event, events.ItemClosed):
            stored_by_then.append(len(notepad.stored))

    program = 'repeat 2 times:\n    type "{PIN}" into "Note"\n    tap "Store"'
    on_notepad(program, secrets={"PIN": "hunter2222"}, on_event=on_event)
    assert (stored_by_then, notepad.stored[0], entries[-1].event) == ([1, 2], "hunter2222", events.Ended("done"))
    assert "hunter2222" not in repr(entries)


def test_an_error_in_the_callback_is_raised_and_the_run_can_be_resumed(notepad):
    def on_event(entry):
        if isinstance(entry.event, events.ItemClosed):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        longtap.run(STORE, device=notepad, variables=NOTES, on_event=on_event)
    assert (longtap.resume(device=notepad).status, notepad.stored) == ("done", NOTES["notes"])


def test_an_async_callback_is_refused(notepad):
    with pytest.raises(longtap.InputError, match="on_event is async"):
        longtap.run(STORE, device=notepad, variables=NOTES, on_event=asyncio.Queue().put)


async def test_the_blocking_call_works_inside_a_running_loop(notepad):
    assert (longtap.run(STORE, device=notepad, variables=NOTES).status, notepad.stored) == ("done", NOTES["notes"])


async def test_cancelling_the_task_pauses_the_run(notepad):
    def on_event(entry):
        if isinstance(entry.event, events.ItemClosed):
            task.cancel()

    task = asyncio.create_task(longtap.arun(STORE, device=notepad, variables=NOTES, on_event=on_event))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert (longtap.runs()[0].status, notepad.stored) == ("paused", ["one"])
    assert ((await longtap.aresume(device=notepad)).status, notepad.stored) == ("done", NOTES["notes"])
