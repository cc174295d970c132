"""The command line, in this process and with no browser."""

import asyncio
import json
import signal
from contextlib import asynccontextmanager
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

import longtap
from longtap.cli import app
from tests.api.conftest import Notepad


def cli(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def job(tmp_path, monkeypatch):
    """A program with one open step, on a sandbox that is only a notepad."""

    @asynccontextmanager
    async def open_notepad(spec, place):
        yield Notepad()

    monkeypatch.setattr(longtap.Sandbox, "open", open_notepad)
    (tmp_path / "job.steps").write_text("think of a word\nanswer {7}")
    return ["run", tmp_path / "job.steps", "--sandbox", "--json"]


def test_version():
    assert cli("--version").stdout == f"longtap {version('longtap')}\n"


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], r"Say what to drive: --android \[SERIAL\], --sandbox, --web URL or --cdp URL"),
        (["--sandbox", "--web", "x"], "--web does not go with --sandbox"),
        (["--sandbox", "--viewport", "800x600"], "--viewport does not go with --sandbox"),
        (["--profile", "work"], "--profile goes with --web URL or --cdp URL"),
        (["--web", ""], "The URL after --web is empty"),
        (["--web", "x", "--viewport", "big"], "such as 1280x800"),
        (["--sandbox", "--seed", "seven"], "seed"),
    ],
)
def test_device_options_that_do_not_fit_are_refused(flags, said):
    with pytest.raises(longtap.InputError, match=said):
        cli("look", *flags)


def test_ctrl_c_during_the_reflection_leaves_the_run_done(job, stand_in, monkeypatch):
    async def interrupted(session, ended):
        signal.raise_signal(signal.SIGINT)
        await session.ask("reflect", longtap.Request("\nlesson: ", ("",)))
        raise AssertionError("The reflection went on.")

    monkeypatch.setattr("longtap.api.job.reflect", interrupted)
    handler = signal.getsignal(signal.SIGINT)
    ended = cli(*job, *stand_in("done").flags)
    result = json.loads(ended.stdout)
    assert (ended.exit_code, result["status"], result["answer"]) == (0, "done", 7)
    assert signal.getsignal(signal.SIGINT) is handler


def test_an_interrupted_run_prints_its_object_and_a_new_model_stays_on_its_server(job, stand_in, monkeypatch):
    async def interrupted(device):
        signal.raise_signal(signal.SIGINT)
        await asyncio.Event().wait()

    server = stand_in("done")
    with monkeypatch.context() as patch:
        patch.setattr(Notepad, "observe", interrupted)
        stopped = cli(*job, *server.flags, "--without", "memory")
    assert (stopped.exit_code, json.loads(stopped.stdout)["status"]) == (3, "paused")
    with pytest.raises(longtap.InputError, match="made on Sandbox, and cannot move to Web"):
        cli("resume", "--web", server.origin)
    # Should the run's server be forgotten, the request still stays on this machine.
    monkeypatch.setenv("LONGTAP_BASE_URL", stand_in("nonsense").base_url)
    assert cli("resume", "--model", "openai:larger").exit_code == 0
    assert server.requests[-1].body["model"] == "larger"


def test_a_device_lost_while_it_closes_does_not_undo_the_run(monkeypatch):
    @asynccontextmanager
    async def open_and_lose(spec, place):
        yield Notepad()
        raise longtap.DeviceError("It was unplugged.")

    monkeypatch.setattr(longtap.Sandbox, "open", open_and_lose)
    assert longtap.run(longtap.parse("answer {7}"), device=longtap.Sandbox()).status == "done"


def test_a_done_run_gives_its_answer_again_without_its_device():
    longtap.run(longtap.parse("answer {7}"), device=Notepad())
    assert cli("resume").stdout == "7\n"


def test_a_damaged_run_does_not_hide_the_others(home):
    longtap.run(longtap.parse("answer {7}"), device=Notepad())
    (damaged := home / "runs/20200101-000000-000000").mkdir()
    (damaged / "journal.db").write_text("not a database" * 100)
    assert [run["status"] for run in json.loads(cli("runs", "--json").stdout)["runs"]] == ["done", "unreadable"]
    cli("runs", "--delete", damaged.name)
    assert not damaged.exists()
