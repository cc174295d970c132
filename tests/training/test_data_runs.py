"""Samples from runs: what a model sees in use is what it saw in training."""

import re
from pathlib import Path

import pytest

from longtap import Settings, parse, run
from longtap.core.model import Image
from longtap.evaluation.tasks import TASKS
from longtap.evaluation.tasks.short import reached
from longtap.memory.entries import Experience, Rule
from longtap.memory.store import MemoryStore
from longtap.training.rows import TEST_FILE, read_examples
from tests.support.chat_server import ChatServer
from tests.training.kiosk import Kiosk

KIOSK = Path(__file__).with_name("kiosk.py")
ALL_FOR_TRAINING = ("--test-share", "0")
ENDING = 'set reply to "done"\ndone'


def text_of(example):
    return "\n".join(part for part in example.request().parts if isinstance(part, str))


def lines_of(folder):
    return [example.reply.removeprefix("do:\n") for example in read_examples([folder])]


def served(server, option):
    return option, "openai:stand-in", "--base-url", server.base_url


def test_a_model_that_gives_the_labels_is_sent_the_very_prompts_of_the_samples(longtap, tmp_path):
    def without_port(text):
        return re.sub(r"127.0.0.1:\d+", "", text)

    suite = ("short", "--task", "SaveCode", "--seeds", "0")
    for name, source, form in (
        ("compact", suite, ["--compact"]),
        ("full", ("runs", tmp_path / "compact/runs"), ["--without", "program"]),
    ):
        prompt = (*form, "--history", "lookback-only", "--without", "memory", "--without", "skills")
        longtap("data", *source, *prompt, *ALL_FOR_TRAINING, "--look-back-share", 1 / 7, "--output", tmp_path / name)
        examples = read_examples([tmp_path / name])
        replies = iter(examples)
        with ChatServer(lambda request, replies=replies: next(replies).reply) as server:
            assert longtap("eval", *suite, *prompt, *served(server, "--model"))["variants"][0]["solved"] == 1
        for example, request in zip(examples, server.requests, strict=True):
            assert without_port(request.text) == without_port(text_of(example))
            assert (request.system, len(request.images)) == (example.request().system, len(example.row.images))

    code = TASKS["SaveCode"].trial(0).wanted.notes[-1].title
    shown, look, use = (read_examples([tmp_path / "full"])[number] for number in (1, 4, 5))
    assert (look.reply, look.row.distance, look.row.step) == ("do:\nlook back at 2", 3, use.row.step)
    assert use.reply == f'do:\ntype "{code}" into "Title"'
    assert code in text_of(shown) and code not in text_of(look)
    assert code not in text_of(read_examples([tmp_path / "compact"])[5])
    assert use.row.images[0] == shown.row.images[0] and shown.row.images[0] not in look.row.images


def test_a_failed_run_is_a_success_for_the_goal_that_its_checker_passes(longtap, tmp_path):
    arguments = ("data", KIOSK, "--task", "note", "--seeds", "0-1", "--compact", *ALL_FOR_TRAINING)
    assert longtap(*arguments, "--output", tmp_path / "with")["sources"] == {"success": 3, "hindsight": 3}
    # The tap that changed nothing is gone, and so is what came after the goal was reached.
    assert lines_of(tmp_path / "with")[3:] == ['type "other" into "Note"', 'tap "Save"', ENDING]
    shifted = text_of(read_examples([tmp_path / "with"])[-1])
    assert "Task: Note other" in shifted and not re.search('word1|tap button "Idle"|more', shifted)
    assert longtap(*arguments, "--no-hindsight", "--output", tmp_path / "without")["sources"] == {"success": 3}


@pytest.mark.parametrize("task", ["AddContact", "AddNote", "DeleteNote"])
def test_the_sandbox_names_a_goal_only_if_nothing_else_changed(task):
    trial = TASKS[task].trial(3)
    assert (reached(trial.start, trial.wanted), reached(trial.start, trial.start)) == (trial.goal, "")
    trial.wanted.contacts.pop(0)
    assert reached(trial.start, trial.wanted) == ""


def test_with_no_checker_a_model_names_and_verifies_the_finished_items(longtap, tmp_path):
    program = """for each word in words:
    type "{word}" into "Note"
    if {word == "four"}:
        fail "stuck"
    if {word != "idle"}:
        tap "Save"
"""
    words = ["one", "idle", "vague", "false", "four"]
    assert run(parse(program), device=Kiosk(), variables={"words": words}).status != "done"

    def verifier(request):
        typed = re.findall(r'type "(\w+)"', request.text)
        assert len(request.images) == 2
        if "Goal:" in request.text:
            return "The screens agree.\nyes" if typed == ["one"] else "no"
        return "none" if typed == ["vague"] else f"Note {typed[0]}"

    assert "no verifier 1" in longtap("data", "runs", "--output", tmp_path / "alone", status=1, as_json=False)
    with ChatServer(verifier) as server:
        arguments = ("data", "runs", *served(server, "--verifier"), *ALL_FOR_TRAINING, "--output", tmp_path / "data")
        summary, calls = longtap(*arguments), len(server.requests)
        assert (longtap(*arguments), len(server.requests)) == (summary, calls)
    assert summary["dropped"] == {"trivial goals": 1, "unclear goals": 1, "unverified goals": 2}
    assert lines_of(tmp_path / "data") == ['type "one" into "Note"', 'tap "Save"', ENDING]


