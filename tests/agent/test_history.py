"""Summaries, look-back and search, with a scripted stand-in as the model."""

import json
import re
from pathlib import Path

import pytest

import longtap
from longtap.agent.briefing.history import BUDGET, MOST_SPANS, History
from longtap.agent.briefing.recall import MOST_PER_STEP
from longtap.core.model import estimate_tokens
from longtap.core.picture import picture_of
from longtap.journal.events import Entry, ItemBegan, Position, Saw
from longtap.journal.log import Journal
from longtap.program import Item
from tests.support.shop import cli, section

FAULT = "<h1>Sync</h1><p>One<p>Two<p>Three<p>Four<p>It stopped with error code E-4411<p><a href=/new>Retry</a>"
AWAY = 'open "/fault"\nopen "/prices"\nopen "/new"\n'


@pytest.fixture(autouse=True)
def fault_page(shop):
    shop.pages["/fault"] = FAULT


def test_a_detail_that_the_summaries_left_out_is_found_and_looked_at(shop, stand_in, run_steps):
    def look_back(request):
        return f"do:\nlook back at {re.search(r'frame ([0-9]+)', section(request, 'Recalled'))[1]}\nread frame 2"

    def report(request):
        code = re.search(r"E-\d+", section(request, "Recalled"))[0]
        return f'do:\ntype "{code}" into "Name"\ntap "Save"\nexpect new "{code}"\ndone'

    model = stand_in('do:\nsearch history for "error code"\ndone', look_back, report)
    result = run_steps(AWAY + "report the error code", model)
    first, _, third = model.requests
    assert "E-4411" not in first.text
    assert re.search(r'^2: open "/fault" => another page\. .*"Sync"', section(first, "History"), re.MULTILINE)
    assert (result.status, result.actions, shop.saved) == ("done", 5, [{"name": "E-4411", "city": ""}])
    with Journal(Path(result.folder)) as journal:
        assert third.images == [picture_of(journal.frame(number)).data for number in (2, 4)]
    assert "Frame 2, from the past" in third.text
    assert not re.search(r"\[\d+\]", section(third, "Recalled"))
    assert json.loads(cli("search", result.run, "stopped error", "--json").stdout)["hits"][0]["frame"] == 2


def test_an_old_frames_control_cannot_be_tapped_and_a_future_frame_is_refused(stand_in, run_steps):
    model = stand_in("do:\nlook back at 2", 'do:\ntap "Retry"', "do:\nlook back at 99", 'do:\ngive up "no"')
    assert run_steps(AWAY + "retry", model).actions == 3
    turns = section(model.requests[-1], "Your turns")
    assert 'tap "Retry" => FAILED' in turns and "There is no frame 99. The frames so far are 1 to 4." in turns
    assert [len(request.images) for request in model.requests] == [1, 2, 1, 1]


def test_look_backs_in_one_step_are_bounded(stand_in, run_steps):
    model = stand_in(lambda _: f'do:\nsearch history for "word{len(model.requests)}"')
    result = run_steps("wonder", model)
    assert result.status == "failed" and result.model_calls < 2 * MOST_PER_STEP + 2
    assert f"at most {MOST_PER_STEP} times" in model.requests[-1].text


def test_a_program_recalls_with_no_model(run_steps):
    program = """\
open "/fault"
open "/new"
type "Porto" into "City"
type "Faro" into "City"
search history for "error" -> hits
read frame {hits[0].frame} -> page
history of "City" -> cities
answer {["E-4411" in page, [[city.value, city.latest] for city in cities]]}"""
    assert run_steps(program).answer == [True, [["", False], ["Porto", False], ["Faro", True]]]


