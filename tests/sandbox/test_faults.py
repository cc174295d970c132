import re
from collections import Counter

import pytest

import longtap
from longtap.sandbox import Sandbox, faults
from tests.sandbox.client import ask

ADD = """
open "Contacts"
for each button in {["Not now", "Later", "No thanks"]}:
    if button "{button}" is shown:
        tap "{button}"
tap "Create contact"
for each button in {["Not now", "Later", "No thanks"]}:
    if button "{button}" is shown:
        tap "{button}"
type "Ada" into "Name"
type "555 0100" into "Mobile number"
tap "Done"
expect new "Contact saved"
"""


def add_contacts(sandbox, count):
    return [ask(sandbox, "/contacts/new", {"name": f"Person {number}"}) for number in range(count)]


def test_a_crash_comes_before_or_after_the_save_and_both_look_the_same():
    with Sandbox(faults="crashes=0.5") as sandbox:
        answers = add_contacts(sandbox, 40)
    crashed = [number for number, answer in enumerate(answers) if answer.location == "/"]
    kinds = dict(zip(crashed, (incident.kind for incident in sandbox.state.incidents), strict=True))
    assert set(kinds.values()) == {"crash before save", "crash after save"}
    assert len({answers[number] for number in crashed}) == 1
    stored = [f"Person {number}" for number in range(40) if kinds.get(number) != "crash before save"]
    assert [contact.name for contact in sandbox.state.contacts[60:]] == stored


def test_the_seed_decides_when_faults_strike_and_a_resumed_phone_meets_other_ones(tmp_path):
    def crashes(seed, file=None):
        with Sandbox(seed, file, ["crashes=0.5"]) as sandbox:
            return [answer.location == "/" for answer in add_contacts(sandbox, 16)]

    assert crashes(1) == crashes(1, tmp_path / "phone.json") != crashes(2)
    assert crashes(1) != crashes(1, tmp_path / "phone.json")


def test_a_screen_may_crash_to_the_launcher():
    with Sandbox(faults="crashes=1") as sandbox:
        assert any(ask(sandbox, "/contacts/new")[:2] == (303, "/") for _ in range(100))
        assert "Contacts has stopped" in ask(sandbox, "/").text


def test_rows_change_places_and_none_is_lost():
    with Sandbox(faults="reorder") as sandbox:
        first, second = (re.findall(r'href="/contacts/(\d+)"', ask(sandbox, "/contacts/").text) for _ in range(2))
    assert first != second
    assert len(first) == 60
    assert Counter(first) == Counter(second)


def test_a_fault_can_wait_for_a_number_of_saves():
    with Sandbox(faults="labels@2") as sandbox:
        for label in ("Add contact", "Add contact", "Create contact"):
            assert label in ask(sandbox, "/contacts/").text
            add_contacts(sandbox, 1)


def test_taking_up_an_offer_is_stored():
    with Sandbox() as sandbox:
        ask(sandbox, "/accept", {"offer": "Turn on backup?"})
    assert sandbox.state.accepted == ["Turn on backup?"]


@pytest.mark.parametrize("given", ["popup", "popups=2", "slow=", "labels@x", "crashes=-0.1"])
def test_an_unknown_fault_is_refused(given):
    with pytest.raises(longtap.InputError, match="popups, crashes"):
        longtap.Sandbox(faults=given)


async def test_a_program_gets_past_popups_slow_saves_and_an_update(monkeypatch):
    monkeypatch.setattr(faults, "SLOW_SAVE_SECONDS", (0.3, 0.4))
    phone = longtap.Sandbox(faults="popups=1,slow=1,reorder,layout,labels")
    result = await longtap.arun(longtap.parse(ADD), device=phone)
    assert result.status == "done", result.reason
    state = phone.stored_state(result.folder)
    assert [(contact.name, contact.phone) for contact in state.contacts[60:]] == [("Ada", "555 0100")]
    assert [incident.kind for incident in state.incidents] == ["popup", "popup", "slow save", "popup"]
    assert state.accepted == []


async def test_a_crash_ends_on_the_home_screen():
    program = (
        'open "Contacts"\ntap "Add contact"\ntype "Ada" into "Name"\ntap "Save"\nread screen -> text\nanswer {text}'
    )
    result = await longtap.arun(longtap.parse(program), device=longtap.Sandbox(faults="crashes=1"))
    assert "Contacts has stopped" in result.answer
    assert "9:30" in result.answer
