"""What a model is shown of a page."""

import pytest

from longtap.core.listing import list_screen
from tests.support.browser import Response


async def lines(device):
    return list_screen(await device.observe()).splitlines()[1:]


async def controls(device):
    return [element for element in (await device.observe()).elements if element.is_control]


async def test_a_control_is_not_named_after_something_else(show):
    device = await show("""
        <section><div><p><label>From:</label> Ana</p><p><label>Subject:</label> Tea</p></div>
          <div><textarea id=message-text></textarea></div></section>
        <section><div><span class=slider-thumb tabindex=0></span> 40</div>
          <div><input type=checkbox id=mute></div></section>
        <section><div><table><tr><td>Pears<td>3</table></div><input name=total></section>
        <section><p>We sent a code to Ana.</p><input name=passcode></section>
        <section><p>Where do you live?</p><input name=town></section>
        <section><div><input><span class=floating-label>Street</span></div>
          <div><input><label>Floor</label></div></section>
        <section><div>Weight</div><div><input><span class=unit-label>kg</span></div></section>
        <section><button class="ui-widget stepper stepper-up"></button><button class="ui-widget stepper stepper-down">
          </button></section>""")
    found = await controls(device)
    assert [each.label for each in found] == [
        *("message", "mute", "total", "passcode", "Where do you live?", "Street", "Floor", "Weight"),
        *("stepper up", "stepper down"),
    ]
    assert "We sent a code to Ana." in found[3].aliases


async def test_a_class_that_marks_a_choice_is_a_state(show):
    chosen = ["active", "is-selected", "tile--current", "Tabs_active__x1z", "chip chip-active", "isActive", "xy-active"]
    others = ["inactive", "un-selected", "delete-selected", "bar__delete-selected", "is-not-active", "active:bg-red"]
    device = await show(
        "".join(f'<button class="{name}">{name}</button>' for name in chosen + others)
        + "<ul><li class=active><a href=/a>Inbox</a><li><a href=/b>Sent</a></ul>"
        + "<div role=option class=active>Pointed at</div><div role=tab class=active aria-selected=false>Denied</div>"
    )
    assert [each.label for each in await controls(device) if "selected" in each.states] == [*chosen, "Inbox"]


async def test_an_icon_keeps_its_label_when_it_is_switched_on(show, as_user):
    device = await show("""<i id=like style="display: block; width: 20px; height: 20px"
        onclick="this.className = 'selected'"></i>""")
    await as_user(device).do("tap", "like")
    assert await lines(device) == ['[1] item "like" (selected)']


async def test_the_one_tab_that_is_styled_apart_is_highlighted(show):
    device = await show("""<style>.c1 { color: blue }</style>
        <div><button class=c0>Day</button><button class=c1>Week</button><button class=c0>Month</button></div>
        <div><button class=c0>Cut</button><button class=c2>Copy</button><button class=c0>Paste</button></div>""")
    assert [(each.label, each.detail) for each in await controls(device) if each.detail] == [("Week", "highlighted")]


async def test_a_tab_and_the_link_in_it_are_one_control(show, as_user):
    device = await show("""<ul><li role=tab aria-selected=true><a href=#a>Profile</a>
        <li role=tab><a href=#b onclick="document.title = 'billing'">Billing</a></ul>""")
    assert await lines(device) == ['[1] tab "Profile" (selected)', '[2] tab "Billing"']
    await as_user(device).do("tap", "Billing")
    assert await as_user(device).title() == "billing"


async def test_a_drop_down_that_inherits_its_cursor_is_listed(show):
    device = await show("""<div style="cursor: pointer"><div onclick=""><span>Size</span> <b>▾</b></div>
        <ul hidden><li>Small<li>Large</ul></div>""")
    assert await lines(device) == ['[1] item "Size ▾"']


