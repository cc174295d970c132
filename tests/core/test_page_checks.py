import pytest

from longtap.core.novelty import fresh
from longtap.core.page_text import occurrences, page_text
from longtap.core.readback import is_kept
from tests.core.sketch import cell, field, heading, line, link, listing, row, sketch, table, text


@pytest.mark.parametrize(
    ("said", "wanted", "count"),
    [
        ("Ann and ANN, not Anna", "ann", 2),
        ("Item 10", "Item 1", 0),
        ("1.5, 5,000 or -5", "5", 0),
        ("INV-5 costs 5.", "5", 2),
        ("联系人保存成功了", "保存成功", 1),
        ("已添加Ann。", "Ann", 1),
        ("किताबें", "किताब", 0),
        ("The user “bob” was added", 'user "bob"', 1),
        ("a.c (b)", "(b)", 1),
        ("abc", "a.c", 0),
        ("mary.ann@example.com or ann@example.com.au", "ann@example.com", 0),
        ("Sent to ann@example.com. Thanks", "ann@example.com", 1),
        ("-$5", "$5", 0),
    ],
)
def test_checks_match_whole_words(said, wanted, count):
    assert len(occurrences(sketch(said), wanted)) == count


def test_a_phrase_spans_a_line_but_not_two_rows():
    screen = sketch(line("The user “", link("bob"), "” was added."), listing(row("Ann"), row("Lee")))
    assert occurrences(screen, 'user "bob" was added')
    assert not occurrences(screen, "Ann Lee")


def test_only_a_field_that_cannot_be_edited_counts():
    assert not occurrences(sketch(field("Name", value="Ann")), "Ann")
    assert occurrences(sketch(field("Name", value="Ann", states=["readonly"])), "Ann")


def test_page_text_keeps_lines_and_rows_together_and_passwords_out():
    screen = sketch(
        line("See", link("this"), "."),
        table(row(cell("a"), cell("b"))),
        field("Name:", value="Ann"),
        field("PIN", value="1234", states=["password"]),
    )
    assert page_text(screen) == "See this.\na | b\nName: Ann\nPIN"


def people(*names, page, banner=None):
    return sketch(heading("People"), *filter(None, [banner]), listing(*map(row, names)), page=page)


def test_a_reload_makes_nothing_new():
    before, after = people("Ann", page="a"), people("Ann", page="b")
    assert not fresh([before], after, "Ann", None)
    assert not fresh([before], after, "People", None)


def test_a_second_row_of_the_same_name_is_new():
    assert fresh([people("Ann", page="a")], people("Ann", "Ann", page="b"), "Ann", None)


def test_a_banner_is_new_each_time_that_it_comes():
    first, second = people(page="a", banner="Added Ann"), people(page="b", banner="Added Bo")
    assert fresh([first], second, "Added", None)
    same_words = people(page="c", banner="Added Bo")
    assert fresh([second], same_words, "Added", None, notices=["added bo"])
    assert not fresh([second], second, "Added", None, notices=["added bo"])
    replaced = people(page="b", banner=text("Added Bo", "another node"))
    assert fresh([second], replaced, "Added", None)


def test_a_complaint_that_quotes_the_form_is_not_the_value_appearing():
    form = field("Name", value="Ann")
    refused = sketch("Ann already exists.", form, page="b")
    assert not fresh([sketch(form)], refused, "Ann", None)
    assert fresh([sketch(form)], refused, "already exists", None)
    assert fresh([sketch(form)], sketch("Saved Ann.", form), "Ann", None)


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("5550100", "555-0100"),
        ("5550100000", "(555) 010-0000"),
        ("555-0100", "5550100"),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("1234.5", "$1,234.50"),
        ("1234.5", "1.234,50 €"),
        ("1,250", "1250"),
        ("-3", "-3.00"),
        ("sw1a1aa", "SW1A 1AA"),
        ("31/01/2027", "2027-01-31"),
        ("31012027", "31.01.2027"),
        ("1/2/2027", "01/02/2027"),
        ("12/27", "12 / 27"),
        ("a\r\nb ", "a\nb"),
    ],
)
def test_a_field_may_reformat(typed, held):
    assert is_kept(typed, held)


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("Bartholomew", "Bartholome"),
        ("Ann", ""),
        ("Ann", "OldAnn"),
        ("-5", "5"),
        ("5", "-5"),
        ("5", "(5)"),
        ("12.5", "125"),
        ("12.0", "1-20"),
        ("1250", "12.50"),
        ("1,5", "15"),
        ("007", "7"),
        ("5550100", "555-01__"),
        ('say "hi"', "say hi"),
        ("hi 😀", "hi"),
        ("Ann Lee", "AnnLee"),
        ("two\nlines", "two lines"),
        ("José", "Jose"),
        ("2027-03-04", "2027-04-03"),
        ("1/12/2027", "11/22/027"),
        ("1:25", "12:5"),
    ],
)
def test_a_field_may_not_cut_drop_or_change(typed, held):
    assert not is_kept(typed, held)
