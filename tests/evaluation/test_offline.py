"""`longtap eval` on recorded episodes: from a file of predictions, and with a scripted stand-in over HTTP."""

import json
import re
import threading
from pathlib import Path

import pytest

from tests.evaluation.recordings import control_example, png, shades, write_json, write_lines, write_tfrecord
from tests.support.chat_server import ChatServer, HttpReply

TAP = {"action_type": "click", "x": 30, "y": 40}
RECORD = {"img_filename": "a.png", "bbox": [10, 20, 30, 40], "instruction": "close", "data_type": "icon"}


@pytest.fixture
def spots(tmp_path):
    (tmp_path / "a.png").write_bytes(png(1))
    return write_json(tmp_path / "spots.json", [RECORD | {"data_source": source} for source in ("ios", "shop") * 2])


@pytest.fixture
def control(tmp_path):
    return write_tfrecord(tmp_path / "control", [control_example(n, [TAP] * 4) for n in range(3)])


def served(server):
    return "--model", "openai:scripted", "--base-url", server.base_url


def frame_of(request):
    return int(re.search(r"Screen now \(frame (\d+)", request.text)[1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_predictions_are_scored_in_order_and_unreadable_ones_count(evaluate, spots, tmp_path, encoding):
    lines = '{"point": [40, 60], "score": NaN}\r\n{"point": null}\r\n\r\n{"point": [10.5, "20"]}\r\n{"point": [1,\r\n'
    (file := tmp_path / "guesses.jsonl").write_bytes(lines.encode(encoding))
    spots.write_bytes(spots.read_text().encode(encoding))
    result = evaluate("screenspot", spots, "--predictions", file)
    assert (result["accuracy"], result["steps"], result["unreadable"], result["rules"]) == (0.5, 4, 2, "screenspot")
    assert [result["groups"][name]["accuracy"] for name in ("mobile/icon", "web/icon")] == [1, 0]
    assert "50.0 (15.0 to 85.0)" in evaluate("screenspot", spots, "--predictions", file, as_json=False)


def test_bad_input_names_its_cause(evaluate, spots, control, tmp_path):
    def error(name, data, count, *options):
        file = write_lines(tmp_path / "guesses.jsonl", [{"point": [1, 2]}] * count)
        return evaluate(name, data, "--predictions", file, *options, status=2)

    assert "3 predictions for 4 records" in error("screenspot", spots, 3)
    assert "5 predictions for 4 records" in error("screenspot", spots, 5)
    assert "Record 1 of" in error("aitw", spots, 4)
    assert "not valid JSON" in error("screenspot", tmp_path / "a.png", 4)
    assert "no file or folder" in error("screenspot", tmp_path / "absent", 4)
    assert "Choose from: os-atlas" in error("androidcontrol-high", control, 12, "--rules", "screenspot")
    steps = write_json(tmp_path / "steps.json", [{"image": "episode_1-screenshot_0.png", "gt": TAP, "task": "tap"}])
    assert "need the screens' elements" in error("androidcontrol-low", steps, 1, "--rules", "uground")
    assert "--model" in evaluate("screenspot", spots, status=2)
    assert "other files" in evaluate("screenspot", spots, "--model", "openai:x", "--output", tmp_path, status=2)


def test_a_split_chooses_episodes(evaluate, control, tmp_path):
    split = write_json(tmp_path / "splits.json", {"train": [0, 1], "test": [2]})
    file = write_lines(tmp_path / "guesses.jsonl", [{"action": TAP}, {"action": "back"}] * 2)
    result = evaluate("androidcontrol-high", control, "--predictions", file, "--split", f"{split}:test")
    assert (result["episodes"], result["type"], result["gr"], result["sr"]) == (1, 0.5, 1, 0.5)


def test_look_back_is_measured_and_the_stored_predictions_score_the_same(evaluate, control):
    def reply(request):
        frame = frame_of(request)
        assert "hint-" not in request.text and max(shades(request.images)) == frame
        if frame == 4:
            return "do:\ntap (30, 40)" if shades(request.images) == [1, 4] else "do:\nlook back at 1"
        return {1: "saw: a red page\ndo:\ntap (30, 40)", 2: "do:\ntap (90, 190)", 3: "I am not sure."}[frame]

    with ChatServer(reply) as server:
        result = evaluate("androidcontrol-high", control, *served(server), "--history", "lookback")
    assert (result["type"], result["gr"], result["sr"], result["unreadable"]) == (0.75, 2 / 3, 0.5, 3)
    assert (result["look_back_rate"], result["look_back_distance"], result["model_calls"]) == (0.25, 3, 15)
    assert result["context_tokens"] > 500 and "a red page" in server.requests[-1].text
    again = evaluate("androidcontrol-high", control, "--predictions", Path(result["folder"], "predictions.jsonl"))
    assert again == {key: result[key] for key in again}


def test_episodes_are_asked_about_at_once(evaluate, control):
    all_three = threading.Barrier(3, timeout=120)
    with ChatServer(lambda request: all_three.wait() * "" + "do:\ntap (30, 40)") as server:
        assert evaluate("androidcontrol-low", control, *served(server), "--workers", 3)["sr"] == 1


def test_a_stopped_evaluation_resumes_and_a_finished_one_starts_afresh(evaluate, control):
    refusal = HttpReply(401, {"error": {"message": "no credit"}})
    with ChatServer(lambda request: refusal if "Goal 1" in request.text else "do:\nback") as server:
        command = ("androidcontrol-high", control, *served(server), "--workers", 1)
        assert "same command" in evaluate(*command, status=1)
        server.reply = lambda request: "do:\ntap (30, 40)"
        resumed = evaluate(*command)
        assert json.loads(Path(resumed["folder"], "predictions.jsonl").read_text().splitlines()[3])["action"] == "back"
        assert resumed["steps"] == 12 and 0 < resumed["sr"] <= 2 / 3
        assert evaluate(*command)["sr"] == 1


def test_summaries_are_made_once_for_each_summarizer_and_hold_no_answer(evaluate, tmp_path):
    actions = [{"action_type": "input_text", "text": f"answer-{n}"} for n in (1, 2, 3)]
    data = write_tfrecord(tmp_path / "control", [control_example(1, actions)])

    def reply(request):
        name, newest = request.body["model"], max(shades(request.images))
        assert f"answer-{newest}" not in request.text and "hint-" not in request.text
        return "do:\nback" if name == "scripted" else f"{name} on shade {newest}"

    with ChatServer(reply) as server:
        for summarizer, history, calls in [("small", "summaries", 5), ("small", "lookback", 0), ("big", "full", 5)]:
            options = ("--summarizer", f"openai:{summarizer}", "--history", history)
            assert evaluate("androidcontrol-high", data, *served(server), *options)["summarizer_calls"] == calls
            assert f"{summarizer} on shade 1" in server.requests[-1].text


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        ("Qwen3-VL-8B", '<tool_call>{"arguments": {"action": "click", "coordinate": [250, 200]}}</tool_call>'),
        ("UI-TARS-7B-DPO", "Action: click(start_box='<|box_start|>(250,200)<|box_end|>')"),
        ("any", "do:\ntap (25, 40)"),
    ],
)
def test_gui_models_point_in_their_own_form(evaluate, spots, model, reply):
    with ChatServer(lambda request: reply) as server:
        assert (
            evaluate("screenspot", spots, "--model", f"openai:{model}", "--base-url", server.base_url)["accuracy"] == 1
        )


def test_a_gui_model_is_told_past_actions_in_its_own_coordinates(evaluate, control):
    with ChatServer(lambda request: "Action: click(start_box='(300,200)')") as server:
        command = ("androidcontrol-high", control, *served(server), "--form", "ui-tars-1.0", "--limit", 1)
        assert evaluate(*command)["sr"] == 1
        assert [request.text.count("tap (300, 200)") for request in server.requests] == [0, 1, 2, 3]
        assert "none or actions" in evaluate(*command, "--history", "lookback", status=2)


def test_real_plans_are_joined_to_real_steps_by_image(evaluate, real_data):
    data, plans = real_data / "androidcontrol/uir1_ac_test.json", real_data / "predictions"
    result = evaluate("androidcontrol-low", data, "--predictions", plans / "androidcontrol_gpt4o_plan_low.jsonl")
    assert (result["steps"], result["unreadable"], round(result["type"], 3)) == (423, 37, 0.801)
