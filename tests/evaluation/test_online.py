"""`longtap eval` on live tasks. The model is a scripted stand-in, so these test the runner and no model."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from longtap.evaluation.online.suites import tasks_of
from longtap.evaluation.online.summary import rows_of
from longtap.evaluation.online.trying import Outcome
from tests.support.chat_server import ChatServer, HttpReply

OWN_TASKS = Path(__file__).with_name("notes_task.py")


def served(server):
    return "--model", "openai:scripted", "--base-url", server.base_url


def outcomes(result):
    return [json.loads(line) for line in Path(result["folder"], "episodes.jsonl").read_text().splitlines()]


def write_the_word(request):
    """It needs the program's variable, and claims to be done without it too."""
    if "# Current step" not in request.text:
        word = re.search(r"Write down (\w+)", request.text)
        return f'```\nset word to "{word[1]}"\nwrite it down\nexpect "Save"\n```' if word else "lesson: none"
    lines = 'type "{word}" into "Note"\ntap "Save"\nexpect "Saved"\n' if "# Variables" in request.text else ""
    return f"do:\n{lines}done"


def test_a_grid_gives_costs_false_dones_a_table_and_a_plot(evaluate, home):
    with ChatServer(write_the_word) as server:
        result = evaluate(OWN_TASKS, "--task", "write*", *served(server), "--variant", "without=variables")
    base, without = result["variants"]
    assert (base["solved"], base["false_done"], base["actions"]) == (1, 0, 2)
    assert (without["solved"], without["false_done"], without["jointly_solved"]) == (0, 1, None)
    assert base["model_calls"] + without["model_calls"] == len(server.requests)
    assert base["fixed_tokens"] > 1000 and base["dynamic_tokens"] > 100 and base["output_tokens"] > 10
    assert "| without=variables | 0 of 1" in Path(result["folder"], "table.md").read_text()
    assert Path(result["folder"], "grid.png").read_bytes().startswith(b"\x89PNG")
    homes = {Path(outcome["folder"]).parents[1] for outcome in outcomes(result)}
    assert len(homes) == 2 and not (home / "runs").exists()


def test_an_outage_is_tried_again_and_memory_is_shared_only_on_request(evaluate):
    refusal = HttpReply(401, {"error": {"message": "no credit"}})
    with ChatServer(lambda request: refusal if "down word1" in request.text else write_the_word(request)) as server:
        command = (OWN_TASKS, "--task", "write*", *served(server), "--seeds", "0-1", "--shared-memory")
        assert "seed 1, base: OUTAGE" in evaluate(*command, status=1)
        server.reply = write_the_word
        server.requests.clear()
        result = evaluate(*command)
    assert result["variants"][0]["solved"] == 2
    assert "# Task\nWrite down word1" in server.requests[0].text
    assert len({Path(outcome["folder"]).parents[1] for outcome in outcomes(result)}) == 1


def test_workers_run_side_by_side_and_a_killed_one_loses_no_finished_episode(evaluate):
    command = (OWN_TASKS, "--task", "die_once", "--oracle", "--seeds", "0-1")
    assert "worker process died" in evaluate(*command, "--workers", 2, status=1)
    result = evaluate(*command)
    assert sorted((each["seed"], each["success"]) for each in outcomes(result)) == [(0, True), (1, True)]


def test_workers_end_when_the_evaluation_is_killed():
    command = [sys.executable, "-m", "longtap", "eval", OWN_TASKS, "--task", "hang", "--oracle", "--workers", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as evaluation:
        assert evaluation.stderr.readline() == "hanging\n"
        evaluation.kill()
        # The pipe closes only when the last worker has gone.
        evaluation.communicate(timeout=120)


def test_a_sandbox_oracle_passes_and_the_result_disowns_androidworld(evaluate):
    assert len(evaluate("sandbox", "--list")["tasks"]) == 19
    result = evaluate("sandbox", "--oracle", "--task", "ExpenseAddMultipleLong", "--size", 1, "--seeds", 3)
    assert result["variants"][0]["solved"] == 1 and "not AndroidWorld scores" in result["notes"][0]


def test_the_sandbox_on_the_android_path(evaluate, plug_in):
    phone = plug_in("about:blank", {})
    result = evaluate("sandbox", "--oracle", "--task", "ContactsAddContactAndSms", "--android", phone.serial)
    assert result["variants"][0]["solved"] == 1, outcomes(result)
    assert "dumpWindowHierarchy" in phone.calls
    assert [line.split(":")[1] for line in phone.commands if line.startswith("reverse:")] == ["forward", "killforward"]


def test_miniwob_is_seeded_and_scored_by_its_own_reward(evaluate):
    def plan(request):
        words.append(re.search(r'Enter "(\w+)"', request.text)[1])
        return f'```\ntype "{"x".join(words)}" into field\ntap "Submit"\nexpect "over"\n```'

    words = []
    with ChatServer(plan) as server:
        options = ("--task", "enter-text", "--without", "memory", "--variant", "history=none")
        right, wrong = evaluate("miniwob", *served(server), *options)["variants"]
    assert len(words) == 2 and words[0] == words[1]
    assert (right["solved"], wrong["solved"], wrong["false_done"]) == (1, 0, 1)


def test_miniwob_has_the_tasks_that_its_package_registers():
    import gymnasium
    import miniwob  # noqa: F401

    registered = {spec.name for spec in gymnasium.registry.values() if spec.namespace == "miniwob"}
    assert set(tasks_of("miniwob")) == {name for name in registered if not name.startswith("flight.")}


def test_time_is_compared_on_the_episodes_that_both_solved():
    def outcome(variant, task, success, seconds):
        return Outcome(variant, task, 0, success, seconds=seconds)

    first = [outcome("base", "a", True, 10), outcome("base", "b", True, 50), outcome("base", "c", False, 1)]
    other = [outcome("x", "a", True, 30), outcome("x", "b", False, 2), outcome("x", "c", True, 70)]
    joint = rows_of(["base", "x"], first + other)[1].jointly_solved
    assert (joint.episodes, joint.seconds, joint.seconds_of_first) == (1, 30, 10)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nothing", "is not a benchmark"),
        ("absent.py --oracle", "There is no file"),
        ("sandbox", "--model PROVIDER:NAME, or --oracle"),
        ("sandbox --oracle --task Nope", "ContactsAddContactAndSms"),
        ("sandbox --oracle --seeds 4-1", "such as 0-4"),
        ("sandbox --oracle --variant without=legs", "is not a part"),
        ("sandbox --oracle --faults gremlins", "gremlins"),
        ("sandbox --oracle --workers 2 --shared-memory", "order of episodes"),
        ("sandbox --oracle --ray local", "HOST:PORT of a running cluster"),
        ("recall --oracle --size 1000", "takes a size"),
    ],
)
def test_bad_usage_names_its_cause(evaluate, arguments, cause):
    assert cause in evaluate(*arguments.split(), status=2)
