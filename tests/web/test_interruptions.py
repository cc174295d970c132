"""Dialogs, tabs and downloads."""

from pathlib import Path

import pytest

from longtap.core.action import Action
from longtap.core.errors import StepError
from longtap.devices.web import WebDevice, WebOptions
from tests.support.browser import Response


async def test_a_confirmation_waits_for_its_answer(visit, site):
    user = await visit("dialogs")
    await user.sees()
    rename = await user.find("Rename")
    await user.do("tap", "Delete")
    screen = await user.device.observe()
    assert [e.label for e in screen.elements] == ["Delete it?", "OK", "Cancel"]
    assert screen.groups[0].kind == "dialog"
    assert screen.image
    with pytest.raises(StepError, match="dialog is open"):
        await user.device.act(Action("tap", rename))
    await user.do("tap", "Cancel")
    assert site.posts == []
    await user.do("tap", "Delete")
    await user.do("tap", "OK")
    assert site.posts == [("/delete", "")]


async def test_a_prompt_takes_text(visit):
    user = await visit("dialogs")
    await user.do("tap", "Rename")
    await user.do("type", "New name", "new")
    await user.do("tap", "OK")
    assert await user.title() == "new"


async def test_an_alert_during_load(visit):
    user = await visit("alert_on_load")
    assert await user.sees() == ["Welcome", "OK"]
    await user.do("tap", "OK")
    assert await user.sees() == ["Loaded"]


async def test_an_alert_while_a_new_tab_loads(site, as_user):
    # In a borrowed context, Playwright may dismiss the alert before it announces the tab.
    user = as_user(await WebDevice.launch(WebOptions(url=f"{site.url}/dialogs.html")))
    try:
        await user.do("tap", "Greeting")
        assert await user.sees() == ["Welcome", "OK"]
        await user.do("tap", "OK")
        assert await user.sees() == ["Loaded"]
    finally:
        await user.device.close()


@pytest.mark.parametrize("leave", [("tap", "Leave"), ("open", None, "/form.html")])
async def test_leaving_a_page_with_changes_is_asked(visit, leave):
    user = await visit("dialogs")
    await user.do("tap", "Edit")
    await user.do(*leave)
    await user.do("tap", "Cancel")
    assert "Edit" in await user.sees()
    await user.do(*leave)
    await user.do("tap", "OK")
    assert await user.title() == "Form"


async def test_new_tabs_are_followed_and_left(visit):
    user = await visit("tabs")
    await user.do("tap", "Open form")
    screen = await user.device.observe()
    assert (screen.title, screen.tabs) == ("Form", ("First",))
    await user.do("switch_tab", text="first")
    await user.do("tap", "Pop up")
    await user.do("tap", "Finish")
    assert await user.title() == "First"
    with pytest.raises(StepError, match='"First", "Form"'):
        await user.do("switch_tab", text="Popup")
    await user.do("switch_tab", text="Form")
    await user.do("back")
    screen = await user.device.observe()
    assert (screen.title, screen.tabs) == ("First", ())


async def test_each_download_gets_a_file_of_its_own(visit, site, tmp_path):
    site.pages["/report"] = Response("a,b", headers={"Content-Disposition": 'attachment; filename="../report.csv"'})
    user = await visit("downloads")
    effects = [await user.do("tap", label) for label in ("Attachment", "Attachment", "In a tab", "Marked", "Made here")]
    effects.append(await user.do("open", text="/report"))
    assert [len(effect.downloads) for effect in effects] == [1] * 6
    files = {Path(effect.downloads[0]) for effect in effects}
    assert files == set((tmp_path / "downloads").iterdir())
    assert [file.read_text() for file in files] == ["a,b"] * 6
    assert "Attachment" in await user.sees()
