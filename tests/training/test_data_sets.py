"""Samples from recorded episodes: the teacher, look-backs with no teacher, the balance, and the files."""

import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest

from longtap import Box, Element, InputError, Reply, Settings
from longtap.evaluation.episode import Episode, Move, RecordedStep
from longtap.training.data.collection import MOST_COPIES, copies
from longtap.training.data.synthesis import Synthesizer
from longtap.training.reward import reward
from longtap.training.rows import Content, Message, Row, read_examples
from tests.evaluation.recordings import control_example, png, shades, write_tfrecord
from tests.support.chat_server import ChatServer


def teacher(request):
    """It reads the word to type from the shade of frame 1, and is wrong about frame 2."""
    if "You caption" in request.system:
        return f"Shade {shades(request.images)[0]}."
    if "before and after one action" in request.system:
        return "It worked."
    if "Merge the notes" in request.system:
        return "Merged:\n" + " + ".join(re.findall(r"Note: (.*)", request.text))
    *past, frame = shades(request.images)
    assert "word-1" not in request.text, "the teacher must not be shown the answer"
    for stage, note in {"Review the": "reviewed", "Propose up": "proposed"}.items():
        if stage in request.text:
            return note
    if "Judge your confidence" in request.text:
        return "unsure\nlook back at 1" if frame == 3 else "confident"
    return f'think: it is there\ndo:\ntype "word-{past[0]}" into field' if past else "back"


def test_a_teacher_reasons_in_four_stages_and_only_right_actions_are_kept(longtap, tmp_path):
    actions = [{"action_type": kind} for kind in ("navigate_back", "navigate_home")]
    actions.append({"action_type": "input_text", "text": "word-1"})
    file = write_tfrecord(tmp_path / "control.tfrecord", [control_example(1, actions)])
    with ChatServer(teacher) as server:
        models = ("--teacher", "openai:t", "--summarizer", "openai:s", "--base-url", server.base_url)
        summary = longtap("data", "androidcontrol-high", file, *models, "--test-share", 0, "--output", tmp_path / "d")
    assert (summary["train_steps"], summary["dropped"]) == (2, {"steps that the teacher got wrong": 1})
    plain, look, decide = read_examples([tmp_path / "d"])
    assert plain.reply == "saw: Shade 1.\nthink: Merged: reviewed + proposed + confident\ndo:\nback"
    assert (
        look.reply
        == "saw: Shade 3.\nresult: It worked.\nthink: Merged: reviewed + proposed + unsure\ndo:\nlook back at 1"
    )
    assert decide.reply.endswith('it is there\ndo:\ntype "word-1" into field') and decide.row.distance == 2
    asked, after = (each.request().parts for each in (look, decide))
    assert re.search(r"2: back => It worked.*Shade 2", asked[0])
    assert "Shade 3" not in asked[0] and "Your note" not in after[0]
    assert shades([part.data for part in after if not isinstance(part, str)]) == [1, 3]


async def derived(screens, text, history="lookback-only", task="Fill in the form", **more):
    """The replies of the last step, which types `text` after `screens`, each given by its words."""

    def step(number, words):
        move = Move("type", text=text) if number == len(screens) else Move("back")
        return RecordedStep(move, lambda: png(number), elements=(Element("", "text", words, Box(0, 0, 9, 9)),))

    synthesizer = Synthesizer(Settings(history=history, without=("memory",)), **more)
    episode = Episode("1", task, tuple(step(*each) for each in enumerate(screens, 1)))
    samples = [sample async for sample in synthesizer.samples(episode, lambda _: True)]
    return (
        [label.reply.removeprefix("do:\n") for _, label in samples[-1].turns[:-1]]
        if samples[len(screens) - 1 :]
        else None
    )


@pytest.mark.parametrize(
    ("screens", "text", "more", "recalls"),
    [
        (["Code 4821", "Code 48210", "Form"], "4821", {}, ["look back at 1"]),
        (["Code 4821", "Code 4821", "Form"], "4821", {}, ["look back at 2"]),
        (["取件码：八二一", "Form"], "八二一", {}, ["look back at 1"]),
        (["Ana", "4821", "Form"], "the form: ana 4821", {}, ["look back at 2\nlook back at 1"]),
        (["Code 4821", "Form"], "4821", {"history": "text"}, ["read frame 1"]),
        (["Code 4821", "Form 4821"], "4821", {}, []),
        (["Code 4821", "Form"], "4821", {"task": "Enter 4821"}, []),
        (["Code 4821", "Form"], "4821", {"history": "full", "elements": True}, []),
        (["Code 4821", "Form"], "4821", {"history": "actions"}, []),
        (["Code 4821", "Form"], "4821", {"looks_back": False}, []),
        (["Code 4821", "Form"], "7777", {}, None),
    ],
)
async def test_a_look_back_is_the_label_just_where_the_value_is_in_a_frame_and_not_in_the_prompt(
    screens, text, more, recalls
):
    assert await derived(screens, text, **more) == recalls


def steps_at(distances):
    def row(distance):
        user, reply = (Message(role, (Content("text", "x"),)) for role in ("user", "assistant"))
        return Row(prompt=(user,), completion=(reply,), distance=distance)

    return [[row(distance)] * (2 if distance else 1) for distance in distances]


@pytest.mark.parametrize(("plain", "share"), [(80, 0.5), (20, 0.5), (200, 0.25)])
def test_look_backs_reach_their_share_and_distant_ones_weigh_more(plain, share):
    distances = [1, 8] * 10 + [0] * plain
    written = Counter()
    for distance, count in zip(distances, copies(steps_at(distances), share), strict=True):
        written[distance] += count
    assert 1 - written[0] / written.total() == pytest.approx(share, abs=0.02)
    assert written[8] == pytest.approx(4 * written[1], rel=0.25)


def test_a_lone_look_back_is_not_copied_without_end():
    assert copies(steps_at([5] + [0] * 500), 0.5) == [MOST_COPIES] + [1] * 500
    assert (copies([], 0.5), copies(steps_at([0, 0]), 0.5), copies(steps_at([1, 2]), 0.5)) == ([], [1, 1], [1, 2])


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"images": ["../outside.png"]}, "not a file in"),
        ({"images": ["files/gone.png"]}, "not a file in"),
        ({"images": []}, "a place for each image"),
        ({"completion": []}, "Record 1"),
        ({"completion": [{"role": "assistant", "content": [{"type": "text"}]}]}, "must have its text"),
        ({"format": 2}, "format"),
    ],
)
def test_a_faulty_row_is_named(shades, change, error):
    (shades.parent / "outside.png").write_bytes(png(1))
    file = shades / "train.jsonl"
    file.write_text(json.dumps(json.loads(file.read_text().splitlines()[0]) | change))
    with pytest.raises(InputError, match=error):
        read_examples([shades])


def test_a_file_saved_again_on_windows_reads_the_same(shades):
    file, before = shades / "train.jsonl", read_examples([shades])
    file.write_bytes(file.read_text().replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert read_examples([file]) == before


@pytest.mark.skipif("LONGTAP_REAL_DATA" not in os.environ, reason="LONGTAP_REAL_DATA is not set")
def test_a_real_recording_gives_samples_that_are_right_by_their_own_labels(longtap, tmp_path):
    path = Path(os.environ["LONGTAP_REAL_DATA"], "aitw/GOOGLE_APPS-523638528775825151")
    assert longtap("data", "aitw", path, "--test-share", 0, "--output", tmp_path / "d")["train_steps"] == 4
    assert all(reward(Reply(each.reply), each.label()).is_right for each in read_examples([tmp_path / "d"]))
