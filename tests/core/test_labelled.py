from longtap.core.command import Label, Target
from longtap.core.labelled import readings
from tests.core.sketch import box, heading, sketch


def test_the_text_near_a_caption_is_its_value_and_never_the_caption():
    page = sketch(heading("budget.md"), box("Text", "Buy seeds"))
    assert list(readings(page, Target(role="text", near=Label("Text"))).values()) == ["Buy seeds"]