def test_a_finished_open_step_of_a_failed_run_is_a_goal_in_its_own_words(longtap, tmp_path):
    turn = 'type "{word}" into "Note"\ntap "Save"\nexpect "Saved {word}"\ndone'
    with ChatServer(lambda request: "yes" if "Goal: note down tea" in request.text else turn) as server:
        program, settings = parse('note down {word}\nfail "no more"'), Settings(without=("memory", "skills"))
        given = {"model": "openai:stand-in", "base_url": server.base_url, "variables": {"word": "tea"}}
        run(program, device=Kiosk(), settings=settings, **given)
        longtap("data", "runs", *served(server, "--verifier"), *ALL_FOR_TRAINING, "--output", tmp_path / "data")
    assert lines_of(tmp_path / "data") == ['type "tea" into "Note"', 'tap "Save"', ENDING]
    assert "# Task\nnote down tea" in text_of(read_examples([tmp_path / "data"])[0])


def test_a_models_good_turns_are_kept_as_they_were_and_no_secret_is(longtap, tmp_path):
    good = ['saw: A form.\ndo:\ntype "{word} {PIN}" into "Note"', 'tap "Save"', "done"]
    replies = iter(["nonsense", good[0], 'tap "Idle"', 'tap "Gone"', *good[1:]])
    with ChatServer(lambda request: next(replies)) as server:
        settings = Settings(without=("memory", "skills"), patience=0)
        given = {"model": "openai:stand-in", "base_url": server.base_url, "variables": {"word": "tea"}}
        result = run(
            parse("note {word} and {PIN}"), device=Kiosk(), secrets={"PIN": "s3cr3t"}, settings=settings, **given
        )
    assert result.status == "done"
    longtap("data", "runs", "--without", "memory", *ALL_FOR_TRAINING, "--output", tmp_path / "own")
    examples = read_examples([tmp_path / "own"])
    assert [example.reply for example in examples] == good
    assert [text_of(example) for example in examples] == [server.requests[number].text for number in (1, 4, 5)]
    assert examples[0].label().variables["word"] == "tea"
    assert not any(b"s3cr3t" in file.read_bytes() for file in (tmp_path / "own").rglob("*") if file.is_file())


def test_episodes_stay_whole_on_one_side_and_no_step_comes_twice(longtap, tmp_path):
    summary = longtap("data", KIOSK, "--seeds", "0-7", "--compact", "--test-share", 0.5, "--output", tmp_path / "d")
    train, test = read_examples([tmp_path / "d"]), read_examples([tmp_path / "d"], TEST_FILE)
    assert not {each.row.episode for each in train} & {each.row.episode for each in test}
    assert len({(text_of(each), each.reply) for each in train + test}) == len(train + test) == 2 + 3 + 4 * 3
    assert summary["dropped"] == {"duplicate steps": 7 * 2 + 3 * 3}


def test_grounding_samples_have_memory_but_not_what_their_own_run_left(longtap, tmp_path, monkeypatch):
    own = run(parse('tap "Save"'), device=Kiosk()).run
    entries = [Rule("Save is at the top.", app="kiosk"), Experience("Save", ("tap (50, 29)",), app="kiosk", run=own)]
    with MemoryStore() as store, store.changing():
        found = [(store.add(entry), entry) for entry in entries]
    monkeypatch.setattr(
        "longtap.agent.experience.advice.Adviser._search", lambda _, screen, *__: found * (screen.app == "kiosk")
    )
    for name, more, line in (("points", (), "tap (50, 29)"), ("numbers", ("--elements",), "tap [2]")):
        longtap("data", "runs", "--grounding", *more, *ALL_FOR_TRAINING, "--output", tmp_path / name)
        [example] = read_examples([tmp_path / name])
        assert (lines_of(tmp_path / name), example.row.boxes) == ([line], ((0, 20, 100, 38),))
        assert 'do nothing else: button "Save"' in text_of(example) and isinstance(example.request().parts[-1], Image)
        assert "Save is at the top." in text_of(example) and "(50, 29)" not in text_of(example)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("runs",), "no runs to learn from"),
        (("shrot",), "Give runs, a suite"),
        (("screenspot",), "with its PATH"),
        (("short", "--look-back-share", "1"), "below 1"),
        (("short", "--limit", "1"), "go with a data set"),
        (("short", "--teacher", "openai:x", "--history", "text"), "a history that allows it"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_written(longtap, tmp_path, arguments, error):
    assert error in longtap("data", *arguments, "--output", tmp_path / "out", status=2)
    assert not (tmp_path / "out").exists()
