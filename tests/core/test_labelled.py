from longtap.core.command import Label, Target
from longtap.core.labelled import readings
from longtap.core.layout import layout_of
from longtap.core.records import body_of, columns_of, find_header, record_of
from tests.core.sketch import box, button, cell, header_cell, heading, link, row, sketch, table


def test_the_text_near_a_caption_is_its_value_and_never_the_caption():
    page = sketch(heading("budget.md"), box("Text", "Buy seeds"))
    assert list(readings(page, Target(role="text", near=Label("Text"))).values()) == ["Buy seeds"]


def test_a_blank_value_is_not_taken_from_the_next_label():
    page = sketch(table(row(cell("Email:"), cell(), cell("Phone:"), cell(), cell("555"))))
    assert list(readings(page, Target(Label("Email"))).values()) == [""]
    assert list(readings(page, Target(Label("Phone"))).values()) == ["555"]


def test_a_cell_keeps_a_value_that_can_be_tapped():
    titles = row(*map(header_cell, ["Name", "Status", "Actions"]))
    layout = layout_of(sketch(table(titles, row(cell(button("Ann")), cell(link("Open")), cell(link("Open"))))))
    header = find_header(layout, 0, guess=False)
    records = [record_of(layout, each, columns_of(layout, header)) for each in body_of(layout, 0, header)]
    assert records == [{"name": "Ann", "status": "Open", "actions": ""}]
