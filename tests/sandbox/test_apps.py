"""The rules of the apps, over HTTP. The tasks' oracles drive their screens."""

import re

import pytest

from longtap.sandbox import PhoneState, Sandbox
from longtap.sandbox.alerts import Alert
from longtap.sandbox.apps.messages import Message
from tests.sandbox.client import ask, send


@pytest.mark.parametrize("faults", ["", "reorder,layout,labels,popups=1"])
def test_every_kind_of_screen_is_drawn_and_shows_text_as_text(faults):
    markup = "<b>bold</b>"
    with Sandbox(faults=faults) as sandbox:
        form = {"name": markup, "title": markup, "text": markup, "to": "555 0100", "amount": "1", "category": "Food"}
        for app in sandbox.apps:
            record = ask(sandbox, f"/{app.lower()}/new", form).location
            edit = [] if app == "Messages" else [f"{record}/edit"]
            for path in (f"/{app.lower()}/", f"/{app.lower()}/new", record, *edit):
                status, _, page = ask(sandbox, path)
                assert status == 200 and markup not in page
                assert path.endswith("new") or "&lt;b&gt;bold" in page


@pytest.mark.parametrize(
    ("path", "form", "complaint"),
    [
        ("/expenses/new", {"name": "Tea", "amount": "1,5", "category": "Food"}, "Amount should look like"),
        ("/expenses/new", {"name": "Tea", "amount": "2"}, "Category is required"),
        ("/calendar/new", {"title": "Tea", "date": "2026-02-30"}, "Date must be picked"),
        ("/recipes/new", {"title": "Tea", "servings": "3"}, "Servings must be picked"),
        ("/notes/new", {"title": "agenda.md"}, "Another note has this title"),
        ("/messages/new", {"to": "Nobody", "text": "Hi"}, "name of one contact"),
        ("/messages/new", {"to": "555 0100", "text": " "}, "Message is required"),
    ],
)
def test_a_refused_form_says_why_and_stores_nothing(path, form, complaint):
    with Sandbox() as sandbox:
        assert complaint in ask(sandbox, path, form).text
    assert sandbox.state == PhoneState.seeded(0)


def test_an_amount_is_stored_in_cents_and_a_note_may_keep_its_own_title():
    with Sandbox() as sandbox:
        send(sandbox, "/expenses/new", {"name": "Tea", "amount": "$2.5", "category": "Food"})
        note = sandbox.state.notes[0]
        send(sandbox, f"/notes/{note.id}/edit", {"title": note.title, "text": "New"})
    assert (sandbox.state.expenses[-1].amount, sandbox.state.notes[0].text) == ("2.50", "New")


def test_a_name_and_any_spacing_of_its_number_lead_to_one_conversation():
    with Sandbox() as sandbox:
        contact = sandbox.state.contacts[0]
        addresses = (contact.name.upper(), contact.phone.replace(" ", ""))
        (thread,) = {ask(sandbox, "/messages/new", {"to": to, "text": "Ping"}).location for to in addresses}
        assert ask(sandbox, thread).text.count("Ping") == 2
        send(sandbox, f"{thread}/delete", {})
        assert contact.name not in re.findall(r'class="title">(.*?)<', ask(sandbox, "/messages/").text)


def test_an_alert_is_shown_once_and_its_picture_is_no_text():
    start = PhoneState.seeded(0)
    start.alerts.append(Alert("Notes", "Parcel", ("See the photo.",), picture="K-4411"))
    with Sandbox(start) as sandbox:
        first, second = (ask(sandbox, "/notes/").text for _ in range(2))
    assert "See the photo." in first and "data:image/png" in first and "K-4411" not in first
    assert "See the photo." not in second


def test_a_late_message_arrives_with_its_save():
    start = PhoneState.seeded(0)
    start.messages.append(Message(start.new_id(), "555 0100", "Knock knock", sent=False, after_saves=1))
    with Sandbox(start) as sandbox:
        assert "Knock knock" not in ask(sandbox, "/messages/").text
        send(sandbox, "/contacts/new", {"name": "Ada"})
        assert "Knock knock" in ask(sandbox, "/messages/").text