@pytest.mark.parametrize(
    ("mode", "images", "actions", "summaries", "recalls"),
    [
        ("none", 1, False, False, []),
        ("actions", 1, True, False, []),
        ("last5", 6, True, False, []),
        ("all", 8, True, False, []),
        ("summaries", 1, True, True, []),
        ("lookback", 1, True, True, ["look back at"]),
        ("lookback-only", 1, True, False, ["look back at"]),
        ("text", 1, True, True, ["search history for"]),
    ],
)
def test_each_mode_gives_what_it_names_and_no_more(stand_in, run_steps, mode, images, actions, summaries, recalls):
    model = stand_in("do:\nlook back at 1", 'do:\nsearch history for "x"', 'do:\ngive up "enough"')
    run_steps(AWAY * 2 + 'open "/"\nglance', model, settings=longtap.Settings(history=mode))
    first, history = model.requests[0], section(model.requests[0], "History")
    assert (len(first.images), 'open "/fault"' in history, "Sync" in history) == (images, actions, summaries)
    assert [step for step in ("look back at", "search history for") if step in first.system] == recalls
    assert model.requests[-1].text.count("switched off") == 2 - len(recalls)


def test_agentprogs_parts_can_be_switched_off(stand_in, run_steps):
    program = 'set colour to "teal"\nfirst\nsecond'
    titles = ("Program", "Variables", "Steps done", "Beliefs")
    for without, kept in (((), titles), (("program", "tree", "variables", "belief"), ())):
        model = stand_in("belief: form = open\ndo:\ndone")
        run_steps(program, model, settings=longtap.Settings(without=without))
        assert tuple(title for title in titles if section(model.requests[1], title)) == kept


def test_without_a_program_nothing_is_planned(shop, stand_in):
    model = stand_in('do:\nread "Price" -> reply\ndone')
    settings = longtap.Settings(without=("program",))
    result = longtap.run("What do eggs cost?", device=f"{shop.url}/price/Eggs", settings=settings, **model.options)
    assert (result.answer, result.model_calls) == ("4", 1)


def test_the_counter_can_move_in_a_call_of_its_own(shop, stand_in, run_steps):
    model = stand_in('do:\ntype "Ana" into "Name"\ndone', "hold", 'do:\ntap "Save"', "done")
    result = run_steps("add Ana", model, at="/new", settings=longtap.Settings(counter_call=True))
    assert (result.status, len(shop.saved)) == ("done", 1)
    assert ["program counter" in request.system for request in model.requests] == [False, True, False, True]


def test_a_summarizer_captions_frames_and_judges_actions(stand_in, run_steps):
    summarizer = stand_in(lambda request: f"Saw {len(request.images)} pictures.")
    model = stand_in("do:\ndone")
    settings = longtap.Settings(summarizer="openai:small", summarizer_url=summarizer.base_url)
    result = run_steps(AWAY + "glance", model, settings=settings)
    assert re.search(r'2: open "/fault" => Saw 2 pictures.*Saw 1 pictures', section(model.requests[0], "History"))
    assert (len(summarizer.requests), result.model_calls) == (4 + 3, 8)


def test_old_summaries_fold_within_the_budget_and_every_frame_number_stays_covered():
    history = History()
    for frame in range(1, 3001):
        saw = Saw(frame, "app", "", f"page {frame // 3}", f'tap "Row {frame}"', "ok", "some words " * 5)
        history.absorb(Entry(0, Position(), saw))
    lines = history.lines(summaries=True)
    spans = [[int(number) for number in line.partition(":")[0].split("-")] for line in lines]
    assert [frame for span in spans for frame in range(span[0], span[-1] + 1)] == list(range(1, 3001))
    assert estimate_tokens("\n".join(lines)) < BUDGET + 30 * MOST_SPANS


def test_a_long_loop_folds_itself_and_not_what_came_before_it():
    history = History()
    history.absorb(Entry(0, Position(), Saw(1, "app", "", "Sync", 'open "Sync"', "ok", "error code E-4411")))
    for index in range(1, 201):
        history.absorb(Entry(0, Position(), ItemBegan(Item(f"2:{index}", "2", index))))
        history.absorb(Entry(0, Position(), Saw(index + 1, "app", "", "Form", 'tap "Save"', "ok", "Saved")))
    first, loop, *latest = history.lines(summaries=True)
    assert "E-4411" in first
    assert (loop, len(latest)) == ("2-199: items 1 to 198 of a loop", 2)


def test_an_unknown_mode_is_bad_usage():
    done = cli("run", "x", "--sandbox", "--history", "everything")
    assert done.returncode == 2 and "lookback-only" in done.stderr
