"""Each action, judged by what the app behind the stand-in phone received."""

import pytest

from longtap.core.action import Action
from longtap.core.errors import StepError
from longtap.devices.android.keys import key_codes

TEXTS = ['say "hi"', "$HOME; ls", "50% & {x} %s", "שלום!", "你好", "on fire 🔥", "on fire 🚒", "two\nlines", ""]
LOG = "<script>const log = []</script>"


async def type_into(run, label, text):
    field = next(element for element in (await run.stage.look()).elements if element.label == label)
    return await run.stage.act(Action("type", field, text=text))


async def test_any_text_is_typed_and_read_back_and_none_reaches_a_shell(app):
    run = await app('<textarea aria-label="Note">old</textarea>')
    for text in TEXTS:
        effect = await type_into(run, "Note", text)
        assert effect.typed == run.phone.evaluate("document.querySelector('textarea').value") == text
    assert not [line for line in run.phone.commands if any(text and text in line for text in TEXTS)]
    assert run.phone.automator.clipboard is None


async def test_a_field_that_cuts_drops_or_reformats_the_text(app):
    run = await app(
        """<input aria-label="Short" maxlength="10"><input aria-label="Deaf" oninput="value = ''">
        <input aria-label="Phone" oninput="value = value.slice(0, 3) + '-' + value.slice(3)">
        <input aria-label="Password" type="password">"""
    )
    with pytest.raises(StepError, match='holds "0123456789"'):
        await run('type "0123456789abc" into "Short"')
    with pytest.raises(StepError, match="holds nothing"):
        await run('type "hello" into "Deaf"')
    await run('type "5550100" into "Phone"', 'type "hunter2" into "Password"')
    assert run.phone.evaluate("[...document.querySelectorAll('input')].slice(2).map(i => i.value)") == [
        "555-0100",
        "hunter2",
    ]


async def test_text_for_a_field_that_takes_no_focus_does_not_land_in_another(app):
    run = await app('<input id="name" aria-label="Name"><input aria-label="Date" onmousedown="return false">')
    with pytest.raises(StepError, match='"Date" holds nothing'):
        await run('type "Ana" into "Name"', 'type "May" into "Date"')
    assert run.phone.evaluate("document.querySelector('#name').value") == "Ana"


async def test_gestures_keys_and_choices(app):
    run = await app(
        f"""{LOG}<button oncontextmenu="log.push('long')">Hold</button>
        <div onmousedown="log.push('lift')" style="padding: 20px">Card</div>
        <div onmouseup="log.push('drop')" style="padding: 20px">Bin</div>
        <label><input type="checkbox" onchange="log.push(checked)">Agree</label>
        <select aria-label="Size" onchange="log.push(value)"><option>Small<option>Large</select>
        <button role="tab" onclick="log.push('tab')">Later</button>
        <input aria-label="Search" onkeydown="event.key.length > 1 || log.push(event.ctrlKey + event.key)"
          onkeyup="event.key == 'Enter' && log.push('sent ' + value)">"""
    )
    await run('long press "Hold"', 'drag "Card" to "Bin"', 'check "Agree"', 'check "Agree"')
    await run('choose "Large" in "Size"', 'switch to tab "Later"')
    await run('type "milk" into "Search"', 'press "Enter"', 'press "ctrl+A"')
    assert run.phone.evaluate("log") == ["long", "lift", "drop", True, "Large", "tab", "sent milk", "truea"]
    with pytest.raises(StepError, match="A phone cannot hover"):
        await run('hover "Hold"')


async def test_a_drag_along_a_path_is_one_stroke(app):
    run = await app("<p>One</p><p>Two</p><p>Three</p>")
    await run('drag "One" through "Three" to "Two"')
    one, two, three = (element.box.center for element in run.stage.screen.elements)
    assert run.phone.automator.strokes == [[one, three, two]]


async def test_a_double_tap_is_two_touches_with_nothing_between(app):
    run = await app(f"""{LOG}<button onclick="log.push('tap'); textContent += '!'">Photo</button>""")
    await run('double tap "Photo"')
    first = run.phone.calls.index("click")
    assert run.phone.calls[first : first + 2] == ["click", "click"]
    assert run.phone.evaluate("log") == ["tap", "tap"]


