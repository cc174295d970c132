import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.agent.reply import Ending, UnreadableReplyError, read_turn
from longtap.core.model import Reply


def read(text):
    turn = read_turn(Reply(text))
    return [step.source for step in turn.steps], turn.ending


def test_a_whole_reply():
    turn = read_turn(
        Reply(
            "saw: The form,\nempty.\nresult: It opened.\nbelief: form = open, nothing saved; tab = two\nthink: Go.\n"
            'do:\ntype "{person.name}" into "Name"\ntap [3]\ndone'
        )
    )
    assert (turn.saw, turn.result) == ("The form, empty.", "It opened.")
    assert turn.belief == {"form": "open, nothing saved", "tab": "two"}
    assert [step.source for step in turn.steps] == ['type "{person.name}" into "Name"', "tap [3]"]
    assert turn.ending == Ending("done")


@pytest.mark.parametrize(
    "text",
    [
        'do:\ntap "Save"\ndone',
        'tap "Save"\ndone',
        'do: tap "Save"\nDone.',
        '```\ndo:\ntap "Save"\ndone\n```',
        'Here you go:\n```text\ntap "Save"\ndone\n```\nI hope that helps!',
        'do:\n```\ntap "Save"\ndone\n```\nI hope that helps!',
        'do:\n```\ntap "Save"\n```\ndone',
        '<think>I could\ndo:\ntap "Delete"\n</think>\ndo:\ntap "Save"\ndone',
        'I could tap "Delete"\n</think>\ndo:\ntap "Save"\ndone',
        '<answer>do:\ntap "Save"\ndone</answer>',
        'do:\ntap "Save"\ndone<|im_end|>',
        'do:\ntap "Save"\ndone\n</reply>',
        '**saw:** A form.\n**do:**\n1. `tap "Save"`\n2. done',
        'saw: A form.\r\ndo:\r\n  - tap "Save"\r\n  - done\r\n',
    ],
)
def test_wrappings_are_read_through(text):
    assert read(text) == (['tap "Save"'], Ending("done"))


def test_what_looks_like_wrapping_stays_inside_typed_text():
    line = 'type "<think>a</think> ```b``` do: <b>" into "Note"'
    assert read(f"do:\n{line}") == ([line], None)


@pytest.mark.parametrize(
    ("text", "ending"),
    [("yes", Ending("yes")), ("think: Hm.\nNo.", Ending("no")), ('do:\ngive up "absent"', Ending("give up", "absent"))],
)
def test_endings(text, ending):
    assert read(text) == ([], ending)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I am done with the task.",
        "Unable to find it.\ndone",
        'do:\ndone "unable to find"',
        "saw: A form.\ndo:",
        'do:\ndone\ntap "Save"',
        'do:\ntap "Sa',
        "<think>so I am\ndone",
        'do:\nanswer "all done"',
        "do:\nfor each x in y:",
        "do:\nexpect it all went well\ndone",
        "do:\n" + "back\n" * 100,
    ],
)
def test_what_cannot_be_read(text):
    with pytest.raises(UnreadableReplyError):
        read(text)


def test_a_reply_that_was_cut_off_is_never_run():
    with pytest.raises(UnreadableReplyError, match="cut off"):
        read_turn(Reply('do:\ntap "Save"\ndone', cut_off=True))


PIECES = [
    "do:",
    "saw:",
    "belief:",
    "done",
    "\n",
    "\n",
    " ",
    '"',
    "{",
    "}",
    "```",
    "<think>",
    "</think>",
    "tap",
    "[1]",
    "=",
    ";",
]


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join))
def test_any_reply_is_read_or_refused_with_a_reason(text):
    try:
        steps, ending = read(text)
    except UnreadableReplyError as error:
        assert str(error)
    else:
        assert steps or ending
        assert ending != Ending("done") or "done" in text.lower()
