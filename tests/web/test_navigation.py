import asyncio
import socket

import pytest

from longtap.core.errors import StepError
from longtap.devices.web.navigation import app_at, resolve
from tests.support.browser import Response

APPS = {"Contacts": "http://crm.test/contacts/", "CRM": "http://crm.test"}


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("contacts", "http://crm.test/contacts/"),
        ("https://example.org/a", "https://example.org/a"),
        ("example.org/a?b", "https://example.org/a?b"),
        ("localhost:8000", "http://localhost:8000"),
        ("127.0.0.1:8000/admin/", "http://127.0.0.1:8000/admin/"),
        ("/new", "http://shop.test/new"),
        ("add/", "http://shop.test/items/add/"),
        ("edit.html", "http://shop.test/items/edit.html"),
        ("?page=2", "http://shop.test/items/?page=2"),
    ],
)
def test_what_open_means(text, url):
    assert resolve(text, "http://shop.test/items/", APPS) == url


@pytest.mark.parametrize("text", ["Mail", "", "javascript:void(0)", "file:///notes.txt", "http://[oops"])
def test_what_cannot_be_opened(text):
    with pytest.raises(StepError):
        resolve(text, "http://shop.test/", APPS)


@pytest.mark.parametrize(
    ("url", "app"),
    [
        ("http://crm.test/contacts/7?tab=2", "Contacts"),
        ("http://crm.test/contacts-old", "CRM"),
        ("http://crm.test:81/contacts/", "crm.test:81"),
    ],
)
def test_the_app_at_an_address(url, app):
    assert app_at(url, APPS) == app


async def test_open_back_and_home(visit, site):
    user = await visit("tabs", apps={"Till": f"{site.other_url}/form.html"})
    with pytest.raises(StepError, match="no earlier page"):
        await user.do("back")
    await user.do("open", text="till")
    assert (await user.device.observe()).app == "Till"
    await user.do("open", text="/closes_itself.html")
    await user.do("back")
    assert await user.title() == "Form"
    await user.do("home")
    assert await user.title() == "First"


@pytest.mark.parametrize("delay", [0, 0.01, 0.03])
async def test_back_works_while_the_page_is_leaving_by_itself(visit, site, delay):
    site.pages |= {"/second": "<title>Second</title>", "/third": "<title>Third</title>"}
    user = await visit("form")
    await user.do("open", text="/second")
    await user.device.page.evaluate(f"setTimeout(() => location = '{site.other_url}/third')")
    await asyncio.sleep(delay)
    await user.do("back")
    assert await user.title() in ("Form", "Second")


@pytest.mark.parametrize("move", ["open", "back"])
async def test_a_move_arrives_though_the_old_page_redirects_meanwhile(visit, site, move):
    leave = "this.textContent = 'Saved'; setTimeout(() => location = '/other', 900)"
    wanted = Response("<title>Wanted</title>", headers={"Cache-Control": "no-store"})
    site.pages |= {"/wanted.html": wanted, "/edit": f'<button onclick="{leave}">Save</button>', "/other": "Other"}
    user = await visit("wanted")
    wanted.delay = 1.2
    await user.do("open", text="/edit")
    await user.do("tap", "Save")
    await user.do(move, text="/wanted.html")
    assert await user.title() == "Wanted"


async def test_an_address_with_no_content_is_asked_for_once(visit, site):
    site.pages["/ping"] = Response(status=204)
    user = await visit("form")
    await user.do("open", text="/ping")
    assert await user.title() == "Form" and [request.path for request in site.received].count("/ping") == 1


async def test_a_network_failure_names_its_cause(visit):
    user = await visit("form")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(StepError, match="connection was refused"):
            await user.do("open", text=f"127.0.0.1:{not_listening.getsockname()[1]}")
    await user.do("home")
    assert await user.title() == "Form"
