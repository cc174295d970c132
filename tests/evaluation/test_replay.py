"""A recorded step, shown through the product's context builder."""

import re
from typing import get_args

import pytest

from longtap.agent.reply import read_turn
from longtap.agent.settings import HistoryMode, Settings
from longtap.core.model import Image, Reply
from longtap.core.screen import Box, Element
from longtap.evaluation.episode import Episode, Move, RecordedStep
from longtap.evaluation.replay import replay
from tests.evaluation.recordings import png, shades, typing_episode


def text_and_frames(scene):
    parts = scene.request().parts
    text = "\n".join(part for part in parts if isinstance(part, str))
    return text, shades(part.data for part in parts if isinstance(part, Image))


def take(scene, lines):
    return scene.take(read_turn(Reply(f"do:\n{lines}")))


@pytest.mark.parametrize("mode", get_args(HistoryMode))
def test_no_mode_shows_the_answer_or_a_future_frame(mode):
    for scene in replay(typing_episode(7), Settings(history=mode)):
        text, frames = text_and_frames(scene)
        first = {"all": 1, "last5": max(1, scene.frame - 5)}.get(mode, scene.frame)
        assert frames == list(range(first, scene.frame + 1))
        assert list(map(int, re.findall(r"answer-(\d)", text))) == ([] if mode == "none" else [*range(1, scene.frame)])
        assert "hint-" not in text and "Fill in the form" in text


def test_a_low_level_step_shows_its_own_instruction_alone():
    for scene in replay(typing_episode(3), Settings(), low_level=True):
        assert re.findall(r"hint-\d", text_and_frames(scene)[0]) == [f"hint-{scene.frame}"]


def test_a_look_back_reaches_the_past_only():
    scenes = replay(typing_episode(), Settings(history="lookback"))
    scene = next(scene for scene in scenes if scene.frame == 4)
    assert take(scene, "look back at 5") is None
    text, frames = text_and_frames(scene)
    assert frames == [4] and "There is no frame 5" in text
    assert take(scene, "look back at 2\ndone") is None
    assert text_and_frames(scene)[1] == [2, 4]
    assert scene.looked_back == [2]


@pytest.mark.parametrize(
    "move",
    [
        Move("tap", (500, 250)),
        Move("long press", (10, 990)),
        Move("type", text='say "hi" {x}\n'),
        Move("choose", (500, 500), "Lisbon"),
        Move("scroll", direction="left"),
        Move("open", text="Clock"),
        *map(Move, ["back", "home", "enter", "recents", "wait", "done", "give up"]),
    ],
)
def test_the_answer_as_a_line_reads_back_as_the_recorded_move(move):
    episode = Episode("1", "Go", (RecordedStep(move, lambda: png(1), (1000, 1000)),))
    assert [take(scene, scene.answer) for scene in replay(episode, Settings())] == [move]


def test_labels_and_numbers_aim_only_where_elements_are_shown():
    episode = typing_episode(1, (Element("", "button", "Save", Box(100, 100, 300, 200)),))
    for scene in replay(episode, Settings(), elements=True):
        assert take(scene, 'expect "Save"\ntap "Save"\nback') == take(scene, "tap [1]") == Move("tap", (200, 150))
        assert take(scene, "tap [2]") == Move("tap")
    for scene in replay(episode, Settings()):
        assert "Save" not in text_and_frames(scene)[0]
        assert take(scene, 'tap "Save"') == Move("tap")
