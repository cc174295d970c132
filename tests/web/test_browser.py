import json
import os
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.async_api import Error, async_playwright

from longtap.core.action import Action
from longtap.core.errors import DeviceError, InputError
from longtap.devices.web import WebDevice, WebOptions, find_browser
from longtap.devices.web.browser import launch_settings
from tests.support.browser import Response
from tests.support.shop import cli


@pytest.fixture
def login(site):
    site.pages["/login"] = Response("<script>localStorage.token = 'T'</script>", headers={"Set-Cookie": "id=7"})
    site.pages["/me"] = lambda request: (
        f"<p>{request.headers.get('Cookie')}</p><script>document.write(localStorage.token)</script>"
    )


async def test_a_saved_session_resumes_logged_in(open_web, site, login, as_user):
    first = as_user(await open_web(f"{site.url}/login"))
    await first.do("open", text=f"{site.other_url}/form.html")
    saved = json.loads(json.dumps(await first.device.save_session()))
    second = as_user(await open_web(f"{site.url}/me", storage=saved))
    assert await second.title() == "Form"
    await second.do("home")
    assert await second.sees() == ["id=7", "T"]


async def test_a_profile_keeps_session_cookies(site, login, tmp_path, as_user):
    for path in ("/login", "/me"):
        device = await WebDevice.launch(WebOptions(url=site.url + path, profile=tmp_path / "profile"))
        try:
            seen = await as_user(device).sees()
        finally:
            await device.close()
    assert seen == ["id=7", "T"]


async def test_attaching_leaves_the_users_tabs_alone(playwright, site, tmp_path, as_user, monkeypatch):
    monkeypatch.setattr("longtap.devices.web.device.user_downloads_path", lambda: tmp_path / "Downloads")
    site.pages["/bill.txt"] = Response("Paid", headers={"Content-Disposition": "attachment"})
    settings = launch_settings(find_browser())
    settings["args"] += ("--remote-debugging-port=0",)
    theirs = await playwright.chromium.launch_persistent_context(tmp_path / "theirs", **settings)
    try:
        await theirs.pages[0].goto(f"{site.url}/text.html")
        await theirs.add_cookies([{"name": "bank", "value": "1", "url": site.other_url}])
        port = (tmp_path / "theirs" / "DevToolsActivePort").read_text().split()[0]
        device = await WebDevice.launch(WebOptions(url=f"{site.url}/tabs.html", cdp=f"http://127.0.0.1:{port}"))
        await as_user(device).do("tap", "Open form")
        assert (await device.observe()).tabs == ("First",)
        assert (await device.save_session())["cookies"] == []
        async with device.page.context.expect_event("download"):
            await theirs.pages[0].evaluate("location = '/bill.txt'")
        await device.close()
        assert (tmp_path / "Downloads" / "bill.txt").read_text() == "Paid"
        assert await theirs.pages[0].text_content("mark") == "mi"
        assert [page.url for page in theirs.pages] == [f"{site.url}/text.html"]
    finally:
        await theirs.close()


async def test_a_borrowed_page_is_used_where_it_stands_and_left_open(browser, site, as_user):
    async with await browser.new_context() as context:
        page = await context.new_page()
        await page.goto(f"{site.url}/custom_controls.html")
        device = await WebDevice.on_page(page, WebOptions())
        await as_user(device).do("tap", "Newsletter")
        await device.close()
        assert await page.is_checked("#news")


async def test_a_closed_browser_is_a_device_error(visit):
    device = (await visit("form")).device
    await device.page.context.close()
    with pytest.raises(DeviceError, match="closed"):
        await device.observe()


async def test_a_crashed_page_is_a_device_error(visit):
    user = await visit("dialogs")
    tap = Action("tap", await user.find("Rename"))
    # A screenshot that is still under way would take the tests' shared browser down with the page.
    await user.device.observe()
    with suppress(Error):
        await user.device.page.goto("chrome://crash")
    for call in (lambda: user.device.act(tap), user.device.observe, user.device.save_session):
        with pytest.raises(DeviceError, match="crashed"):
            await call()


async def test_a_dead_driver_is_a_device_error_and_not_a_missing_element(site, as_user):
    async with async_playwright() as driver:
        browser = await driver.chromium.launch(**launch_settings(find_browser()))
        device = await WebDevice.on_page(await browser.new_page(), WebOptions(url=f"{site.url}/dialogs.html"))
        tap = Action("tap", await as_user(device).find("Rename"))
    for call in (lambda: device.act(tap), device.observe):
        with pytest.raises(DeviceError, match="closed"):
            await call()
    await device.close()


def test_a_viewport_past_the_limit_is_refused_before_a_browser_is_sought(site):
    result = cli("look", "--web", site.url, "--viewport", "9999x9999", env={"LONGTAP_BROWSER": "none"})
    assert (result.returncode, "25 million pixels" in result.stderr, site.received) == (2, True, [])


def test_the_named_browser_comes_first(monkeypatch, tmp_path):
    monkeypatch.setenv("LONGTAP_BROWSER", str(tmp_path / "mine"))
    with pytest.raises(InputError, match="LONGTAP_BROWSER"):
        find_browser()
    (tmp_path / "mine").touch(0o755)
    assert find_browser() == tmp_path / "mine"


def test_the_headless_shell_is_preferred_unless_a_window_is_needed(monkeypatch, tmp_path):
    monkeypatch.delenv("LONGTAP_BROWSER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("chromium", "chromium-headless-shell"):
        (tmp_path / name).touch(0o755)
    assert (find_browser().name, find_browser(whole=True).name) == ("chromium-headless-shell", "chromium")


@pytest.mark.parametrize(("user", "sandboxed"), [(0, False), (1000, True)])
def test_the_sandbox_is_off_only_for_root(monkeypatch, user, sandboxed):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    assert launch_settings(Path("chromium"))["chromium_sandbox"] is sandboxed
