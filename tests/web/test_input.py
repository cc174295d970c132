import pytest

from longtap.core.errors import StepError
from longtap.devices.web.keyboard import chord

AWKWARD = 'say "hi" $HOME; 50% & {x} שלום! 你好 🙂'


@pytest.mark.parametrize("label", ["Notes", "Story", "Message:"])
async def test_typing_replaces_the_content_exactly(visit, site, label):
    user = await visit("fields")
    for text in (AWKWARD, "two\nlines.", "a\n\nb", ""):
        assert (await user.do("type", label, text)).typed == text
        assert (await user.find(label)).value == text
    assert site.posts == []


async def test_a_newline_does_not_submit_but_enter_does(visit, site):
    user = await visit("fields")
    assert (await user.do("type", "Line", "é\nb\n")).typed == "é b "
    assert site.posts == []
    await user.do("press", text="enter")
    assert site.posts == [("/save", "line=%C3%A9+b+")]


async def test_fields_with_rules_of_their_own(visit):
    user = await visit("fields")
    assert (await user.do("type", "Code", "123456")).typed == "1234"
    assert (await user.do("type", "Count", "-12.5")).typed == "-12.5"
    assert (await user.do("type", "Day", "2031-12-24")).typed == "2031-12-24"
    assert (await user.do("type", "PIN", "s3cret")).typed == "s3cret"
    assert set((await user.find("PIN")).value) == {"•"}
    for label, text, why in (
        ("Day", "soon", "such as 2031"),
        ("Fixed", "x", "read-only"),
        ("Save", "x", "not a field"),
    ):
        with pytest.raises(StepError, match=why):
            await user.do("type", label, text)
    assert (await user.find("Day")).value == "2031-12-24"


async def test_fields_that_scripts_control(visit):
    user = await visit("scripted_fields")
    assert (await user.do("type", "Controlled", "kept")).typed == "kept"
    assert (await user.do("type", "Phone", "5550100")).typed == "555-0100"
    await user.do("type", "Town", "Por")
    assert "Porto" in await user.sees()


async def test_custom_controls(visit):
    user = await visit("custom_controls")
    for label in ("Newsletter", "Terms"):
        await user.do("tap", label)
        assert "checked" in (await user.find(label)).states
    assert (await user.find("Pick a size")).role == "item"
    await user.do("tap", "Pick a size")
    await user.do("tap", "Large")
    assert {"Large", "Small"} & set(await user.sees()) == {"Large"}
    await user.do("tap", "Forward")
    assert await user.title() == "Forward"
    with pytest.raises(StepError, match='"Send" is disabled'):
        await user.do("tap", "Send")


async def test_native_selects(visit):
    user = await visit("custom_controls")
    assert (await user.find("Colour")).options == ("Red", "Blue")
    await user.do("choose", "Colour", "Blue")
    assert await user.title() == (await user.find("Colour")).value == "Blue"
    with pytest.raises(StepError, match='no option "Green"'):
        await user.do("choose", "Colour", "Green")
    await user.do("tap", "Work")
    await user.do("choose", "Tags", "Home")
    assert (await user.find("Tags")).value == "Home, Work"


async def test_uploads(visit, tmp_path):
    user = await visit("uploads")
    (file := tmp_path / "cat.png").write_bytes(b"x")
    await user.do("upload", "Photo", str(file))
    assert await user.title() == "cat.png"
    await user.do("upload", "Attach", str(file))
    assert await user.title() == "behind cat.png"
    with pytest.raises(StepError, match="no file"):
        await user.do("upload", "Photo", str(tmp_path / "absent"))


async def test_gestures(visit):
    user = await visit("gestures")
    await user.do("double_tap", "Twice")
    assert await user.title() == "double"
    await user.do("long_press", "Hold")
    assert await user.title() == "long"
    await user.do("drag", "Card", destination=(await user.find("Done")).box.center)
    assert await user.title() == "card"


async def test_a_phone_sized_page_is_tapped_in_the_right_place(visit):
    user = await visit("scrollers", phone=True, viewport=(412, 915))
    await user.do("tap", "Item 55")
    assert await user.title() == "55"


@pytest.mark.parametrize(
    ("text", "keys"), [("ctrl + A", "Control+a"), ("page down", "PageDown"), ("Shift++", "Shift++")]
)
def test_keys_as_people_write_them(text, keys):
    assert chord(text) == keys


@pytest.mark.parametrize("text", ["", "Hello", "a+b"])
def test_an_unknown_key_is_refused(text):
    with pytest.raises(StepError, match="not a key"):
        chord(text)
