import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.command import Label, Target
from longtap.core.errors import StepError
from longtap.core.matching import are_alike, describe, find
from longtap.core.pointing import find_again
from longtap.core.screen import Point
from longtap.core.wording import explain_absence
from tests.core.sketch import (
    box,
    button,
    cell,
    checkbox,
    dialog,
    field,
    heading,
    line,
    link,
    listing,
    row,
    section,
    sketch,
    table,
    text,
)


def refs(screen, label=None, *, near=None, purpose="tap", **parts):
    target = Target(label and Label(label), near=near and Label(near), **parts)
    return [element.ref for element in find(screen, target, purpose)]


def todo(name):
    return row(checkbox(ref=f"tick {name}"), name, button("Delete", f"delete {name}"))


@pytest.mark.parametrize(
    "label",
    ["save", "  SAVE ", "Save:", "Save *", "Save:*", "💾 Save", "\ue161Save", "Save ›", "+ Save", "Ｓave", "Save…"],
)
def test_a_label_ignores_decoration(label):
    assert refs(sketch(button(label, "it"), button("Save all")), "Save") == ["it"]


@pytest.mark.parametrize(
    ("asked", "there"), [("C", "C++"), ("Buy 🥛", "Buy 🍞"), ("Item 11", "Item 1 1"), ("5", "-5"), ("×", "+")]
)
def test_marks_that_carry_meaning_count(asked, there):
    assert refs(sketch(button(there)), asked) == []


def test_each_verb_takes_the_role_that_suits_it():
    screen = sketch(heading("Search"), field("Search", "field"), button("Search", "button"))
    assert refs(screen, "Search") == ["button"]
    assert refs(screen, "Search", purpose="type") == ["field"]
    assert refs(screen, "Search", purpose="check") == []


def test_a_label_beats_an_alias_and_an_alias_beats_plain_text():
    tip = button("", "tip", aliases=("Edit",))
    assert refs(sketch(tip, link("Edit", "label")), "Edit") == ["label"]
    assert refs(sketch("Edit", tip), "Edit") == ["tip"]


def test_a_kindred_role_serves_only_when_nothing_fits():
    assert refs(sketch(link("Add", "link")), "Add", role="button") == ["link"]
    assert refs(sketch(link("Add"), button("Add", "button")), "Add", role="button") == ["button"]
    assert refs(sketch(row(link("Ann"))), role="button", near="Ann") == []


def test_matches_are_alike_only_with_equal_effects():
    same = sketch(link("Next", effect="/2"), link("Next", effect="/2"))
    unknown = sketch(button("Next"), button("Next"))
    assert are_alike(list(same.elements))
    assert not are_alike(list(unknown.elements))


@pytest.mark.parametrize("layer", [dialog, box])
def test_what_is_in_front_wins(layer):
    behind = [row(text("Ann", place=place), button("Delete", place=place)) for place in ("covered", "offscreen")]
    assert refs(sketch(listing(*behind), layer("Sure?", button("Delete", "front"))), "Delete") == ["front"]


def test_a_dialogs_title_does_not_stand_in_for_the_button_it_covers():
    screen = sketch(button("Delete", "behind", place="covered"), dialog(heading("Delete"), button("Yes")))
    assert refs(screen, "Delete") == ["behind"]


ECHOES = {
    "nothing": [],
    "a toast": [line("Deleted", "Milk")],
    "a bare toast": ["Milk"],
    "a breadcrumb": [listing(row(link("Home")), row(link("Milk")))],
    "a search box": [field("Search", value="Milk")],
}


@pytest.mark.parametrize("echo", [*ECHOES.values(), [heading("Milk")]], ids=[*ECHOES, "a heading"])
def test_near_keeps_to_the_anchors_row(echo):
    toolbar = button("Delete", "everything")
    present = sketch(*echo, toolbar, listing(todo("Milk powder"), todo("Milk"), todo("Bread")))
    lacking = sketch(*echo, listing(row("Milk"), todo("Bread")))
    assert refs(present, "Delete", near="Milk") == ["delete Milk"]
    assert refs(lacking, "Delete", near="Milk") == []


@pytest.mark.parametrize("echo", ECHOES.values(), ids=ECHOES)
@pytest.mark.parametrize("toolbar", [[], [button("Delete")]])
@pytest.mark.parametrize("wrap", [lambda *parts: parts, lambda *parts: [box(*parts)]])
def test_near_finds_nothing_once_the_row_is_gone(echo, toolbar, wrap):
    screen = sketch(*wrap(*echo, *toolbar, listing(todo("Milk powder"))))
    assert refs(screen, "Delete", near="Milk") == []


def test_an_anchor_in_two_rows_gives_both():
    assert len(refs(sketch(listing(todo("Milk"), todo("Milk"))), "Delete", near="Milk")) == 2


