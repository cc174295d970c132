"""Reports of real runs, read in a real browser. A scripted stand-in is the model."""

import base64
import re
import subprocess
from pathlib import Path

import pytest

import longtap
from longtap.journal.log import Journal
from tests.support.shop import ADD_CUSTOMERS, command, people

MARKUP = "</script><!--<script><img src=missing.png onerror=alert(1)><b>bold</b>&amp;"
SELECTED = ".row[aria-selected] .title"


async def text(page, selector):
    # A row that has just come into view has no rendered text until the page is next drawn.
    await page.evaluate("new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    return " ".join(" ".join(await page.locator(selector).all_inner_texts()).split())


async def image_bytes(image):
    return base64.b64decode((await image.get_attribute("src")).partition(",")[2])


async def frames_shown(page):
    return await page.locator("#screens figure").evaluate_all("all => all.map(figure => +figure.dataset.frame)")


async def test_a_failed_run_opens_at_its_failure_and_can_be_stepped_through(shop, run_on_shop, view):
    shop.on_save = lambda record: record["name"] == "Customer 002" and shop.saved.pop()
    result = await run_on_shop(ADD_CUSTOMERS, data={"people": people(3)})
    page = await view()
    assert await text(page, ".status") == "failed"
    assert await text(page, SELECTED) == await text(page, ".line.current code") == 'expect new "{person.name}"'
    assert await text(page, ".account .error") in result.reason
    assert "name Customer 002" in await text(page, "[aria-label=Variables]")
    assert await text(page, ".line.current .badge") == "2 exact 1 failed"
    assert await text(page, ".line[title='Not run'] code") == "answer {len(people)}"
    assert await page.locator(".row.item[aria-expanded=true]").count() == 1

    await page.keyboard.press("ArrowUp")
    assert await text(page, SELECTED) == 'tap "Save"'
    before, after = await frames_shown(page)
    with Journal(Path(result.folder)) as journal:
        aimed_at, following = journal.frame(before), journal.frame(after)
    images = page.locator("#screens img")
    assert [await image_bytes(image) for image in await images.all()] == [aimed_at.image, following.image]
    picture, dot = await images.first.bounding_box(), await page.locator(".drawing circle").bounding_box()
    scale = aimed_at.size[0] / picture["width"]
    drawn = [(dot[start] + dot[size] / 2 - picture[start]) * scale for start, size in (("x", "width"), ("y", "height"))]
    assert drawn == pytest.approx(next(e.box.center for e in aimed_at.elements if e.label == "Save"), abs=2)

    await page.keyboard.press("Home")
    seen = await frames_shown(page)
    while seen[-1] < after and len(seen) < 2 * after:
        await page.keyboard.press("ArrowRight")
        seen.append((await frames_shown(page))[-1])
    assert seen == list(range(1, after + 1))

    await page.locator("#charts svg g").first.click()
    assert "item 1 of 3" in await text(page, SELECTED)
    assert "name Customer 001" in await text(page, "[aria-label=Variables]")
    await page.keyboard.press("f")
    await page.reload()
    assert await text(page, SELECTED) == 'expect new "{person.name}"'


async def test_a_turn_shows_its_exact_prompt_its_belief_and_its_look_backs(stand_in, run_on_shop, view):
    first = "saw: The price of cheese.\nbelief: list = seen before\ndo:\nlook back at 2\nread frame 2"
    model = stand_in(first, 'do:\ntap "Nothing"', "do:\nset id to {9007199254740993}\ndone")
    result = await run_on_shop('open "/prices"\nopen "/price/Cheese"\nfind the id -> id', model)
    page = await view()
    assert await text(page, ".line .badge") == "1 exact 1 exact 1 model"
    await page.click(".line:has-text('find the id')")
    assert "id 9007199254740993" in await text(page, "[aria-label=Variables]")
    assert "list = seen before" in await text(page, "[aria-label=Belief]")
    assert "The price of cheese." in await text(page, "[aria-label=Summaries]")
    assert re.search("look back at 2 .*read frame 2 .*Apple", await text(page, "[aria-label=Look-backs]"))
    tokens = result.usage.input_tokens + result.usage.output_tokens
    assert f"most {tokens:,} tokens" in await text(page, "#charts figcaption")

    await page.locator(".row.recall").first.click()
    assert await frames_shown(page) == [2, 3]
    await page.locator(".row.call").nth(1).click()
    sent = model.requests[1]
    await page.click("summary:text-is('System prompt')")
    assert await page.text_content(".system") == sent.system
    assert "\n".join(await page.locator(".prompt pre").all_text_contents()) == sent.text
    assert [await image_bytes(image) for image in await page.locator(".prompt img").all()] == sent.images
    assert await page.text_content(".reply") == 'do:\ntap "Nothing"'
    assert await page.locator(".outcome .sign.failed").count() == 1


async def test_text_stays_text_secrets_stay_out_and_search_finds_screens(shop, run_on_shop, view):
    shop.pages["/note"] = "<h1>Notes</h1><p>One<p>Two<p>Three<p>Four<p>Order for Zoë Müller"
    program = f"# {MARKUP}\n" + ADD_CUSTOMERS.replace("{person.city}", "{PIN}").replace("answer {len(people)}", "")
    program += 'open "/note"\nanswer {people[0].name}'
    await run_on_shop(program, data={"people": [{"name": MARKUP}]}, secrets={"PIN": "Tr0ub4dor&3"})
    assert shop.saved == [{"name": MARKUP, "city": "Tr0ub4dor&3"}]
    assert "ub4dor" not in longtap.write_report().read_text()
    page = await view()
    assert await page.text_content(".ending") == MARKUP
    await page.keyboard.press("/")
    await page.keyboard.type("MULLER zoe\n")
    assert (await text(page, "#found"), await text(page, ".hit mark")) == ("1 found", "Zoë Müller")
    assert await text(page, ".account h2 code") == 'open "/note"'
    await page.fill("#search", "bold {PIN}")
    await page.keyboard.press("Enter")
    await page.keyboard.press("Escape")
    assert await text(page, SELECTED) == 'tap "Save"'
    assert f"{MARKUP} | {{PIN}}" in await page.text_content("[aria-label='Screen text']")
    assert await page.locator("b:text('bold'), img[src*=missing]").count() == 0


async def test_a_paused_run_opens_where_it_stopped_and_fits_a_narrow_dark_window(run_on_shop, view):
    await run_on_shop(ADD_CUSTOMERS, data={"people": people(2)}, actions=1)
    page = await view()
    assert await text(page, SELECTED) == "PausedThe limit of 1 actions was reached."
    background = "getComputedStyle(document.body).backgroundColor"
    light = await page.evaluate(background)
    await page.emulate_media(color_scheme="dark")
    assert await page.evaluate(background) != light
    await page.click("[aria-label='Light or dark']")
    assert await page.evaluate(background) == light
    await page.set_viewport_size({"width": 360, "height": 700})
    assert await page.evaluate("document.documentElement.scrollWidth") == 360


async def test_a_killed_run_opens_at_the_action_in_flight(shop, tmp_path, view):
    (tmp_path / "job.steps").write_text('open "/new"\ntype "Ana" into "Name"\ntap "Save"\nexpect "Ana"')
    with subprocess.Popen(command("run", tmp_path / "job.steps", "--web", shop.url)) as process:
        shop.on_save = lambda _: process.kill()
    page = await view()
    assert (await text(page, ".status"), await text(page, SELECTED)) == ("interrupted", 'tap "Save"')
    assert "may or may not have arrived" in await text(page, ".account .error")
