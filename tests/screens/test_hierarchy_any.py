"""What must hold of any dump: random ones, damaged ones, and real ones where they are at hand."""

import os
import random
from contextlib import suppress
from pathlib import Path

import pytest

from longtap.core.listing import list_screen
from longtap.core.model import estimate_tokens
from longtap.devices.android.hierarchy import HierarchyError, in_view, read_hierarchy
from tests.screens.dumps import dump, lost_controls, node

KINDS = [
    "View",
    "TextView",
    "EditText",
    "Button",
    "Switch",
    "Spinner",
    "RecyclerView",
    "ScrollView",
    "WebView",
    "TableLayout",
    "Toast",
]
FLAGS = ["clickable", "checkable", "scrollable", "selected", "password", "long-clickable"]
WORDS = ["", "", " ", "Save", "ON", "a\nb", "\ue000", "(", "保存"]


def random_node(dice, depth):
    left, top = dice.choice([0, dice.randint(-50, 400)]), dice.choice([0, dice.randint(-50, 900)])
    return node(
        dice.choice(KINDS),
        left,
        top,
        dice.choice([400, left + dice.randint(-5, 300)]),
        dice.choice([800, top + dice.randint(-5, 300)]),
        *(random_node(dice, depth - 1) for _ in range(dice.randint(0, depth))),
        flags=" ".join(dice.sample(FLAGS, dice.randint(0, 2))),
        text=dice.choice(WORDS),
        desc=dice.choice(WORDS),
        id=dice.choice(["", "", "title", "android:id/inputArea", "parentPanel"]),
        package=dice.choice(["app", "app", "com.android.systemui"]),
    )


def check_sound(xml):
    with suppress(HierarchyError):
        screen = read_hierarchy(xml)
        assert min(screen.size) > 0
        assert len({element.ref for element in screen.elements}) == len(screen.elements)
        assert len({group.ref for group in screen.groups}) == len(screen.groups)
        assert all(group.parent is None or group.parent < number for number, group in enumerate(screen.groups))
        return True
    return False


def test_any_tree_gives_a_sound_screen_and_any_damage_a_clear_error():
    dice, sound = random.Random(0), 0
    for _ in range(300):
        xml = dump(*(random_node(dice, 4) for _ in range(dice.randint(1, 3))))
        sound += check_sound(xml)
        at = dice.randrange(len(xml))
        check_sound(
            xml[:at] + dice.choice(["", "<", "&#9999999;", "\ud800", "-", "9" * 30]) + xml[at + dice.randint(0, 9) :]
        )
    assert sound > 250


def test_the_deepest_dump_that_is_allowed_can_be_read():
    xml = node("Button", 0, 0, 9, 9, text="Deep")
    for _ in range(198):
        xml = node("ScrollView", 0, 0, 400, 800, xml, flags="scrollable")
    assert [element.label for element in read_hierarchy(dump(xml)).elements] == ["Deep"]


def test_real_dumps_shrink_to_a_tenth_and_lose_no_control():
    files = list(Path(os.environ.get("LONGTAP_REAL_DATA", "")).glob("uiautomator/*.xml"))
    if not files:
        pytest.skip("LONGTAP_REAL_DATA names no folder with uiautomator/*.xml")
    for file in files:
        xml = file.read_text("utf-8")
        screen = read_hierarchy(xml)
        assert estimate_tokens(list_screen(in_view(screen))) <= estimate_tokens(xml) / 10, file.name
        # One dump lists two cards that lie under a music player.
        assert [lost for lost in lost_controls(xml, screen) if not lost.startswith("FEATURED")] == [], file.name
