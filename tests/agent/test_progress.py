"""Which ways of coming back to a screen are a circle."""

import pytest

from longtap.agent.progress import Progress
from longtap.agent.reply import read_turn
from longtap.core.errors import StepError
from longtap.core.model import Reply
from tests.core.sketch import sketch


def take(*turns):
    """Each turn is the screen's one text, and the reply's lines."""
    progress = Progress()
    return [progress.readable(sketch(shown), read_turn(Reply(f"do:\n{lines}"))) for shown, lines in turns]


def test_opening_an_app_again_after_each_of_three_crashes_is_no_circle():
    crashed = "Contacts has stopped", 'open "Contacts"'
    again = ("Contacts", 'tap "Add"'), ("New contact", 'type "Ann" into "Name"\ntap "Save"')
    assert take(crashed, crashed, *again, crashed)[-1] == ""


def test_one_button_may_begin_many_records():
    rounds = [[("Contacts", 'tap "Add"'), (f"Contact {n}", f'type "Guest {n}" into "Name"')] for n in range(5)]
    assert not any(take(*(turn for each in rounds for turn in each)))


@pytest.mark.parametrize(
    "turns",
    [
        [("Home", 'open "Contacts"')] * 3,
        [("Home", 'open "Contacts"'), ("Contacts", "back")] * 3,
        [turn for n in range(3) for turn in [("Form", 'type "Ann" into "Name"\ntap "Save"'), (f"{n} saved", "back")]],
    ],
)
def test_getting_nowhere_or_sending_the_same_again_is_one(turns):
    with pytest.raises(StepError, match="circle"):
        take(*turns)
