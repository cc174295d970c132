"""Contacts through a browser, found by role and accessible name, and checked in stored state."""

import shutil

import pytest
from msgspec import structs
from playwright.async_api import expect

from longtap.sandbox import VIEWPORT, Sandbox


@pytest.fixture
def sandbox(tmp_path):
    with Sandbox(state_file=tmp_path / "phone" / "state.json") as sandbox:
        yield sandbox


@pytest.fixture
async def page(browser, sandbox):
    async with await browser.new_context(viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]}) as context:
        page = await context.new_page()
        await page.goto(sandbox.apps["Contacts"])
        yield page


async def tap(within, name, role="button"):
    await within.get_by_role(role, name=name, exact=True).click()


async def save(page, **fields):
    for label, text in fields.items():
        await page.get_by_role("textbox", name=label).fill(text)
    await tap(page, "Save")


async def open_contact(page, contact):
    await tap(page, f"{contact.name} {contact.phone}", "link")


async def test_adding_from_the_launcher_keeps_text_as_typed(page, sandbox):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    name, notes = '<b>"Zoë"</b> & {{ 1 }} 你好', "one\ntwo 50% + $HOME"
    await tap(page, "Home screen", "link")
    await tap(page, "Contacts", "link")
    await tap(page, "Add contact")
    await save(page, Name=name, Phone="007", Notes=notes)

    await expect(page.get_by_role("heading")).to_have_text(name)
    await expect(page.get_by_role("status")).to_have_text("Contact saved")
    added = sandbox.state.contacts[-1]
    assert (added.name, added.phone, added.notes) == (name, "007", notes)
    assert all(url.startswith(sandbox.url) for url in requested)

    await page.go_back()
    await expect(page.get_by_role("listitem")).to_have_count(61)
    await expect(page.get_by_role("status")).to_be_hidden()


async def test_a_refused_form_keeps_what_was_typed_and_can_be_mended(page, sandbox):
    await tap(page, "Add contact")
    await save(page, Name="  ", Phone='ask "me"', Email="nobody", Company="x" * 101)
    await expect(page.get_by_role("alert")).to_contain_text(["Name is required", "Phone", "Email", "at most 100"])
    await expect(page.get_by_role("textbox", name="Phone")).to_have_value('ask "me"')
    assert sandbox.state == Sandbox().state

    await save(page, Name="Ada", Phone="(202) 555-0100", Email="", Company="")
    await expect(page.get_by_role("heading")).to_have_text("Ada")
    assert [contact.name for contact in sandbox.state.contacts[60:]] == ["Ada"]


async def test_editing_changes_one_contact_and_back_leads_to_the_list(page, sandbox):
    expected = list(sandbox.state.contacts)
    await open_contact(page, expected[7])
    await tap(page, "Edit")
    await save(page, Phone="555 0199")
    await expect(page.get_by_role("definition").first).to_have_text("555 0199")
    expected[7] = structs.replace(expected[7], phone="555 0199")
    assert sandbox.state.contacts == expected

    await page.go_back()
    await expect(page).to_have_url(sandbox.apps["Contacts"])


async def test_deleting_needs_a_confirmation(page, sandbox):
    before = list(sandbox.state.contacts)
    last = max(before, key=lambda contact: contact.name)
    await expect(page.get_by_text(last.phone)).not_to_be_in_viewport()
    await open_contact(page, last)
    await tap(page, "Delete")
    await tap(page.get_by_role("dialog"), "Cancel")
    await expect(page.get_by_role("dialog")).to_be_hidden()
    assert sandbox.state.contacts == before

    await tap(page, "Delete")
    await tap(page.get_by_role("dialog"), "Delete")
    await expect(page.get_by_role("listitem")).to_have_count(59)
    assert sandbox.state.contacts == [contact for contact in before if contact != last]


async def test_search_narrows_the_list(page, sandbox):
    await tap(page, "Add contact")
    await save(page, Name="Élodie Modèle", Phone="+1 415 555 0105")
    await tap(page, "Back")
    for words, found in [("elodie mod", 1), ("4155550105", 1), ("", 61), ("nobody", 0)]:
        await page.get_by_role("searchbox").fill(words)
        await expect(page.get_by_role("listitem")).to_have_count(found)
        await expect(page.get_by_text("No contacts found")).to_be_visible(visible=not found)


async def test_a_change_that_cannot_be_stored_is_not_shown_as_saved(page, sandbox, tmp_path):
    shutil.rmtree(tmp_path / "phone")
    (tmp_path / "phone").touch()
    await tap(page, "Add contact")
    await save(page, Name="Ada")
    await expect(page.get_by_role("status")).to_contain_text("Storage failed")
    await expect(page.get_by_role("textbox", name="Name")).to_have_value("Ada")
    assert sandbox.state == Sandbox().state
