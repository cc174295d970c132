"""Screens that are hard to capture."""

import io
from itertools import repeat

import pytest
from PIL import Image

from longtap.core.action import Action
from longtap.core.errors import DeviceError, StepError
from longtap.core.listing import list_screen
from longtap.core.picture import in_picture
from longtap.devices import ocr
from longtap.devices.android import watching
from tests.support.android.automator import NO_ROOT

NOT_IDLE = "ERROR: could not get idle state."
SAVE = """<button style="position: fixed; right: 9px; bottom: 9px; font-size: 24px"
    onclick="textContent = 'Saved'">Save</button>"""


@pytest.mark.parametrize("failure", [NOT_IDLE, NO_ROOT])
async def test_a_dump_that_fails_twice_is_tried_again(app, failure):
    run = await app(SAVE)
    run.phone.dumps = iter([failure] * 2)
    screen = await run.stage.look()
    assert [element.label for element in screen.elements] == ["Save"]
    assert screen.image


async def test_a_dump_that_always_fails_is_a_clear_error_without_ocr(app, monkeypatch):
    monkeypatch.setattr(watching, "CAPTURE_LIMIT", 0.3)
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    run = await app(SAVE)
    run.phone.dumps = repeat(NOT_IDLE)
    with pytest.raises(DeviceError, match=r"could not be read.*could not get idle state"):
        await run.stage.look()


async def test_a_dump_that_always_fails_gives_way_to_ocr(app, monkeypatch):
    monkeypatch.setattr(watching, "CAPTURE_LIMIT", 0.3)
    run = await app(SAVE)
    run.phone.dumps = repeat(NOT_IDLE)
    await run('tap "Save"')
    assert run.phone.evaluate("document.body.innerText") == "Saved"


async def test_a_screen_that_never_stops_moving_is_noted_and_used(app, monkeypatch):
    monkeypatch.setattr(watching, "SETTLE_LIMIT", 0.5)
    run = await app(f'<p id="clock"></p><script>setInterval(() => clock.innerText = Date.now(), 15)</script>{SAVE}')
    await run('tap "Save"', 'expect "Saved"')
    assert watching.MOVING_NOTE in run.stage.screen.notes
    assert run.phone.calls.count("click") == 1


async def test_a_spinner_is_waited_out(app):
    save = "spinner.hidden = false; setTimeout(() => document.body.innerText = 'Stored', 1500)"
    run = await app(f'<progress id="spinner" hidden></progress><button onclick="{save}">Save</button>')
    await run('tap "Save"')
    assert [element.label for element in run.stage.screen.elements] == ["Stored"]


async def test_a_toast_is_new_each_time_and_goes_with_the_next_action(app):
    run = await app("""<button onclick="alert('Copied')">Copy</button><input aria-label="Name">""")
    await run('tap "Copy"', 'expect new "Copied"', 'tap "Copy"', 'expect new "Copied"', 'tap "Name"')
    assert not await run.holds('"Copied" is shown')


@pytest.mark.parametrize("failure", ["black", "refused"])
async def test_a_secure_window_works_from_the_tree_and_the_model_is_told(app, failure):
    run = await app(SAVE)
    run.phone.secure = failure
    await run('tap "Save"', 'expect new "Saved"')
    assert run.stage.screen.image is None
    assert "forbids screenshots" in list_screen(run.stage.screen)


async def test_a_dark_theme_is_not_taken_for_a_secure_window(app):
    run = await app('<body style="background: black; color: #aaa"><p style="margin: 300px 150px">No notes</p>')
    assert (await run.stage.look()).image


async def test_taps_land_on_a_half_size_image_and_after_the_phone_turns(app, monkeypatch):
    monkeypatch.setattr(watching, "JUST_NOW", 0)
    run = await app("""<button style="position: fixed; right: 9px; bottom: 9px" onclick="textContent++">0</button>""")
    upright = await run.stage.look()
    assert Image.open(io.BytesIO(upright.image)).size == (upright.size[0] // 2, upright.size[1] // 2)
    tap = "tap ({}, {})".format(*in_picture(upright.elements[0].box.center, upright))
    await run(tap, shown=upright)
    before_turning = run.stage.screen
    run.phone.rotate(1)
    with pytest.raises(StepError, match="no longer there"):
        await run(tap, shown=before_turning)
    await run('tap "1"')
    assert run.stage.screen.size == upright.size[::-1]
    assert run.phone.evaluate("document.body.innerText") == "2"


async def test_an_element_that_moved_is_followed_and_one_that_went_is_not_tapped(app, monkeypatch):
    monkeypatch.setattr(watching, "FRESH", 0)
    run = await app(SAVE)
    device = run.stage.device
    (save,) = (await device.observe()).elements
    run.phone.rotate(1)
    await device.act(Action("tap", save))
    with pytest.raises(StepError, match="no longer on the screen"):
        await device.act(Action("tap", save))
    assert run.phone.evaluate("document.body.innerText") == "Saved"
    assert run.phone.calls.count("click") == 1
