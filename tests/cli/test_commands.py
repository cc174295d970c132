"""The command line, as a separate process."""

import json
import os
import pty
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.shop import ADD_CUSTOMERS, cli, command, people


@pytest.fixture
def job(tmp_path):
    """The arguments that name a program and its table."""
    (tmp_path / "add.steps").write_text(ADD_CUSTOMERS)
    (tmp_path / "people.csv").write_text("Name,City\n" + "".join(f"{p['name']},{p['city']}\n" for p in people(4)))
    return [tmp_path / "add.steps", "--data", f"people={tmp_path / 'people.csv'}"]


def test_run_prints_one_object_and_sends_progress_elsewhere(shop, job):
    done = cli("run", *job, "--web", shop.url, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, shop.saved) == (0, people(4))
    assert (result["status"], result["answer"], result["actions"], result["model_calls"]) == ("done", 4, 16, 0)
    assert result["variables"]["people"] == people(4)
    assert "[item 3 of 4, 0 model calls, " in done.stderr and " left]" in done.stderr
    (listed,) = json.loads(cli("runs", "--json").stdout)["runs"]
    assert (listed["run"], listed["status"], listed["name"]) == (result["run"], "done", "add.steps")


@pytest.mark.parametrize(
    ("source", "flags", "words"),
    [
        ('open "/new"\ntype "x" "Name"', [], ["line 2", "into"]),
        ('open "/new"\ntype "{nmae}" into "Name"', ["--var", "name=x"], ["nmae", "name"]),
        ('open "/new"\nfill the form in', [], ["line 2", "--model"]),
        ('open "/new"', ["--data", "rows=missing.csv"], ["missing.csv"]),
        ('open "/new"', ["--secret", "UNSET_SECRET"], ["UNSET_SECRET"]),
        ('open "/new"', ["--model", "nobody:x"], ["nobody"]),
        (None, [], ["job.steps"]),
    ],
)
def test_bad_input_is_refused_before_any_action(shop, tmp_path, source, flags, words):
    if source:
        (tmp_path / "job.steps").write_text(source)
    refused = cli("run", tmp_path / "job.steps", "--web", shop.url, *flags)
    assert (refused.returncode, refused.stdout, shop.visits) == (2, "", [])
    assert all(word in refused.stderr for word in words) and "Traceback" not in refused.stderr


def test_ctrl_c_stops_after_the_item_and_resume_finishes(shop, job):
    saving, interrupted = threading.Event(), threading.Event()
    shop.on_save = lambda record: (saving.set(), interrupted.wait(30))
    arguments = command("run", *job, "--web", shop.url)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        saving.wait(60)
        # A terminal signals the whole group.
        os.killpg(process.pid, signal.SIGINT)
        assert "Stopping after this item" in process.stderr.readline()
        interrupted.set()
        assert (process.wait(), shop.saved) == (3, people(1))
    resumed = cli("resume")
    assert (resumed.returncode, resumed.stdout, shop.saved) == (0, "4\n", people(4))


@pytest.mark.parametrize(("answer", "status", "saved"), [(b"y\n", 0, 4), (b"n\n", 1, 0)])
def test_on_a_terminal_the_plan_waits_for_a_yes(shop, job, stand_in, answer, status, saved):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    arguments = command("run", "Add them all", *job[1:], "--web", shop.url, *stand_in(ADD_CUSTOMERS).flags)
    done = subprocess.run(arguments, stdin=terminal, capture_output=True, text=True)
    assert (done.returncode, len(shop.saved)) == (status, saved)
    assert ADD_CUSTOMERS in done.stderr


def test_plan_prints_a_program_that_check_accepts(job, stand_in, tmp_path):
    program = 'for each person in people:\n    add {person.name}\n    expect "{person.name}"\n'
    planned = cli("plan", "Add them all", *job[1:], *stand_in(f"```\n{program}```").flags)
    assert planned.stdout == program
    (tmp_path / "plan.steps").write_text(planned.stdout)
    checked = cli("check", tmp_path / "plan.steps", *job[1:])
    assert checked.returncode == 0 and "line 2: add {person.name}" in checked.stdout
    assert cli("check", tmp_path / "plan.steps").returncode == 2


def test_look_lists_the_elements(shop):
    elements = json.loads(cli("look", "--web", shop.url + "/new", "--json").stdout)["elements"]
    assert [(e["role"], e["label"]) for e in elements] == [
        ("heading", "New customer"),
        ("field", "Name"),
        ("field", "City"),
        ("button", "Save"),
    ]
    assert all(left < right and top < bottom for left, top, right, bottom in (e["box"] for e in elements))


def test_the_demo_checks_the_phone_and_says_that_it_used_no_model():
    done = cli("demo")
    assert done.returncode == 0, done.stderr
    assert "no model used" in done.stderr and "stored state was checked" in done.stderr


def test_doctor_names_a_fault(stand_in):
    sound = cli("doctor", *stand_in("red").flags)
    assert sound.returncode == 0 and "'red'" in sound.stdout
    faulty = cli("doctor", env={"LONGTAP_BROWSER": "/nowhere/chromium"})
    assert faulty.returncode == 1 and "FAULT  browser" in faulty.stdout


def test_help_loads_no_heavy_library():
    probe = "import sys, longtap.cli; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert not {"playwright", "openai", "jinja2", "PIL", "sqlite3"} & set(loaded)
