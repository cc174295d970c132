import io

import pytest
from PIL import Image

from longtap.core.action import Action
from longtap.core.errors import StepError


def kinds_around(screen, element):
    return [screen.groups[group].kind for group in screen.ancestors(element.group)]


async def test_controls_are_called_what_a_person_would_call_them(visit):
    screen = await (await visit("labels")).device.observe()
    assert [(e.role, e.label) for e in screen.elements if e.is_control] == [
        ("field", "Name"),
        ("field", "E-mail"),
        ("select", "Priority"),
        ("field", "Keyword"),
        ("field", "Town"),
        ("field", "Search"),
        ("checkbox", "Remember me"),
        ("field", "Password"),
        ("button", "Close"),
        ("button", "Print"),
        ("button", "trash"),
    ]
    texts = [e.label for e in screen.elements if not e.is_control]
    assert "E-mail" not in texts
    assert "Priority" in texts
    assert "hunter2" not in repr(screen.elements)
    assert screen.whole
    assert Image.open(io.BytesIO(screen.image)).size == screen.size == (1280, 800)


async def test_text_is_listed_in_lines_without_what_is_hidden(visit):
    screen = await (await visit("text")).device.survey()
    assert [e.label for e in screen.elements] == ["The user “", "ana", "” was added.", "Buy milk", "More"]
    assert {screen.groups[e.group].kind for e in screen.elements[:3]} == {"line"}
    assert screen.elements[1].effect.endswith("/u")


async def test_tables_grids_and_cards_have_rows(visit):
    screen = await (await visit("grids")).device.observe()
    around = {(e.label, e.role): kinds_around(screen, e) for e in screen.elements}
    assert around["Town", "text"][:2] == around["Item", "text"][:2] == ["header_cell", "row"]
    assert around["Faro", "text"][:2] == around["Tea", "text"][:2] == ["cell", "row"]
    assert around["Ana Faro", "item"][0] == "row"
    assert around["Rice", "heading"][:2] == around["Tea", "heading"][:2] == ["row", "list"]
    assert sum(group.kind == "cell" for group in screen.groups) == 5


async def test_a_control_that_needs_a_hover_is_surveyed_and_can_be_tapped(visit):
    user = await visit("hover_row")
    screen = await user.device.observe()
    assert [e.label for e in screen.elements] == ["toggle", "Buy milk", "toggle", "Walk"]
    assert not screen.whole
    assert (await user.find("destroy")).place == "hover"
    await user.do("hover", "Walk")
    assert await user.sees() == ["toggle", "Buy milk", "toggle", "Walk", "destroy"]
    await user.do("tap", "destroy")
    assert "Buy milk" not in await user.sees()


async def test_an_overlay_in_a_closed_shadow_root_is_seen_and_shields_the_page(visit):
    user = await visit("consent_closed_root")
    assert await user.sees() == ["We use cookies", "Accept"]
    assert (await user.find("Buy")).place == "covered"
    with pytest.raises(StepError, match="covered"):
        await user.do("tap", "Buy")
    await user.do("tap", "Accept")
    await user.do("tap", "Buy")
    assert await user.title() == "bought"


async def test_slotted_text_names_controls_in_shadow_roots(visit):
    user = await visit("shadow_slots")
    assert await user.sees() == ["Nickname", "Send"]
    assert (await user.do("type", "Nickname", "Zed")).typed == "Zed"
    await user.do("tap", "Send")
    assert await user.title() == "sent"


async def test_a_frame_from_another_site_is_usable(visit, site):
    site.pages["/save"] = "Paid"
    user = await visit("frames")
    assert (await user.find("Card")).place == "offscreen"
    await user.do("type", "Card", "4242")
    card = await user.find("Card")
    assert (card.place, card.value) == ("visible", "4242")
    assert card.box.left > 200
    await user.do("tap", "Pay")
    assert site.posts == [("/save", "card=4242")]
    assert "Paid" in await user.sees()


async def test_a_covered_frame_is_not_seen_or_tapped(visit):
    user = await visit("covered_frame")
    assert await user.sees() == ["Please wait here"]
    with pytest.raises(StepError, match="covered"):
        await user.do("tap", "Inside")


async def test_a_frame_without_scripts_is_usable(visit):
    user = await visit("sandboxed_frame")
    await user.do("tap", "Agree")
    assert "checked" in (await user.find("Agree")).states


async def test_a_page_cannot_tamper_with_the_listing(visit):
    assert await (await visit("tampering")).sees() == ["Real"]


async def test_a_ref_never_names_a_node_of_another_document(visit, site):
    user = await visit("form")
    pay = await user.find("Pay")
    assert (await user.find("Pay")).ref == pay.ref
    await user.do("open", text="/form.html")
    assert (await user.find("Pay")).ref != pay.ref
    with pytest.raises(StepError, match="no longer on the page"):
        await user.device.act(Action("tap", pay))
    assert site.posts == []


async def test_scrolling_skips_nothing_under_a_fixed_bar(visit):
    user = await visit("scrollers")
    seen = set()
    while True:
        screen = await user.device.observe()
        assert not screen.whole
        seen |= {e.label for e in screen.elements if e.role == "button"}
        if "down" not in screen.more:
            break
        await user.do("scroll", direction="down")
    assert len(seen) == 60
    await user.do("tap", "Item 3")
    assert await user.title() == "3"


async def test_an_inner_scroller_moves_by_itself(visit):
    user = await visit("scrollers")
    (box,) = [group for group in (await user.device.observe()).groups if group.more]
    assert (box.kind, box.more) == ("list", {"down"})
    await user.do("scroll", direction="down", group=box)
    screen = await user.device.observe()
    assert [group.more for group in screen.groups if group.more] == [{"up", "down"}]
    assert screen.more == {"down"}
    await user.do("reveal", "Row 59")
    assert "Row 59" in await user.sees()


async def test_half_a_surrogate_pair_is_readable(show):
    device = await show(r"<p id=p></p><script>p.textContent = 'cut \ud83d \\ud83d'</script>")
    assert (await device.observe()).elements[0].label == "cut \ufffd \\ud83d"


async def test_a_menu_with_one_listener_has_separate_options_but_a_card_is_one_item(show):
    device = await show(
        '<div onclick=""><div>Apple</div><div>Pear</div></div><hr>'
        '<div style="cursor: pointer"><div>Red</div><div>Green</div><div>Blue</div></div><hr>'
        '<div onclick=""><div style="font-weight: bold">Tea</div><div>In stock</div></div>'
    )
    labels = [element.label for element in (await device.observe()).elements]
    assert labels == ["Apple", "Pear", "Red", "Green", "Blue", "Tea In stock"]
