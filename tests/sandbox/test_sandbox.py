import csv
import json

import pytest

from longtap.core.errors import InputError
from longtap.sandbox import DEMO_DATA, Sandbox, check_demo
from tests.sandbox.client import send


def test_a_seed_decides_the_contacts():
    contacts = Sandbox(seed=1).state.contacts
    assert contacts == Sandbox(seed=1).state.contacts
    assert contacts != Sandbox(seed=2).state.contacts
    assert len({contact.name for contact in contacts}) == len({contact.phone for contact in contacts}) == 60


def test_a_state_file_brings_the_phone_back_as_it_was_left(tmp_path):
    file = tmp_path / "run" / "phone.json"
    with Sandbox(seed=3, state_file=file) as first:
        send(first, "/contacts/new", {"name": "見本 花子"})
        send(first, "/contacts/1/delete", {})
        second = Sandbox(state_file=file)
    assert second.state == first.state
    assert second.state.contacts[-1].name == "見本 花子"
    assert second.state.contacts[0].id == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": 1, "sta', "truncated"),
        (json.dumps({"format": 1, "state": {"seed": "x"}}), "seed"),
        (json.dumps({"format": 99, "state": []}), "format 99"),
    ],
)
def test_an_unreadable_state_file_is_refused_and_kept(tmp_path, content, cause):
    file = tmp_path / "phone.json"
    file.write_text(content)
    with pytest.raises(InputError, match=cause):
        Sandbox(state_file=file)
    assert file.read_text() == content


@pytest.mark.parametrize(
    "headers", [{"Host": "example.com"}, {"Origin": "http://example.com"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_requests_from_elsewhere_are_refused(headers):
    with Sandbox() as sandbox:
        assert send(sandbox, "/contacts/", headers=headers) == 403
        assert send(sandbox, "/contacts/1/delete", {}, headers) == 403
    assert sandbox.state == Sandbox().state


@pytest.mark.parametrize("path", ["/nothing/", "/contacts/9999", "/contacts/1/delete"])
def test_unknown_screens_are_not_found(path):
    with Sandbox() as sandbox:
        assert send(sandbox, path) == 404


def test_an_id_is_never_used_again():
    with Sandbox() as sandbox:
        last = sandbox.state.contacts[-1]
        send(sandbox, f"/contacts/{last.id}/delete", {})
        send(sandbox, "/contacts/new", {"name": last.name})
    assert sandbox.state.contacts[-1].id > last.id


def test_the_port_closes_with_the_block():
    with Sandbox() as sandbox:
        assert send(sandbox, "/") == 200
    with pytest.raises(ConnectionRefusedError):
        send(sandbox, "/")


@pytest.fixture
def demo_done():
    with Sandbox(seed=5) as sandbox, DEMO_DATA["people"].open(encoding="utf-8") as table:
        people = list(csv.DictReader(table))
        for row in people:
            send(sandbox, "/contacts/new", row)
            send(sandbox, "/messages/new", {"to": row["phone"], "text": f"Welcome, {row['name']}!"})
        send(sandbox, "/notes/new", {"title": "welcomed.md", "text": "\n".join(row["name"] for row in people)})
        yield sandbox


def test_the_demo_check_passes_the_job_and_fails_doing_nothing(demo_done):
    assert check_demo(demo_done) == []
    assert len(check_demo(Sandbox())) == 41


@pytest.mark.parametrize(
    ("path", "form", "faults"),
    [
        ("/contacts/{added}/delete", {}, ["is missing"]),
        ("/contacts/new", {"name": "Ada Example", "phone": "+1 415 555 0101"}, ["should not have been added"]),
        (
            "/contacts/{added}/edit",
            {"name": "Ada Example", "phone": "555"},
            ["is missing", "should not have been added"],
        ),
        ("/contacts/1/edit", {"name": "Renamed"}, ["was changed"]),
        ("/contacts/1/delete", {}, ["was deleted"]),
        ("/messages/new", {"to": "555 0100", "text": "Hi"}, ["should not have been added"]),
        ("/accept", {"offer": "Turn on backup?"}, ["was accepted"]),
    ],
)
def test_the_demo_check_names_each_departure(demo_done, path, form, faults):
    send(demo_done, path.format(added=demo_done.state.contacts[60].id), form)
    for found, ending in zip(check_demo(demo_done), faults, strict=True):
        assert found.endswith(ending)