@pytest.mark.parametrize(
    ("chord", "codes"), [("Home", (3, 0)), ("shift+home", (122, 1)), ("volume up", (24, 0)), ("A", (29, 1))]
)
def test_keys_have_androids_codes(chord, codes):
    assert key_codes(chord) == codes


async def test_a_target_behind_the_keyboard_is_reached_and_no_key_is_hit(app):
    run = await app(
        f"""{LOG}<input id="name" aria-label="Name">
        <button style="position: fixed; bottom: 20px" onclick="log.push('hidden'); this.remove()">Save</button>
        <button style="position: fixed; right: 0; top: 549px" onclick="log.push('half'); this.remove()">Next</button>
        <p style="position: fixed; bottom: 90px">Draft</p>"""
    )
    await run('type "Ana" into "Name"')
    assert run.stage.screen.keyboard
    assert "Save" not in [element.label for element in run.stage.screen.elements]
    await run('tap "Save"', 'tap "Name"', 'tap "Next"', 'tap "Name"')
    assert await run.holds('"Draft" is shown')
    await run('tap "Name"')
    assert "Draft" in await run("read screen -> all")
    assert run.phone.evaluate("[document.querySelector('#name').value, ...log]") == ["Ana", "hidden", "half"]


async def test_back_leaves_the_screen_though_the_keyboard_is_open(app, site):
    site.pages["/app/edit"] = '<input aria-label="Name" style="margin: 50px">'
    run = await app('<a href="edit">Edit</a>')
    await run('tap "Edit"', 'type "Ana" into "Name"', "back", 'expect "Edit"')
    assert run.phone.display.page.url == f"{site.url}/app/"


async def test_each_row_of_a_long_list_is_read_once_and_a_covered_one_is_reached(app):
    names = [f"Row {number} {'🙂😎'[number % 2]}" for number in range(40)]
    rows = "".join(
        f'<li onclick="log.push(innerText); this.remove()"><div>{name}</div><div>small print</div></li>'
        for name in names
    )
    run = await app(
        f"""{LOG}<ul style="height: 800px; margin: 0; padding: 0; overflow: auto">{rows}</ul>
        <button style="position: fixed; inset: 750px 0 auto; width: 100%; height: 80px">Add</button>"""
    )
    await run(f'tap "{names[12]}"')
    assert run.phone.evaluate("log") == [f"{names.pop(12)}\nsmall print"]
    assert await run("read list -> rows") == [f"{name} small print" for name in names]


async def test_what_is_read_keeps_its_lines_and_a_row_answers_to_its_whole_text(app):
    rows = "".join(
        f"""<li onclick="log.push('open {hour}')"><div>Call</div><div>{hour}</div>
        <button onclick="log.push('drop {hour}'); event.stopPropagation(); this.remove()">Delete</button></li>"""
        for hour in ("08:00", "13:00")
    )
    run = await app(f'{LOG}<p style="white-space: pre">one\n\n  two</p><ul>{rows}</ul>')
    assert await run('read containing "one" -> note') == "one\n\n  two"
    first, second = await run("read list -> rows")
    await run(f'tap "Delete" near "{first}"', f'tap "{second}"')
    assert run.phone.evaluate("log") == ["drop 08:00", "open 13:00"]


async def test_a_file_is_copied_to_the_phone_and_chosen_in_the_picker(app, site, tmp_path):
    file = tmp_path / "it's $(mine).txt"
    file.write_text("content")
    site.pages["/picker"] = f'<br><br><a href="/app/?other">other.txt</a><br><a href="/app/?mine">{file.name}</a>'
    run = await app('<a href="/picker">Attach</a>')
    await run(f'upload "{file}" to "Attach"')
    assert run.phone.files[f"/sdcard/Download/longtap/{file.name}"] == b"content"
    assert run.phone.display.page.url.endswith("/app/?mine")


async def test_a_field_that_is_only_pixels_is_typed_into_and_the_clipboard_is_put_back(app):
    run = await app('<h1>Game</h1><div aria-hidden="true"><input style="position: fixed; top: 200px"></div>')
    run.phone.automator.clipboard = "mine"
    await run('type "héllo" into (88, 387)', shown=await run.stage.look())
    assert run.phone.evaluate("document.querySelector('input').value") == "héllo"
    assert run.phone.automator.clipboard == "mine"
