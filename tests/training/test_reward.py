"""The layered reward. The cases that the authors' code gets wrong say so."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.model import Reply
from longtap.core.screen import Box, Element, Group, Screen
from longtap.training.reward import Label, iou, reward

SCREEN = Screen(
    "app",
    (1000, 1000),
    (
        Element("", "button", "Save", Box(100, 100, 300, 200)),
        Element("", "button", "Cancel", Box(400, 100, 600, 200)),
        Element("", "field", "Name", Box(100, 210, 900, 290)),
        Element("", "item", "Inner", Box(0, 400, 1000, 450), group=1),
    ),
    (
        Group("", "list", Box(0, 300, 1000, 1000), more=frozenset({"down"})),
        Group("", "list", Box(0, 400, 1000, 540), parent=0, more=frozenset({"down"})),
    ),
)
"""A reply's points are in its picture, which is 768 by 768."""
NOTHING, FORMAT_ALONE, TYPE_ALONE, ALL = 0, 0.1, 0.4, 1


def total(reply, label, **more):
    return pytest.approx(reward(Reply(reply), Label(label, SCREEN, **more)).total)


@pytest.mark.parametrize("label", ['tap "Save"', "tap [1]", "tap (154, 115)"])
@pytest.mark.parametrize("reply", ['tap button "save"', "click [1]", "tap (77, 153)", 'think: so\ndo:\ntap "Save"'])
def test_a_label_a_number_and_a_point_are_the_same_box(reply, label):
    assert total(reply, label) == ALL


@pytest.mark.parametrize("reply", ['tap "Cancel"', "tap [2]", "tap [99]", "tap (76, 115)", 'tap "Gone"', "tap button"])
def test_another_place_earns_the_type_alone(reply):
    assert total(reply, 'tap "Save"') == TYPE_ALONE


def test_the_right_place_earns_nothing_under_the_wrong_type():
    assert total('long press "Save"', 'tap "Save"') == FORMAT_ALONE


@pytest.mark.parametrize("reply", ["", 'I would tap "Save"', 'tap "Save', 'done\ntap "Save"', 'expect "Save"'])
def test_a_reply_that_fails_the_format_earns_nothing(reply):
    """The authors' code gives it up to 0.7."""
    assert total(reply, 'tap "Save"') == NOTHING


def test_a_reply_that_was_cut_off_earns_nothing():
    assert reward(Reply('tap "Save"', cut_off=True), Label('tap "Save"', SCREEN)).total == NOTHING


@pytest.mark.parametrize("more", ['tap "Cancel"', "done"])
def test_nothing_can_ride_on_a_right_first_action(more):
    assert total(f'tap "Save"\n{more}', 'tap "Save"') == NOTHING
    assert total('tap "Save"\nexpect new "Saved"', 'tap "Save"') == ALL


def test_giving_up_is_not_nearly_done():
    """The authors' code compares the letters of INCOMPLETE and COMPLETE."""
    assert total('give up "no"', "done") == FORMAT_ALONE
    assert total("no", "yes") == FORMAT_ALONE


def test_a_long_press_may_be_a_unit_off():
    """In the authors' code it then earns 0."""
    assert total("long press (538, 730)", "long press (537, 730)") == ALL
    assert total("long press (614, 730)", "long press (537, 730)") == TYPE_ALONE


@pytest.mark.parametrize("reply", ["tap", 'type "x"', "scroll", '{"action_type": "CLICK"}', "tap [[200, 150]]"])
def test_a_missing_or_nested_argument_is_a_bad_format_and_no_crash(reply):
    """The authors' code raises KeyError or IndexError."""
    assert total(reply, 'tap "Save"') == NOTHING


def test_a_label_may_have_a_list_of_boxes():
    """The authors' code raises IndexError on a label that is a list of places."""
    boxes = ((0, 900, 50, 950), (900, 900, 950, 950))
    assert total("tap (710, 710)", "tap (19, 710)", boxes=boxes) == ALL
    assert total("tap (46, 710)", "tap (19, 710)", boxes=boxes) == TYPE_ALONE


def test_a_scroll_given_as_a_word_is_matched():
    """In the authors' code it earns 0."""
    assert total("scroll down", "scroll down") == ALL
    assert total("scroll up", "scroll down") == TYPE_ALONE


def test_a_scroll_earns_its_overlap_over_the_threshold():
    """The authors' code has no IoU. The inner list is a fifth of the outer."""
    reply, label = Reply('scroll down in "Inner"'), Label("scroll down", SCREEN)
    assert [reward(reply, label, threshold).argument for threshold in (0.5, 0.2, 0.1)] == pytest.approx([0.4, 1, 1])
    assert (iou((0, 0, 2, 2), (1, 1, 3, 3)), iou((0, 0, 1, 1), (2, 2, 3, 3))) == (pytest.approx(1 / 7), 0)


def test_text_earns_by_its_edits_and_is_right_only_when_equal():
    label = Label('type "{who}" into "Name"', SCREEN, variables={"who": "Anna"})
    assert reward(Reply('type "Anna" into [3]'), label).is_right
    assert reward(Reply('type "Anne" into "Name"'), label).argument == (1 + 0.75) / 2
    assert reward(Reply('type "Anna" into "Nowhere"'), label).argument == 0.5
    assert not reward(Reply('type "{nobody}" into "Name"'), label).is_right


def test_an_answer_is_the_text_of_done():
    assert total('set reply to "42"\ndone', 'set reply to "42"\ndone') == ALL
    assert not reward(Reply("done"), Label('set reply to "42"\ndone', SCREEN)).is_right


def test_a_look_back_is_right_at_any_frame_that_has_the_value():
    label = Label("look back at 3", SCREEN, frames=(2, 3))
    assert [reward(Reply(f"look back at {n}"), label).argument for n in (1, 2, 3, 33)] == [0, 1, 1, 0]


WORDS = [
    "tap",
    "type",
    "into",
    "scroll",
    "down",
    "in",
    '"Save"',
    '"Name"',
    '"{x}"',
    "[1]",
    "[0]",
    "(5, 5)",
    "\n",
    "done",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(*[st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)] * 2)
def test_any_reply_is_scored_and_a_label_is_right_by_itself(reply, wanted):
    label = Label(wanted, SCREEN)
    assert 0 <= reward(Reply(reply), label).total <= 1
    assert reward(Reply(wanted), label).is_right == bool(label.acts(Reply(wanted)))
