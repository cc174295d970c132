from longtap.agent.exact import perform
from longtap.core.command import Command, Target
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
