"""Reading keeps a text's line breaks, and a month's days are not the page's list."""

import pytest

from longtap.core.errors import StepError
from tests.exact.driver import Driver

MONTH = "".join(f"<a href='?day={day}'>{day}</a>" for day in range(1, 32))
ARROWS = "<div style='display: flex'><button class=a>Previous month</button><button class=a>Next month</button></div>"
GRID = f"{ARROWS}<div style='display: grid; grid-template-columns: repeat(7, 1fr)'>{MONTH}</div>"


@pytest.fixture
def read(show):
    async def read_page(html, step):
        run = Driver(await show(html), 0.3)
        await run.stage.look()
        return await run(f"{step} -> result")

    return read_page


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("<dd style='white-space: pre-wrap'>1 High St\n\n  Leeds</dd>", "1 High St\n\n  Leeds"),
        ("<dd style='white-space: pre-line'>1  High St\n  Leeds</dd>", "1 High St\nLeeds"),
        ("<dd>1 <a href=/map>High St</a><br>Leeds</dd>", "1 High St\nLeeds"),
        ("<dd>1 High St\n  Leeds</dd>", "1 High St Leeds"),
    ],
)
async def test_a_value_is_read_with_the_line_breaks_that_are_shown(read, value, text):
    assert await read(f"<dl><dt>Address</dt>{value}<dt>Phone</dt><dd>555</dd></dl>", 'read "Address"') == text


async def test_a_label_within_a_text_of_several_lines_stands_for_its_own_line(read):
    assert await read("<pre>Net: 10\nTax: 2\nTotal: 12</pre>", 'read "Tax"') == "2"


@pytest.mark.parametrize(
    ("agenda", "rows"), [("<ul><li><a href=/1>Dentist</a></ul>", ["Dentist"]), ("<p>No events</p>", [])]
)
async def test_the_days_of_a_month_are_not_the_list(read, agenda, rows):
    assert await read(GRID + agenda, "read list") == rows


async def test_a_list_under_a_search_box_is_not_read_as_an_empty_table(read):
    with pytest.raises(StepError, match="use read list"):
        await read("<input type=search><ul><li><a href=/1>Ana</a><li><a href=/2>Bo</a></ul>", "read table")


async def test_one_line_of_cards_is_a_list_and_one_line_of_links_is_not(read):
    bar = "<ul style='display: flex'><li><a href=/home>Home</a><li><a href=/help>Help</a></ul>"
    cards = "<ul style='display: flex; height: 160px'><li><a href=/1>Dal</a><li><a href=/2>Pie</a></ul>"
    assert await read(f"<input type=search>{bar}{cards}", "read list") == ["Dal", "Pie"]
