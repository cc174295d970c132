"""Worked cases for each rule set, on the points where the public scorers differ."""

import random
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.screen import Box, Element
from longtap.evaluation.episode import Episode, Move, MoveKind, RecordedStep
from longtap.evaluation.intervals import Rate
from longtap.evaluation.offline.rules import RULES, UNREADABLE
from longtap.evaluation.offline.scoring import Scoreboard

PHONE = (1080, 2400)
BAR = Element("", "button", "Back to Clock", Box(300, 1150, 780, 1250))
DOWN, UP = Move("scroll", direction="down"), Move("scroll", direction="up")


def tap(x=540, y=1200):
    return Move("tap", (x, y))


def typed(text):
    return Move("type", text=text)


def step(move, elements=(), targets=()):
    return RecordedStep(move, bytes, PHONE, targets=targets, elements=elements)


BOXED = {"targets": (BAR.box,)}
LISTED = {"elements": (BAR,)}
CITY = step(typed("New York"), **BOXED)
CASES = [
    # 14% is an ellipse: 151 pixels across and 336 down.
    ("os-atlas", step(tap()), tap(691), {"type": 1, "gr": 1, "sr": 1}),
    ("os-atlas", step(tap()), tap(692), {"type": 1, "gr": 0, "sr": 0}),
    ("os-atlas", step(tap()), tap(y=1536), {"type": 1, "gr": 1, "sr": 1}),
    ("os-atlas", step(tap()), Move("long press", (540, 1200)), {"type": 0, "sr": 0}),
    ("os-atlas", step(typed("Red shoes")), typed("red hat"), {"type": 1, "sr": 1}),
    ("os-atlas", step(typed("red shoes")), typed("red"), {"type": 1, "sr": 0}),
    ("os-atlas", step(DOWN), UP, {"type": 1, "sr": 0}),
    ("os-atlas-odyssey", step(typed("red shoes")), typed("blue shoes"), {"type": 1, "sr": 1}),
    ("os-atlas-odyssey", step(typed("red")), typed("blue"), {"type": 1, "sr": 0}),
    ("gui-r1", step(tap()), tap(y=1536), {"type": 1, "gr": 0, "sr": 0}),
    ("gui-r1", step(tap()), Move("long press", (540, 1200)), {"type": 0, "gr": 1, "sr": 1}),
    ("gui-r1", step(Move("back")), Move("home"), {"type": 0}),
    ("gui-r1", step(Move("open", text="Gmail")), typed("mail"), {"type": 0, "sr": 1}),
    ("gui-r1", step(typed("red shoes")), typed("blue shoes"), {"type": 1, "sr": 1}),
    ("agentcpm", step(tap()), tap(583), {"type": 1, "sr": 1}),
    ("agentcpm", step(tap()), tap(584), {"type": 1, "sr": 0}),
    ("agentcpm", step(tap(), **LISTED), tap(827), {"type": 1, "sr": 1}),
    ("agentcpm", step(tap(), **LISTED), tap(829), {"type": 1, "sr": 0}),
    ("agentcpm", step(Move("wait")), Move("done"), {"type": 1, "sr": 1}),
    ("agentcpm", step(Move("back")), Move("home"), {"type": 1, "sr": 0}),
    ("agentcpm", step(typed("Red shoes")), typed("SHOES"), {"type": 1, "sr": 1}),
    ("agentcpm", step(Move("open", text="Clock")), tap(), {}),
    ("uground", step(tap(), **LISTED), tap(780), {"type": 1, "gr": 1, "sr": 1}),
    ("uground", step(tap(), **LISTED), tap(y=1251), {"type": 1, "gr": 0, "sr": 0}),
    ("uground", step(Move("open", text="clock"), **LISTED), tap(), {"type": 0, "gr": 1, "sr": 1}),
    ("uground", step(Move("back"), **LISTED), tap(), {"type": 0, "gr": 1, "sr": 1}),
    ("uground", step(typed("Red")), typed("red"), {"type": 1, "sr": 0}),
    ("aitw", step(tap(), **LISTED), tap(1070), {"type": 1, "sr": 1, "partial_match": 1}),
    ("aitw", step(tap()), tap(1070), {"type": 1, "sr": 0, "partial_match": 0}),
    ("aitw", step(DOWN), UP, {"type": 1, "sr": 1, "partial_match": 1}),
    ("aitw", step(DOWN), Move("scroll", direction="left"), {"type": 1, "sr": 0, "partial_match": 0}),
    ("aitw", step(typed("red")), typed("blue"), {"type": 1, "sr": 1, "partial_match": 1}),
    ("gui-odyssey", step(tap(), **BOXED), tap(780), {"type": 1, "gr": 1, "sr": 1}),
    ("gui-odyssey", step(tap(), **BOXED), tap(781), {"type": 1, "gr": 0, "sr": 0}),
    ("gui-odyssey", step(typed("abcd")), typed("abxy"), {"type": 1, "sr": 1}),
    ("gui-odyssey", step(typed("abcd")), typed("ABCd"), {"type": 1, "sr": 0}),
    ("mind2web", CITY, Move("type", (300, 1150), "new York"), {"op_f1": 2 / 3, "ele_acc": 1, "sr": 0}),
    ("seeclick", CITY, Move("type", (300, 1150), "york new"), {"op_f1": 1, "ele_acc": 1, "sr": 1}),
    ("mind2web", step(tap()), tap(), {"op_f1": 1, "ele_acc": 0, "sr": 0}),
    ("seeclick", step(tap()), tap(), {}),
    ("screenspot", step(tap(), **BOXED), tap(780, 1250), {"accuracy": 1}),
    ("screenspot", step(tap(), **BOXED), tap(780.5, 1250), {"accuracy": 0}),
]  # fmt: skip