async def test_shapes_and_colours_are_described_and_placed(show):
    page = """<body style="margin: 0"><svg id=plan width=200 height=100 onclick="" style="display: block">
        <circle cx=30 cy=40 r=10 fill=red /><polygon points="100,60 110,40 120,60" fill=navy /></svg>
        <div onclick="" style="width: 20px; height: 20px; background-color: #afa"></div>
        <svg width=200 height=100><circle cx=30 cy=40 r=10 /></svg>
        <p><i style="display: inline-block; width: 8px; height: 8px; background-color: orange"></i> Late</p>"""
    device = await show(page, viewport=(800, 600))
    *shapes, legend = await lines(device)
    assert " ".join(shapes) == (
        '[1] item "plan" (drawing 200×100) at (100, 50) [2] image "" (red circle 20×20) at (30, 40) '
        '[3] image "" (blue triangle 20×20) at (110, 50) [4] item "" (light green #aaffaa) at (10, 110)'
    )
    assert legend.startswith('[5] image "" (orange #ffa500)')


async def test_an_entry_says_what_it_takes(show):
    device = await show("""<input type=date><input type=range min=2 max=9><select multiple></select>
        <textarea rows=2>a\nb\nc\nd\ne</textarea>
        <div style="position: relative; width: 200px; height: 10px" onclick=""><i tabindex=0 class=slider-handle
          style="position: absolute; left: 45px; width: 10px; height: 10px"></i></div>""")
    assert [each.detail for each in await controls(device)] == [
        "takes a value such as 2031-12-24",
        "from 2 to 9",
        "takes several",
        "scrolls down",
        "25% from the left of a track 200×10; after a tap, arrow keys move it",
    ]


async def test_a_terminal_can_be_typed_into(show, as_user):
    device = await show("""<div onclick="keys.focus()"><pre id=out>$ </pre><textarea id=keys aria-label=Terminal
        style="opacity: 0; width: 1px; height: 1px" onkeydown="out.append(event.key); return false"></textarea></div>
        <input name=trap style="opacity: 0; width: 1px"><script>keys.focus()</script>""")
    assert [each.label for each in await controls(device)] == ["Terminal"]
    assert (await as_user(device).do("type", "Terminal", "ls")).typed is None
    assert "$ ls" in await as_user(device).sees()


async def test_an_icon_that_swaps_its_picture_under_the_pointer_is_hit(show, site, as_user):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"/>'
    site.pages["/off.svg"] = site.pages["/on.svg"] = Response(picture, headers={"Content-Type": "image/svg+xml"})
    user = as_user(
        await show("""<style>.more { content: url(/off.svg) } .more:hover { content: url(/on.svg) }</style>
        <span class=more onclick="document.title = 'opened'"></span>""")
    )
    await user.do("tap", "more")
    assert await user.title() == "opened"


@pytest.mark.parametrize("markup", ["<div class=day>{}</div>", "<button>{}</button>"])
async def test_a_calendar_takes_a_short_line_a_week(show, markup):
    days = [markup.format(day) for day in range(1, 15)]
    days[9] = days[9].replace(">", " aria-current=date>", 1)
    device = await show(f'<div style="display: grid; grid-template-columns: repeat(7, 40px)">{"".join(days)}</div>')
    assert await lines(device) == (
        [
            '[1] to [7] button "1" to "7"',
            '[8] button "8" [9] button "9" [10] button "10" (selected) [11] to [14] button "11" to "14"',
        ]
        if "button" in markup
        else ['[1] to [7] "1" to "7"', '[8] to [14] "8" to "14"']
    )


async def test_a_long_text_shows_its_end_and_how_to_get_the_rest(show):
    text, note = await lines(await show(f"<p>First {'word ' * 100}last</p>"))
    assert text.startswith('[1] "First word') and text.endswith('word last"') and "(210 more characters)" in text
    assert "read [1]" in note


async def test_markup_does_not_split_a_text_that_wraps(show):
    device = await show('<p style="width: 150px">Please type the short word "<b>tea</b>" in the box that is below</p>')
    assert await lines(device) == ['[1] "Please type the short word \\"tea\\" in the box that is below"']
