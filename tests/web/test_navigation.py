import socket

import pytest

from longtap.core.errors import StepError
from longtap.devices.web.navigation import app_at, resolve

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


async def test_a_network_failure_names_its_cause(visit):
    user = await visit("form")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(StepError, match="connection was refused"):
            await user.do("open", text=f"127.0.0.1:{not_listening.getsockname()[1]}")
    await user.do("home")
    assert await user.title() == "Form"
