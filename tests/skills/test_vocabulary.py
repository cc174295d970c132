import pytest

from longtap.agent.skills.vocabulary import asks_for_judgement, mentions


@pytest.mark.parametrize(
    ("words", "is_open"),
    [
        ("delete the event, confirming if asked", False),
        ("save it and confirm the dialog if needed", False),
        ('send "call me if you are late" to her', False),
        ("send it to the contact whose number this is", False),
        ("archive it if it is paid", True),
        ("approve or reject the claim", True),
        ("如果已付款就归档", True),
    ],
)
def test_words_that_leave_something_open(words, is_open):
    assert asks_for_judgement(words) is is_open


def test_an_option_is_mentioned_by_what_sets_it_apart():
    assert not mentions("set the priority", "High priority", ["Low priority"])
    assert mentions("delete it", "Delete selected contacts", ["Archive selected contacts"])
