"""A scripted model that can point only by looking, at a picture that its server may have shrunk."""

import json
import math
import re
from io import BytesIO

import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import longtap
from longtap.agent.reply import read_turn
from longtap.core.listing import list_screen
from longtap.core.model import Reply
from longtap.core.picture import picture_size
from longtap.core.screen import Box, Element, Screen
from longtap.evaluation.episode import Episode, Move, RecordedStep
from longtap.evaluation.replay import replay
from tests.evaluation.recordings import png
from tests.support.chat_server import ChatServer

BOARD = """<!doctype html><body style="margin: 0; background: black">
<canvas width=1900 height=1000></canvas><script>
const board = document.querySelector("canvas"), pen = board.getContext("2d");
pen.fillStyle = "white"; pen.fillRect(1700, 900, 20, 20);
board.onclick = (event) => fetch("/store", {method: "POST", body: JSON.stringify([event.x, event.y])});
</script>"""


def is_left_alone(width, height):
    """By the lowest limits in Anthropic's and OpenAI's guides to vision."""

    def patches(side):
        return math.ceil(width / side) * math.ceil(height / side)

    return max(width, height) <= 1568 and patches(28) <= 1568 and patches(32) <= 1536 and min(width, height) <= 768


@settings(derandomize=True)
@given(st.tuples(st.integers(1, 8000), st.integers(1, 8000)))
def test_no_server_shrinks_a_picture_and_a_small_screen_keeps_its_size(size):
    shown = picture_size(Screen("app", size, ()))
    assert is_left_alone(*shown)
    assert (shown == size) == is_left_alone(*size)


async def test_a_point_in_the_picture_lands_on_that_place_of_a_large_screen(open_web, site):
    site.pages |= {"/": BOARD, "/store": ""}
    taps = []

    def tap_the_white_spot(request):
        if taps:
            return "do:\ndone"
        picture = PIL.Image.open(BytesIO(request.images[-1]))
        left, top, right, bottom = picture.convert("L").point(lambda shade: shade > 127).getbbox()
        taps.append(f"tap ({(left + right) // 2}, {(top + bottom) // 2})")
        return f"do:\n{taps[0]}"

    device = await open_web(site.url, viewport=(1920, 1080))
    with ChatServer(tap_the_white_spot) as server:
        options = {"model": "openai:scripted", "base_url": server.base_url, "device": device}
        result = await longtap.arun(longtap.parse("touch the white spot"), **options)
    first, second = server.requests[:2]
    assert result.status == "done"
    assert [json.loads(body) for _, body in site.posts] == [pytest.approx([1710, 910], abs=2)]
    assert PIL.Image.open(BytesIO(first.images[-1])).size == (1365, 768) and "1365 by 768 pixels" in first.text
    assert set(re.findall(r"tap \(\d+, \d+\)", second.text)) == set(taps)


def test_a_recorded_step_is_shown_worded_and_scored_in_the_pictures_pixels():
    step = RecordedStep(Move("tap", (1000, 2000)), lambda: png(1, (1080, 2400)))
    for scene in replay(Episode("1", "Tap it", (step,)), longtap.Settings()):
        text, image = scene.request().parts
        assert PIL.Image.open(BytesIO(image.data)).size == (706, 1568) and "1080" not in text
        assert scene.answer == "tap (654, 1307)"
        assert scene.take(read_turn(Reply(f"do:\n{scene.answer}"))).point == pytest.approx((1000, 2000), abs=1)


def test_the_listing_gives_a_place_in_the_picture():
    unnamed = Element("1", "button", "", Box(1820, 980, 1920, 1080))
    assert list_screen(Screen("app", (1920, 1080), (unnamed,))).endswith("at (1329, 732)")
