"""The AndroidWorld agent and runner, on a mock of that benchmark. A scripted stand-in writes the plans."""

import io
import json
from importlib import import_module
from types import SimpleNamespace

import pytest
from PIL import Image, ImageChops, ImageStat
from typer.testing import CliRunner

from longtap.cli import app as longtap_app
from longtap.core.errors import InputError, LongtapError, StepError
from longtap.core.screen import Point
from longtap.devices.android.device import AndroidDevice
from tests.android import mock_android_world as mock
from tests.exact.driver import Driver
from tests.support.chat_server import ChatServer, HttpReply

ADD = 'open "Simple Contacts"\ntap "Add contact"\ntype "{}" into "Name"\ntap "Save"\nexpect new "{}"'
PLANS = {
    "Add Ana.": ADD.format("Ana", "Ana"),
    "Add Bo.": ADD.format("Bo", "Bo"),
    "What are the date and the price?": """answer {[today(), '$(5) "net"']}""",
    "Do the impossible.": 'fail "It cannot be done."',
}


@pytest.fixture
def world(sandbox, plug_in, monkeypatch):
    def has(name):
        return lambda env: name in [contact.name for contact in sandbox.state.contacts]

    goals = iter(PLANS)
    tasks = {
        name: SimpleNamespace(goal=next(goals), complexity=complexity, is_successful=check)
        for name, complexity, check in [
            ("Add", 0.5, has("Ana")),
            ("AddInTooFewSteps", 0.4, has("Bo")),
            ("Ask", 1, lambda env: env.interaction_cache == '2023-10-15, $(5) "net"'),
            ("Impossible", 1, lambda env: False),
        ]
    }
    env = mock.Env(plug_in(sandbox.url, sandbox.apps, connected=False))
    mock.install(monkeypatch, env, tasks)
    monkeypatch.setattr(import_module("longtap.evaluation.androidworld.link"), "POLL", 0)
    # On a busy machine a slow save would send the agent looking, and that takes steps.
    monkeypatch.setattr("longtap.devices.android.device.REACTION", 20)
    return env


def plan(request):
    return next((program for goal, program in PLANS.items() if goal in request.text), "done")


def evaluate(server, *options):
    line = ["eval", "androidworld", "--model", "openai:stand-in", "--base-url", server.base_url, "--json", *options]
    return CliRunner().invoke(longtap_app, [*line, "--without", "memory"], catch_exceptions=False)


def episodes(done):
    return {each["task"]: (each["score"], each["steps"]) for each in json.loads(done.stdout)["episodes"]}


def test_one_command_scores_the_suite_with_one_action_to_a_step(world, home):
    with ChatServer(plan) as server:
        done = evaluate(server)
    # Four actions and "done" are five steps. Without its last step a task scores nothing, though the work was done.
    assert episodes(done) == {"Add": (1, 5), "AddInTooFewSteps": (0, 4), "Ask": (1, 1), "Impossible": (0, 1)}
    assert (done.exit_code, json.loads(done.stdout)["success_rate"]) == (0, 0.5)
    assert not [line for line in world.phone.commands if "keyevent 66" in line], "typing must not press Enter"
    assert len({journal.parents[2] for journal in home.glob("evals/*/episodes/*/runs/*/journal*")}) == 4


def test_free_steps_lift_the_limit_and_are_reported(world):
    with ChatServer(plan) as server:
        done = evaluate(server, "--task", "AddInTooFewSteps", "--free-steps")
    assert episodes(done) == {"AddInTooFewSteps": (1, 1)}
    assert json.loads(done.stdout)["free_steps"]


def test_an_outage_counts_as_failed_and_the_same_command_tries_only_it_again(world):
    refused = {"Do the impossible."}

    def answer(request):
        return HttpReply(401, "bad key") if any(goal in request.text for goal in refused) else plan(request)

    with ChatServer(answer) as server:
        first = evaluate(server, "--task", "Ask", "--task", "Impossible")
        refused = {"What are the date"}
        second = evaluate(server, "--task", "Ask", "--task", "Impossible")
        refused = {""}
        with pytest.raises(LongtapError, match="goes on from here"):
            evaluate(server)
        with pytest.raises(InputError, match="Nothing not found"):
            evaluate(server, "--task", "Nothing")
    assert [(done.exit_code, json.loads(done.stdout)["errors"]) for done in (first, second)] == [(1, 1), (0, 0)]
    assert json.loads(first.stdout)["success_rate"] == json.loads(second.stdout)["success_rate"] == 0.5


async def test_the_link_keeps_clear_of_the_benchmarks_traps(world):
    link = import_module("longtap.evaluation.androidworld.link")
    run, phone = Driver(AndroidDevice(link.EmulatorLink(world), link.package_named), 20), world.phone
    text = "It's 100%sure;  $(id)\n-5%"
    await run('open "Messages"', 'expect "New message"', 'open "Notes"', 'tap "Add note"', 'type "old" into "Text"')
    await run(f'type {json.dumps(text)} into "Text"')
    with pytest.raises(StepError, match="only plain ASCII, and not 'é'"):
        await run('type "café" into "Text"')
    assert phone.evaluate("document.querySelector('textarea').value") == text

    await link.EmulatorLink(world).double_tap(Point(400, 10))
    assert phone.commands[-2:] == ["input tap 400 10", "input tap 400 10 || true"]
    await link.EmulatorLink(world).drag(Point(1, 2), Point(3, 4), Point(5, 6))
    stroke = ("DOWN 1 2", "MOVE 3 4", "MOVE 5 6", "UP 5 6")
    assert phone.commands[-4:] == [f"input motionevent {motion} || true" for motion in stroke]

    await run('open "Simple Contacts"', "scroll down")
    assert 0 < phone.evaluate("document.querySelector('main').scrollTop") < 700
    phone.rotate(1)
    screen = await run.stage.look()
    upright = Image.open(io.BytesIO(phone.run(phone.display.screenshot("png")))).convert("RGB")
    assert screen.size == (1784, 824)
    assert max(ImageStat.Stat(ImageChops.difference(Image.open(io.BytesIO(screen.image)), upright)).mean) < 3


def test_without_the_benchmark_the_command_says_how_to_get_it():
    with pytest.raises(InputError, match="google-research/android_world"):
        CliRunner().invoke(longtap_app, ["eval", "androidworld"], catch_exceptions=False)
