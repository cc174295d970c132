"""Exact steps in a real browser, judged by what each page then tells its server."""

import pytest

from longtap.core.errors import AmbiguousTargetError, StepError

PEOPLE = [f"Person {number}" for number in range(1, 61)]
VIRTUAL_LISTS = ["nodes=recycled", "nodes=rebuilt", "nodes=recycled&scroller=page"]


@pytest.mark.parametrize("kind", VIRTUAL_LISTS)
async def test_a_virtual_list_gives_each_row_once(visit, kind):
    run = await visit(f"virtual.html?twins&{kind}")
    await run('scroll to "Person 15"')
    assert await run("read list -> rows") == [*PEOPLE[:20], *["Twin"] * 25, *PEOPLE[45:]]


@pytest.mark.parametrize("kind", VIRTUAL_LISTS)
async def test_rows_of_a_virtual_list_are_found_in_both_directions(visit, stored, kind):
    run = await visit(f"virtual.html?{kind}")
    await run('tap "Delete" near "Person 60"', 'tap "Delete" near "Person 6"', 'tap 30th "Delete"')
    await run('expect no "Person 6"')
    assert stored == ["Person 60", "Person 6", "Person 31"]
    with pytest.raises(StepError, match="still on the page"):
        await run('expect no "Person 20"')


async def test_a_new_row_is_found_out_of_view(visit):
    run = await visit("virtual.html")
    await run('type "Zoe" into "New name"', 'tap "Add"', 'expect new "Zoe"')


async def test_a_number_does_not_follow_a_recycled_row(visit, stored):
    run = await visit("virtual.html")
    shown = run.stage.screen
    number = [element.label for element in shown.elements].index("Delete") + 1
    await run(f"tap [{number}]", shown=shown)
    with pytest.raises(StepError, match="no longer there"):
        await run(f"tap [{number}]", shown=shown)
    assert stored == ["Person 1"]


async def test_a_list_that_loads_as_it_is_scrolled_is_read_to_its_end(visit):
    run = await visit("feed.html")
    assert await run("read list -> rows") == [f"Post {number}" for number in range(1, 71)]


async def test_any_text_is_typed_as_it_stands(visit, stored):
    run = await visit("typing.html")
    texts = ['say "hi"', "$HOME; ls", "50% & {x}", "שלום!", "你好", "👍🏽", ""]
    for text in texts:
        await run(f"type '{text}' into \"Note\"", 'tap "Save"')
    await run(r'type "two\nlines" into "Note"', 'tap "Save"')
    assert stored == [*texts, "two\nlines"]


async def test_typing_is_read_back(visit):
    run = await visit("typing.html")
    assert await run('type "5550100" into "Phone"', 'read "Phone" -> phone') == "555-0100"
    for text, field, complaint in [
        ("Bartholomew", "Short", 'holds "Bartholome"'),
        ("Ann", "Deaf", "holds nothing"),
        ("-12.5", "Amount", 'holds "125"'),
        ("987654", "PIN", "holds 4 characters, not the 6 typed.$"),
    ]:
        with pytest.raises(StepError, match=complaint):
            await run(f'type "{text}" into "{field}"')
    with pytest.raises(StepError, match='only in the field "Short"'):
        await run('expect "Bartholome"')


async def test_check_changes_only_what_differs_and_makes_sure(visit, stored):
    run = await visit("controls.html")
    await run('check "Newsletter"', 'check "Newsletter"')
    assert await run.holds('"Newsletter" is checked')
    await run('uncheck "Newsletter"', 'tap "Archive"')
    assert stored == [["news", True], ["news", False], "archived"]
    with pytest.raises(StepError, match="still unchecked"):
        await run('check "Locked"')


async def test_choose_works_every_kind_of_choice(visit, stored):
    run = await visit("controls.html")
    await run(
        'choose "large" in "Size"', 'choose "No" in "Rush"', 'choose "Pear" in "Fruit"', 'choose "Porto" in "Town"'
    )
    assert stored == [["size", "Large"], ["rush", "n"], ["fruit", "Pear"], ["town", "Porto"]]
    with pytest.raises(StepError, match='offers "Small", "Large", "Large tall"'):
        await run('choose "Huge" in "Size"')
    with pytest.raises(StepError, match=r'is now open, but has no option "Fig".*"Apple"'):
        await run('choose "Fig" in "Fruit"')


async def test_a_select_that_springs_back_to_a_longer_word_is_noticed(visit, site):
    site.pages["/stuck"] = '<label>Sex <select onchange="selectedIndex = 0"><option>Female<option>Male</select></label>'
    run = await visit("stuck")
    with pytest.raises(StepError, match='shows "Female"'):
        await run('choose "Male" in "Sex"')


async def test_what_is_slow_is_waited_for_and_sent_once(visit, stored):
    run = await visit("controls.html", patience=10)
    await run('tap "Unlock"', 'tap "Send"', 'tap "Save slowly"', 'expect new "All done"')
    assert stored == ["sent", "saved"]


