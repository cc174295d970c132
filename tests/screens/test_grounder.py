"""A scripted grounder that points wherever it is told to, as a real one does at a thing that is absent."""

import json
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

import longtap
from tests.support.chat_server import ChatServer
from tests.support.shop import cli

SIZE = (500, 520)
RIGHT, ARCHIVE, ADA, GRACE, CANVAS, BLANK = (70, 20), (140, 20), (320, 120), (320, 170), (100, 350), (450, 250)


def pointing_at(x, y):
    def reply(request):
        width, height = Image.open(BytesIO(request.images[0])).size
        return f"Action: click(start_box='({round(x * width / SIZE[0])},{round(y * height / SIZE[1])})')"

    return reply


@pytest.fixture
def url(site):
    site.folder, site.pages["/store"] = Path(__file__).with_name("pages"), ""
    return f"{site.url}/icons.html"


@pytest.fixture
async def attempt(open_web, site, url):
    device = await open_web(url, viewport=SIZE)

    async def run(line, reply, **variables):
        """The result, what the page stored, and how often the grounder was asked."""
        site.received.clear()
        with ChatServer(reply) as server:
            settings = longtap.Settings(patience=0, grounder="openai:UI-TARS-1.5-7B", grounder_url=server.base_url)
            result = await longtap.arun(longtap.parse(line), device=device, settings=settings, variables=variables)
        return result, [json.loads(body) for _, body in site.posts], len(server.requests)

    return run


async def test_a_description_becomes_a_tap(attempt):
    for line, place, stored in [
        ('tap "gear icon"', RIGHT, "right"),
        ('tap "the red door"', CANVAS, pytest.approx([100, 50], abs=1)),
        ('tap "the bin" near "Grace"', GRACE, "Grace"),
        ('tap "the Archive button"', ARCHIVE, "archive"),
    ]:
        result, found, _ = await attempt(line, pointing_at(*place))
        assert (result.status, found, result.model_calls) == ("done", [stored], 1), result.reason


async def test_a_label_is_never_left_to_the_grounder(attempt):
    for line in ['tap "Delete"', 'tap "Delete" near "Linus"', 'tap "the bin" near "Linus"', "tap button", 'tap "{t}"']:
        result, stored, calls = await attempt(line, pointing_at(*RIGHT), t="the red door")
        assert (result.status, stored, calls) == ("failed", [], 0), line


async def test_a_guess_that_the_screen_does_not_bear_out_is_not_tapped(attempt):
    for line, reply, reason in [
        ('tap "the bin of Linus"', pointing_at(*ADA), "2 like it"),
        ('tap "the bin" near "Grace"', pointing_at(*ADA), 'near "Grace"'),
        ('tap "the bin" near "Grace"', pointing_at(*RIGHT), 'near "Grace"'),
        ('tap "the bin icon"', pointing_at(*ARCHIVE), 'button "Archive"'),
        ('tap "the Delete button"', pointing_at(*CANVAS), 'nothing there says "Delete"'),
        ('tap "the door"', pointing_at(*BLANK), "nothing is there"),
        ('tap "the door"', pointing_at(900, 900), "off the screen"),
        ('tap "the door"', lambda request: "Action: finished()", "did not point"),
    ]:
        result, stored, _ = await attempt(line, reply)
        assert (result.status, stored) == ("failed", []), line
        assert reason in result.reason


def test_the_command_line_takes_a_grounder_and_its_form(site, url, tmp_path):
    (tmp_path / "job.steps").write_text('tap "the gear"')
    run = ["run", tmp_path / "job.steps", "--web", url, "--viewport", "500x520", "--grounder", "openai:mine"]
    refused = cli(*run)
    assert refused.returncode == 2 and "qwen3-vl" in refused.stderr
    with ChatServer(lambda request: '{"point_2d": [140, 38]}') as server:
        done = cli(*run, "--grounder-url", server.base_url, "--grounder-form", "qwen3-vl")
    assert (done.returncode, site.posts) == (0, [("/store", '"right"')]), done.stderr
