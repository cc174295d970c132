"""`near`, `read list` and `read table` on a list that is dumped as each toolkit dumps it."""

import pytest

from longtap.core.action import Effect
from longtap.core.errors import StepError
from longtap.devices.android.hierarchy import read_hierarchy
from tests.exact.driver import Driver
from tests.screens.dumps import SIZE, dump, node, text, window

TOP, ROW, STRIDE = 60, 100, 470
PEOPLE = [(f"Person {number}", "mobile", f"${number}.50") for number in range(1, 25)]


def clipped(kind, left, top, right, bottom, *children, **attributes):
    top, bottom = max(top, TOP), min(bottom, SIZE[1])
    return node(kind, left, top, right, bottom, *children, **attributes) if top < bottom else ""


def parts(person, y, has_button):
    name, kind, sum_ = person
    return [
        clipped("TextView", 10, y + 15, 150, y + 50, text=name),
        clipped("TextView", 10, y + 50, 150, y + 85, text=kind),
        clipped("TextView", 200, y + 30, 280, y + 70, text=sum_),
        clipped("ImageButton", 330, y + 25, 390, y + 75, desc="Delete", flags="clickable") * has_button,
    ]


def views(person, y, has_button):
    return clipped("LinearLayout", 0, y, 400, y + ROW, *parts(person, y, has_button), flags="clickable")


def compose(person, y, has_button):
    return "".join(parts(person, y, has_button))


def flutter(person, y, has_button):
    delete = parts(person, y, has_button)[-1]
    return clipped("View", 0, y, 400, y + ROW, delete, desc="\n".join(person), flags="clickable")


def web(person, y, has_button):
    return clipped("View", 0, y, 400, y + ROW, *parts(person, y, has_button))


class Phone:
    def __init__(self, scroller, write_row, offset):
        self.scroller, self.write_row, self.offset, self.people = scroller, write_row, offset, list(PEOPLE)

    async def observe(self):
        tops = (TOP + number * ROW - self.offset for number in range(len(self.people)))
        rows = (self.write_row(who, y, who[0] != "Person 5") for who, y in zip(self.people, tops, strict=True))
        scroller = node(self.scroller, 0, TOP, *SIZE, *rows, flags="scrollable")
        return read_hierarchy(dump(window(text("Debts", 10, 10), scroller)), SIZE)

    async def act(self, action):
        if action.kind == "tap":
            del self.people[(action.element.box.center.y - TOP + self.offset) // ROW]
        else:
            self.offset += STRIDE if action.direction == "down" else -STRIDE
        self.offset = max(0, min(self.offset, TOP + len(self.people) * ROW - SIZE[1]))
        return Effect()

    async def wait_for_change(self, timeout):
        return False


TOOLKITS = pytest.mark.parametrize(
    ("scroller", "write_row"), [("RecyclerView", views), ("View", compose), ("ScrollView", flutter), ("WebView", web)]
)


@TOOLKITS
@pytest.mark.parametrize("offset", [0, 1290])
async def test_each_row_is_read_once(scroller, write_row, offset):
    rows = await Driver(Phone(scroller, write_row, offset), 0)("read list -> rows")
    assert rows == [" ".join(person) for person in PEOPLE]


@TOOLKITS
async def test_near_keeps_to_its_own_row(scroller, write_row):
    phone = Phone(scroller, write_row, 0)
    run = Driver(phone, 0)
    with pytest.raises(StepError, match="Found no"):
        await run('tap "Delete" near "Person 5"')
    for number in (24, 1, 9):
        await run(f'tap "Delete" near "Person {number}"')
    assert [person[0] for person in PEOPLE if person not in phone.people] == ["Person 1", "Person 9", "Person 24"]


class Still:
    def __init__(self, *views):
        self.screen = read_hierarchy(dump(window(*views)), SIZE)

    async def observe(self):
        return self.screen

    async def wait_for_change(self, timeout):
        return False


def line(number, *cells, **attributes):
    texts = (text(cell, 130 * column, 50 * number) for column, cell in enumerate(cells) if cell)
    return node("TableRow", 0, 50 * number, 400, 50 * number + 50, *texts, **attributes)


async def test_a_table_is_keyed_by_its_header_though_a_cell_is_empty():
    rows = [line(1, "Tea", "2", "4.00", flags="clickable"), line(2, "Rice", "", "1.50", flags="clickable")]
    table = node("TableLayout", 0, 0, 400, 150, line(0, "Item", "Count", "Price"), *rows)
    assert await Driver(Still(table), 0)("read table -> rows") == [
        {"item": "Tea", "count": "2", "price": "4.00"},
        {"item": "Rice", "count": "", "price": "1.50"},
    ]


async def test_a_lists_headings_are_not_rows():
    rows = [line(0, "A"), line(1, "Ada", flags="clickable"), line(2, "Alan", flags="clickable")]
    assert await Driver(Still(node("RecyclerView", 0, 0, *SIZE, *rows)), 0)("read list -> rows") == ["Ada", "Alan"]
