"""A device that knows only what is on its screen, as a phone does."""

import pytest

from longtap.core.action import Effect
from longtap.core.errors import StepError
from longtap.core.screen import Box, Element, Group, Screen
from tests.exact.driver import Driver

ROW, HEIGHT, STRIDE = 100, 750, 530


class Phone:
    """A list of two-line rows whose refs are their places on the screen. The edges cut rows short."""

    def __init__(self, names, offset=0):
        self.names, self.offset, self.deleted = list(names), offset, []

    async def observe(self):
        # Like Android, it does not know that a list is at its end.
        groups = [Group("list", "list", Box(0, 0, 400, HEIGHT), more=frozenset({"up", "down"}))]
        elements = []
        for number, name in enumerate(self.names):
            top = number * ROW - self.offset
            if -ROW < top < HEIGHT:
                slot = len(groups)
                groups.append(Group(f"row{slot}", "row", Box(0, max(top, 0), 400, min(top + ROW, HEIGHT)), 0))
                parts = [("text", name, 0, top), ("button", "Delete", 300, top + 25), ("text", "mobile", 0, top + 50)]
                elements += [
                    Element(
                        f"{slot}.{y - top}", role, label, Box(x, max(y, 0), x + 90, min(y + 50, HEIGHT)), group=slot
                    )
                    for role, label, x, y in parts
                    if -50 < y < HEIGHT
                ]
        return Screen("contacts", (400, HEIGHT), tuple(elements), tuple(groups))

    survey = observe

    async def act(self, action):
        if action.kind == "scroll":
            self.offset += STRIDE if action.direction == "down" else -STRIDE
        elif action.kind == "tap":
            self.deleted.append(self.names.pop((action.element.box.center.y + self.offset) // ROW))
        else:
            raise StepError(f"A phone cannot {action.kind}.")
        self.offset = max(0, min(self.offset, len(self.names) * ROW - HEIGHT))
        return Effect()

    async def wait_for_change(self, timeout):
        return False


NAMES = [f"Person {number}" for number in range(1, 61)]


@pytest.mark.parametrize("offset", [0, 2345, 5250])
async def test_each_row_is_read_once_from_wherever_the_list_stands(offset):
    names = [*NAMES[:20], *["Twin"] * 9, *NAMES[29:]]
    assert await Driver(Phone(names, offset), 1)("read list -> rows") == [f"{name} mobile" for name in names]


async def test_rows_are_found_above_and_below():
    phone = Phone(NAMES, 2000)
    wanted = ["Person 60", "Person 1", "Person 6", "Person 33", "Person 8", "Person 7"]
    for name in wanted:
        await Driver(phone, 1)(f'tap "Delete" near "{name}"', f'expect no "{name}"')
    assert phone.deleted == wanted


async def test_what_is_out_of_view_is_not_taken_for_absent():
    run = Driver(Phone(NAMES), 1)
    assert await run.holds('"Person 55" is shown')
    assert not await run.holds('"Person 61" is shown')
    with pytest.raises(StepError, match="still on the page"):
        await run('expect no "Person 30"')


async def test_an_ordinal_counts_from_the_top_of_the_whole_list():
    phone = Phone(NAMES, 3000)
    await Driver(phone, 1)('tap 20th "Delete"', 'tap last "Delete"', 'tap first "Delete"')
    assert phone.deleted == ["Person 20", "Person 60", "Person 1"]