async def test_a_native_dialog_waits_for_an_answer(visit, stored):
    run = await visit("controls.html")
    await run('tap "Erase"', 'expect "Erase it all?"', 'tap "Cancel"')
    assert stored == []
    await run('tap "Erase"', 'tap "OK"')
    assert stored == ["erased"]
    with pytest.raises(StepError, match="did not appear"):
        await run('expect new "Newsletter"')


async def test_what_is_covered_is_not_tapped(visit, stored):
    run = await visit("layers.html")
    with pytest.raises(StepError, match=r"covered.*Accept"):
        await run('tap "Buy"')
    with pytest.raises(StepError, match="It is covered, but a check judges the whole page"):
        await run('expect no "Buy"')
    await run('tap "Accept"', 'type "framed" into "Note"', 'tap "Save"', 'tap "Buy"')
    assert stored == ["framed", "bought"]


async def test_near_never_takes_another_row(visit, stored):
    run = await visit("rows.html")
    await run('tap "Delete" near "Milk"', 'expect new "Deleted Milk"')
    for gone_or_lacking in ("Milk", "Salt"):
        with pytest.raises(StepError, match="Found no"):
            await run(f'tap "Delete" near "{gone_or_lacking}"')
    for control in ("Delete", "Share"):
        with pytest.raises(AmbiguousTargetError, match="2 things"):
            await run(f'tap "{control}" near "Egg"')
    assert stored == [["Delete", "Milk"]]


async def test_controls_are_found_by_hovering_and_scrolling(visit, stored):
    run = await visit("rows.html")
    await run('tap "Pin" near "Milk powder"', 'tap "Far away"', 'tap "Share" near "Milk"', 'check "Jam"')
    assert stored == [["Pin", "Milk powder"], "far", ["Share", "Milk"], "jam"]


async def test_an_ordinary_page_costs_no_more_than_it_must(visit):
    run = await visit("feed.html")
    assert not await run.holds('"Advert" is shown')
    await run('expect no "Advert"', 'expect "Post 19"', 'tap "Post 1"')
    assert run.sent == ["tap"]


async def test_values_lists_and_tables_are_read(visit):
    run = await visit("rows.html")
    values = {"Total": "42", "Owner": "Ann Lee", "Colour": "Red", "Weight": "3 kg", "Due": "Friday"}
    assert {label: await run(f'read "{label}" -> value') for label in values} == values
    assert await run('read "Unit price" near "Tea" -> price') == "007"
    assert await run('read list near "Groceries" -> rows') == ["Milk", "Milk powder", "Egg", "Egg", "Salt"]
    assert await run('read list near "Wishes" -> rows') == []
    assert await run("read table -> rows") == [
        {"product_name": "Tea", "unit_price": "007"},
        {"product_name": "Jam", "unit_price": ""},
    ]


async def test_waiting_on_a_page_that_never_rests_takes_few_frames(visit, site):
    site.pages["/clock"] = "<p id=p>0</p><script>setInterval(() => p.textContent++, 10)</script>"
    run = await visit("clock", patience=2)
    with pytest.raises(StepError, match="does not say"):
        await run('expect "Done"')
    assert run.frames < 20


async def test_cards_made_of_like_lines_are_read_as_one_list(visit, site):
    def card(town):
        lines = (("From", "Faro"), ("To", town), ("Takes", "2h"))
        details = "".join(f"<div class=line><div class=key>{a}</div><div class=value>{b}</div></div>" for a, b in lines)
        return f"<div class=offer>{details}<div><button>Book</button></div></div>"

    site.pages["/offers"] = "".join(map(card, ("Oslo", "Bern", "Riga")))
    run = await visit("offers")
    assert [row.split()[3] for row in await run("read list -> offers")] == ["Oslo", "Bern", "Riga"]


async def test_a_text_area_scrolls_by_itself(visit, site, stored):
    report = "fetch('/store', {method: 'POST', body: scrollTop > 0})"
    site.pages["/terms"] = f'<textarea aria-label=Terms disabled onscroll="{report}">{"Clause. " * 200}</textarea>'
    run = await visit("terms")
    await run('scroll down in "Terms"')
    assert stored == [True]


@pytest.mark.parametrize("frame", [0, 1])
async def test_a_read_sees_what_changed_by_itself_since_the_last_look(visit, site, frame):
    site.pages["/outer"] = "<p>Price 0: <b>1</b></p><iframe src=/inner></iframe><iframe srcdoc=Advert></iframe>"
    site.pages["/inner"] = "<p>Price 1: <b>1</b></p>"
    run = await visit("outer")
    page, frames = run.stage.device.page, run.frames
    assert (await run(f'read "Price {frame}" -> price'), run.frames) == ("1", frames)
    await page.frames[frame].evaluate("document.querySelector('b').textContent = 2")
    assert await run(f'read "Price {frame}" -> price') == "2"
    await page.evaluate("document.querySelector('[srcdoc]').remove()")
    await run("read screen -> once", "read screen -> again", "read screen -> and_again")
    assert run.frames <= frames + 3
