"""Controls, names and windows, on dumps in the shapes that each toolkit gives."""

import pytest

from longtap.core.matching import find
from longtap.devices.android.hierarchy import in_view, read_hierarchy
from longtap.program import parse_step
from tests.exact.driver import bind
from tests.screens.dumps import SIZE, button, dump, node, text, window


def read(*windows):
    return read_hierarchy(dump(*windows), SIZE)


def listed(screen):
    return [(element.role, element.label) for element in in_view(screen).elements]


def only(screen, line, purpose="tap"):
    (element,) = find(screen, bind(parse_step(line).statement).target, purpose)
    return element


def test_a_clickable_container_takes_its_childrens_text():
    compose = node(
        "View", 0, 0, 50, 50, node("View", 9, 9, 40, 40, desc="Send"), node("Button", 0, 0, 50, 50), flags="clickable"
    )
    card = node(
        "CardView",
        0,
        100,
        400,
        200,
        text("B", 0, 130),
        text("Bills", 100, 110),
        text("3 due", 100, 150),
        flags="clickable",
    )
    icon = node("ImageButton", 0, 300, 50, 350, flags="clickable", id="app:id/btnShareNote")
    screen = read(window(compose, card, icon))
    assert listed(screen) == [
        ("button", "Send"),
        ("text", "B"),
        ("item", "Bills"),
        ("text", "3 due"),
        ("button", "share note"),
    ]
    assert only(screen, 'tap "Bills"').box == (0, 100, 400, 200)


def test_hidden_nodes_go():
    flat = node("View", 0, 0, 0, 0, button("Within nothing", 0, 50))
    screen = read(
        window(
            button("Gone", 0, 0, visible_to_user="false"), button("Flat", 0, 0, height=0), flat, button("Below", 0, 900)
        )
    )
    assert [(e.label, e.place) for e in screen.elements] == [("Within nothing", "visible"), ("Below", "offscreen")]


def test_appium_tags_and_androids_own_escapes():
    xml = """\ufeff<hierarchy width="400" height="800"><android.widget.FrameLayout bounds="[0,0][400,700]">
        <android.widget.CheckBox text="Hi &#55357;&#56832;&#0;" checked="true" bounds="[0,0][90,40]"/>
        <android.widget.Button text="No" displayed="false" bounds="[0,50][90,90]"/>
        </android.widget.FrameLayout><android.widget.Toast text="Saved"/></hierarchy>"""
    screen = read_hierarchy(xml)
    assert (screen.size, listed(screen)) == (SIZE, [("checkbox", "Hi 😀"), ("text", "Saved")])


def test_fields_have_names_and_hints_are_not_values():
    def form(name):
        return read(
            node(
                "ScrollView",
                0,
                0,
                *SIZE,
                node("EditText", 0, 0, 400, 50, text=name or "Name", hint="Name"),
                node("EditText", 0, 100, 400, 150, text("City", 10, 100), text="Porto", hint=""),
                text("Mail", 0, 200),
                text("(required)", 120, 200),
                node("EditText", 0, 230, 400, 280, hint=""),
                node("EditText", 0, 300, 400, 350, text="hunter2", hint="Password", flags="password"),
                flags="scrollable",
            )
        )

    fields = [only(form(""), f'tap field "{name}"', "type") for name in ("Name", "City", "Mail", "Password")]
    assert [field.value for field in fields] == ["", "Porto", "", "•••••••"]
    filled = only(form("Ada"), 'tap "Name"', "type")
    assert (filled.ref, filled.value) == (fields[0].ref, "Ada")


def test_a_tap_on_a_row_neither_means_nor_meets_its_switch():
    switch = node("Switch", 150, 0, 400, 80, text="ON", desc="Wi-Fi", flags="clickable checkable checked")
    screen = read(window(node("LinearLayout", 0, 0, 400, 80, text("Wi-Fi", 0, 20), switch, flags="clickable")))
    row, toggle = only(screen, 'tap "Wi-Fi"'), only(screen, 'check "Wi-Fi"', "check")
    assert (toggle.role, toggle.states) == ("switch", {"checked"})
    assert row is not toggle and not toggle.box.holds(row.box.center)


BAR = node("FrameLayout", 0, 0, 400, 24, text("12:00", 0, 0, height=24), package="com.android.systemui")
DIALOG = node("FrameLayout", 40, 300, 360, 500, text("Sure?", 60, 320), button("Delete", 260, 440))


@pytest.mark.parametrize("order", [1, -1])
def test_a_dialog_covers_the_app_in_whatever_order_they_come(order):
    screen = read(*[BAR, window(button("Delete", 0, 100)), DIALOG][::order])
    assert (screen.app, listed(screen)) == ("app", [("text", "Sure?"), ("button", "Delete")])
    assert only(screen, 'tap "Delete"').box.top == 440


def test_the_keyboard_covers_what_is_under_its_keys():
    keys = node(
        "FrameLayout", 0, 24, 400, 800, button("q", 0, 500), button("Done", 300, 750), id="android:id/inputArea"
    )
    form = node(
        "ScrollView", 0, 0, 400, 800, button("Help", 0, 480, height=60), button("Done", 0, 700), flags="scrollable"
    )
    screen = read(window(form), node("FrameLayout", 0, 24, 400, 800, keys, package="some.ime"))
    assert [(e.label, e.place, e.box.bottom) for e in screen.elements] == [
        ("Help", "visible", 500),
        ("Done", "covered", 740),
    ]
    assert (screen.app, screen.keyboard, screen.groups[0].box.bottom) == ("app", True, 500)


def lines(word):
    return [text(f"{word} {number}", 0, 100 * number, width=400, height=90) for number in range(8)]


def test_a_page_that_another_is_drawn_over_is_covered():
    upper, lower = window(*lines("Player"), drawing_order="2"), window(*lines("Home"), drawing_order="1")
    assert {label.split()[0] for _, label in listed(read(window(upper, lower)))} == {"Player"}


def test_bars_and_a_floating_button_cover_only_what_is_under_them():
    rows = node("RecyclerView", 0, 0, *SIZE, *lines("Row"), flags="scrollable")
    screen = read(window(rows, button("Menu", 0, 20), button("Add", 160, 625), button("Tab", 0, 740)))
    assert len(listed(screen)) == 11
    assert not only(screen, 'tap "Add"').box.holds(only(screen, 'tap "Row 6"').box.center)


def test_a_pickers_wheel_is_not_for_a_search_to_scroll():
    wheel = node("NumberPicker", 0, 0, 80, 150, button("4", 0, 0), button("6", 0, 100), flags="scrollable")
    assert not any(group.more for group in read(window(wheel)).groups)


def test_a_window_on_another_display_is_left_out():
    cast = node("FrameLayout", 0, 0, 400, 700, button("Stop", 10, 10), package="player", display_id="2")
    screen = read(window(button("Save", 10, 10), display_id="0"), cast)
    assert (screen.app, listed(screen)) == ("app", [("button", "Save")])