@pytest.mark.parametrize(("rules", "recorded", "guess", "marks"), CASES)
def test_worked_case(rules, recorded, guess, marks):
    assert RULES[rules].mark(recorded, guess) == marks


@st.composite
def recorded_moves(draw):
    kind = draw(st.sampled_from([kind for kind in get_args(MoveKind) if kind != "other"]))
    if kind in ("tap", "long press"):
        return Move(kind, (draw(st.integers(300, 780)), draw(st.integers(1150, 1250))))
    if kind in ("type", "open", "choose"):
        return Move(kind, (540, 1200), draw(st.from_regex(r"\w[\w \[\]]{0,8}", fullmatch=True)))
    return DOWN if kind == "scroll" else Move(kind)


@settings(derandomize=True, deadline=None)
@given(recorded_moves())
def test_the_truth_is_right_and_an_unreadable_prediction_is_wrong_in_the_same_count(move):
    recorded = step(move, **BOXED, **LISTED)
    for name, rules in RULES.items():
        if name in ("mind2web", "seeclick", "screenspot") and move.kind not in ("tap", "type", "choose"):
            continue
        right, unreadable = rules.mark(recorded, move), rules.mark(recorded, UNREADABLE)
        assert all(mark == 1 for metric, mark in right.items() if (name, metric) != ("os-atlas-odyssey", "gr"))
        assert not any(unreadable.values()) and right.keys() - {"gr"} <= unreadable.keys()


def test_mind2web_averages_by_task_and_androidcontrol_by_step():
    scores = {}
    for name in ("mind2web", "os-atlas"):
        board = Scoreboard(name)
        board.add(Episode("short", "", (step(tap(), **BOXED),)), [tap()])
        board.add(Episode("long", "", (step(tap(), **BOXED),) * 3), [None] * 3)
        scores[name] = board.scores()[0].metrics["sr"]
    assert scores == {"mind2web": 0.5, "os-atlas": 0.25}


def test_independent_samples_get_wilsons_interval():
    rate = Rate()
    for number in range(263):
        rate.add(number < 81)
    assert rate.interval == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_intervals_cover_the_truth_when_the_steps_of_an_episode_fail_together():
    chance, covered = random.Random(1), 0
    for _ in range(400):
        rate = Rate()
        for _ in range(60):
            skill, steps = chance.choice((0.1, 0.9)), chance.randint(2, 12)
            rate.add(sum(chance.random() < skill for _ in range(steps)), steps)
        covered += rate.interval[0] <= 0.5 <= rate.interval[1]
    assert 0.92 <= covered / 400 <= 0.98