@pytest.mark.parametrize(
    "name", [link("Ann Lee"), checkbox("Ann Lee"), line(link("Ann"), "Lee"), field(value="Ann Lee")]
)
def test_an_anchor_may_be_a_control_or_a_whole_line(name):
    screen = sketch(table(row(cell("Bo"), cell(button("Edit"))), row(cell(name), cell(button("Edit", "hers")))))
    assert refs(screen, "Edit", near="Ann Lee") == ["hers"]


def test_unmarked_cards_are_rows():
    screen = sketch(box(box(heading("Ann"), "Away"), box(heading("Bo"), button("Call", "his"))))
    assert refs(screen, "Call", near="Bo") == ["his"]
    assert refs(screen, "Call", near="Ann") == []


def test_a_row_within_a_row_keeps_its_own_controls():
    screen = sketch(listing(row("Fruit", button("Delete", "outer"), listing(todo("Fig")))))
    assert refs(screen, "Delete", near="Fruit") == ["outer"]
    assert refs(screen, "Delete", near="Fig") == ["delete Fig"]


def test_a_heading_governs_up_to_the_next():
    screen = sketch(
        heading("Billing"), field("Street", "bill"), heading("Notes"), heading("Shipping"), field("Street", "ship")
    )
    assert [refs(screen, "Street", near=name) for name in ("Billing", "Notes", "Shipping")] == [["bill"], [], ["ship"]]


def test_a_sections_title_reaches_its_rows():
    screen = sketch(section("Fruit", listing(todo("Fig"), todo("Plum"))), section("Nuts", listing(todo("Pecan"))))
    assert refs(screen, "Delete", near="Fruit", ordinal=-1) == ["delete Plum"]


def test_an_ordinal_does_not_count_on_into_another_row_and_the_error_says_so():
    screen = sketch(listing(*(row(text("Ann"), text(post), button("Like")) for post in ("Hello", "Goodbye"))))
    second = Target(Label("Like"), ordinal=2, near=Label("Ann"))
    assert find(screen, second) == []
    assert "2 rows say that, and an ordinal counts inside one" in explain_absence(screen, second)


def test_an_ordinal_widens_the_scope_until_it_can_be_met():
    screen = sketch(field("Search"), section(line("Login", field()), field(ref="password")))
    assert refs(screen, role="field", near="Login", ordinal=2) == ["password"]


def test_check_takes_the_box_in_the_named_row():
    assert refs(sketch(listing(todo("Milk"), todo("Bread"))), "Bread", purpose="check") == ["tick Bread"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["a", "a b", "b", "A", "ab", "b a"]), st.booleans()), max_size=6),
    st.sampled_from(["a", "b", "a b"]),
)
def test_near_gives_exactly_the_controls_of_the_rows_so_named(rows, wanted):
    drawn = [row(name, *[button("Go", str(n))] * has_button) for n, (name, has_button) in enumerate(rows)]
    expected = [str(n) for n, (name, has_button) in enumerate(rows) if has_button and name.lower() == wanted]
    assert refs(sketch(listing(*drawn)), "Go", near=wanted) == expected


def test_describe_gives_the_simplest_target():
    screen = sketch(link("Add"), button("Add"), button("Clear"), listing(todo("Milk"), todo("Egg"), todo("Egg")))
    by_ref = {element.ref: element for element in screen.elements}
    assert describe(screen, by_ref["p2"]) == Target(Label("Clear"))
    assert describe(screen, by_ref["p1"]) == Target(Label("Add"), "button")
    assert describe(screen, by_ref["delete Milk"]) == Target(Label("Delete"), near=Label("Milk"))
    assert describe(screen, by_ref["tick Milk"]) == Target(role="checkbox", near=Label("Milk"))


def test_describe_gives_nothing_for_one_of_two_identical_rows():
    screen = sketch(listing(row("Egg", button("Delete")), row("Egg", button("Delete"))))
    assert describe(screen, screen.elements[1]) is None


@pytest.mark.parametrize("target", [Target(number=2), Target(point=Point(110, 5))])
def test_a_models_pointer_does_not_follow_a_recycled_node(target):
    shown = sketch(listing(row("Milk", button("Delete"))))
    assert find_again(shown, shown, target).label == "Delete"
    with pytest.raises(StepError, match="no longer there"):
        find_again(shown, sketch(listing(row("Bread", button("Delete")))), target)


def test_the_lines_of_a_form_are_not_other_cards():
    lines = (box(line(caption, field(caption))) for caption in ("Type:", "Owner:"))
    screen = sketch(box(line("Draft", button("Confirm")), field(ref="title"), *lines))
    assert refs(screen, role="field", near="Confirm", ordinal=1, purpose="type") == ["title"]


def test_a_list_of_errors_is_near_its_own_field_only():
    screen = sketch(section(box(listing(row(text("Required", "error"))), field("Name")), field("Phone")))
    assert refs(screen, "Required", near="Name") == ["error"]
    assert refs(screen, "Required", near="Phone") == []
