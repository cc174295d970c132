"""Two servers on one host, told apart by their ports."""

import threading

import pytest

from longtap.core.action import Action
from longtap.core.errors import StepError
from longtap.core.sites import Sites
from longtap.devices.web import WebDevice, WebOptions
from tests.support.browser import Response, Site


@pytest.fixture
def stranger():
    with Site() as server:
        server.pages["/"] = "<title>Stranger</title><label>Code <input></label>"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def ways_out(site, stranger):
    site.pages["/away"] = Response(status=302, headers={"Location": stranger.url})
    site.pages["/inside"] = "<title>Inside</title>"
    return f"""<title>Home</title>
        <a href={stranger.url}>Link</a> <a href=/away>Redirect</a> <a href={stranger.url} target=_blank>Tab</a>
        <a href=/away target=_blank rel=noopener>Redirected tab</a> <a href=/inside target=_blank>Own tab</a>
        <button onclick="location = '{stranger.url}'">Script</button>
        <button onclick="window.open('{stranger.url}')">Window</button>
        <form method=post action={stranger.url}><button>Form</button></form>"""


async def try_every_way_out(user, stranger):
    for label in ("Link", "Redirect", "Tab", "Redirected tab", "Script", "Window", "Form"):
        with pytest.raises(StepError, match=f"--allow 127.0.0.1:{stranger.server_port}"):
            await user.do("tap", label)
        screen = await user.device.observe()
        assert (screen.title, screen.tabs) == ("Home", ()), label
    for address in (stranger.url, "/away"):
        with pytest.raises(StepError, match="--allow"):
            await user.do("open", text=address)
    await user.do("tap", "Own tab")
    assert (await user.title(), stranger.received) == ("Inside", [])


async def test_no_way_leads_out_of_our_own_browser(site, stranger, as_user):
    site.pages["/"] = ways_out(site, stranger)
    device = await WebDevice.launch(WebOptions(url=site.url, sites=Sites()))
    try:
        await try_every_way_out(as_user(device), stranger)
    finally:
        await device.close()


async def test_in_a_shared_browser_only_the_runs_tabs_are_fenced(show, site, stranger, as_user):
    device = await show(ways_out(site, stranger), sites=Sites())
    await try_every_way_out(as_user(device), stranger)
    others_tab = await device.page.context.new_page()
    await others_tab.goto(stranger.url)
    assert await others_tab.title() == "Stranger"


async def test_an_allowed_site_opens_and_an_embedded_one_is_named(show, stranger, as_user):
    user = as_user(await show(f"<iframe src={stranger.url}></iframe>", sites=Sites()))
    assert (await user.find("Code")).site == f"127.0.0.1:{stranger.server_port}"
    await user.device.close()
    user = as_user(await show(f"<a href={stranger.url}>Link</a>", sites=Sites([stranger.url])))
    await user.do("tap", "Link")
    assert await user.title() == "Stranger"


async def test_a_local_page_leads_to_its_neighbours_and_to_no_other_file(open_web, tmp_path, as_user):
    (folder := tmp_path / "app").mkdir()
    (tmp_path / "outside.html").write_text("Private")
    (folder / "keys.txt").write_text("Private")
    (folder / "next.html").write_text("<title>Next</title>")
    (folder / "index.html").write_text("<a href=../outside.html>Out</a><iframe src=keys.txt></iframe>")
    (folder / "start.html").write_text("<a href=../outside.html>Out</a>")
    user = as_user(await open_web((folder / "start.html").as_uri(), sites=Sites()))
    for action in (Action("tap", await user.find("Out")), Action("open", text="keys.txt")):
        with pytest.raises(StepError, match="local file"):
            await user.device.act(action)
    with pytest.raises(StepError, match="local file"):
        await user.do("open", text="index.html")
    assert "Private" not in await user.sees()
    await user.do("open", text="next.html")
    assert await user.title() == "Next"


async def test_in_a_shared_browser_a_tab_stays_fenced_when_its_opener_closes(show, site, stranger, as_user):
    site.pages["/second"] = f"<title>Second</title><a href={stranger.url}>Link</a>"
    user = as_user(await show("<a href=/second target=_blank>Own tab</a>", sites=Sites()))
    first = user.device.page
    await user.do("tap", "Own tab")
    await first.close()
    with pytest.raises(StepError, match="--allow"):
        await user.do("tap", "Link")
    assert stranger.received == []
