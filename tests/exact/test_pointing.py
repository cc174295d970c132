import pytest

from longtap.agent.exact import perform
from longtap.core.command import Command, Target
from longtap.core.errors import StepError
from longtap.core.picture import on_screen
from longtap.core.screen import Point


async def test_a_dragged_tile_takes_the_place_of_its_target(visit, stored):
    run = await visit("sortable.html")
    await run('drag "A" to "C"', 'drag "Bravo" to "Fox"', 'drag "E" to "A"', 'drag "Fox" to "E"')
    assert stored == ["BCADEF", "CADEFB", "CEADFB", "CFEADB"]


async def test_a_drag_passes_through_each_place_on_its_way(visit, site, stored):
    site.pages["/pad"] = """<canvas width=300 height=300></canvas><script>
    const line = [];
    onpointermove = (event) => event.buttons && line.push([event.x, event.y]);
    onpointerup = () => fetch("/store", {method: "POST", body: JSON.stringify(line)})</script>"""
    run = await visit("pad")
    start, *through, end = (Target(point=Point(*at)) for at in ((20, 20), (200, 20), (200, 200), (20, 200)))
    await perform(run.stage, Command("drag", target=start, through=tuple(through), destination=end), None)
    [line] = stored
    corners = [list(on_screen(target.point, run.stage.screen)) for target in (*through, end)]
    assert sorted(corners, key=line.index) == corners


async def test_a_slot_of_a_row_that_is_cut_off_is_found_by_its_number(visit, site, stored):
    store = "fetch('/store', {method: 'POST', body: %d})"
    slot = f'<div class=slot style="height: 30px" title=slot onclick="{store}"></div>'
    hours = (f"<div class=hour><b>{hour}pm</b><div>{slot % hour}{slot % 0}</div></div>" for hour in range(1, 6))
    site.pages["/day"] = f'<div style="height: 200px; overflow: auto; line-height: 20px">{"".join(hours)}</div>'
    run = await visit("day")
    shown = run.stage.screen
    await perform(run.stage, Command("tap", target=Target(number=len(shown.elements))), shown)
    assert stored == [3]


async def test_an_empty_place_outlasts_drags_but_not_a_scroll(visit, site, stored):
    site.pages["/board"] = """<body style="height: 3000px"><h1>Board</h1><p>A</p><p>B</p><p>C</p><script>
    onclick = () => fetch("/store", {method: "POST", body: 1})</script>"""
    run = await visit("board")
    shown, page, tap = run.stage.screen, run.stage.device.page, Command("tap", target=Target(point=Point(600, 600)))
    await page.evaluate("document.querySelectorAll('p').forEach((p, n) => p.style.translate = `${n + 1}0px`)")
    await perform(run.stage, tap, shown)
    await page.evaluate("document.querySelectorAll('p').forEach((p) => p.style.translate = ''); scrollBy(0, 5)")
    await run.stage.look()
    with pytest.raises(StepError, match="no longer there"):
        await perform(run.stage, tap, shown)
    assert stored == [1]


async def test_a_tap_on_a_slider_lands_on_its_handle(visit, site, stored):
    site.pages["/level"] = """<div style="position: relative; width: 200px; height: 10px"
      onclick="fetch('/store', {method: 'POST', body: event.target !== this})"><i tabindex=0 class=slider-handle
      style="position: absolute; left: 5px; width: 10px; height: 10px"></i></div>"""
    run = await visit("level")
    await run("tap first item")
    assert stored == [True]
