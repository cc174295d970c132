"""Canvas apps in a real browser, read by the real OCR models."""

import json
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

import longtap
from longtap.core.action import Action, Effect
from longtap.core.errors import StepError
from longtap.core.screen import Screen
from longtap.devices.android.hierarchy import read_hierarchy
from longtap.devices.ocr import ReadingDevice, engine
from tests.exact.driver import Driver
from tests.screens.dumps import dump, node

GAME = """\
tap "Start"
wait for "Grace"
read table -> players
tap "Remove" near "Grace"
expect no "Grace"
answer {players}
"""


@pytest.fixture
async def game(open_web, site):
    site.folder, site.pages["/store"] = Path(__file__).with_name("pages"), ""
    return await open_web(f"{site.url}/game.html")


async def test_a_program_plays_a_canvas_app_and_its_text_can_be_searched(game, site):
    result = await longtap.arun(longtap.parse(GAME), device=game)
    assert result.status == "done", result.reason
    assert [(row["player"], row["score"]) for row in result.answer] == [
        ("Ada", "120"),
        ("Grace", "95"),
        ("Linus", "40"),
    ]
    assert [json.loads(body) for _, body in site.posts] == ["start", "Grace"]
    assert "Grace" in longtap.search("Grace")[0].text


@pytest.mark.parametrize("line", ['tap "Start"', 'expect "Start"', 'expect no "Start"'])
async def test_without_the_extra_the_failure_names_it(game, site, monkeypatch, line):
    monkeypatch.setattr(engine, "find_spec", lambda name: None)
    result = await longtap.arun(longtap.parse(line), device=game, settings=longtap.Settings(patience=0))
    assert (result.status, site.posts) == ("failed", [])
    assert 'pip install ".[ocr]"' in result.reason


async def test_a_canvas_behind_a_form_is_not_read(show):
    draw = "<script>c.getContext('2d').fillText('Backdrop', 20, 90)</script>"
    page = await show(f"<canvas id=c style='position:fixed;z-index:-1'></canvas><input placeholder=Name>{draw}")
    assert [element.label for element in (await ReadingDevice(page).observe()).elements if element.label] == ["Name"]


class Phone:
    """Its screenshot is half the size of its screen, and its tree has only the game's surface, or nothing."""

    def __init__(self, xml):
        self.xml, self.word, self.taps = xml, "Start", []

    async def observe(self):
        picture, data = Image.new("RGB", (200, 400), "white"), BytesIO()
        ImageDraw.Draw(picture).text((100, 300), self.word, "black", ImageFont.load_default(24), anchor="mm")
        picture.save(data, "PNG")
        elements = read_hierarchy(self.xml, (400, 800)).elements
        return Screen("game", (400, 800), elements, image=data.getvalue())

    async def act(self, action):
        self.taps.append((action.element, action.point))
        return Effect()


@pytest.mark.parametrize("views", [[node("SurfaceView", 0, 0, 400, 800, desc="Game view")], []])
async def test_a_phone_is_tapped_where_the_word_is(views):
    phone = Phone(dump(node("FrameLayout", 0, 0, 400, 800, *views)))
    await Driver(ReadingDevice(phone), 0)('tap "Start"')
    assert phone.taps == [(None, pytest.approx((200, 600), abs=8))]


async def test_a_word_that_has_gone_since_it_was_read_is_not_tapped():
    phone = Phone(dump(node("FrameLayout", 0, 0, 400, 800)))
    device = ReadingDevice(phone)
    (start,) = (await device.observe()).elements
    phone.word = "Erase"
    with pytest.raises(StepError, match="no longer there"):
        await device.act(Action("tap", start))
    assert phone.taps == []
