"""The job that `longtap demo` runs, and the check of its outcome."""

import csv
from collections import Counter
from pathlib import Path

from msgspec import structs

from longtap.sandbox.apps.contacts import Contact
from longtap.sandbox.sandbox import Sandbox
from longtap.sandbox.state import PhoneState

DEMO_PROGRAM = Path(__file__).with_name("add-contacts.steps")
DEMO_DATA = {"people": Path(__file__).with_name("people.csv")}


def check_demo(sandbox: Sandbox) -> list[str]:
    """What is wrong in the phone's stored state. Empty if each person was added once and nothing else changed."""
    original = PhoneState.seeded(sandbox.state.seed).contacts
    stored = {contact.id: contact for contact in sandbox.state.contacts}
    faults = []
    for contact in original:
        now = stored.pop(contact.id, None)
        if now != contact:
            faults.append(f"{contact.name} was {'changed' if now else 'deleted'}")

    with DEMO_DATA["people"].open(encoding="utf-8", newline="") as table:
        wanted = Counter(Contact(id=0, **row) for row in csv.DictReader(table))
    added = Counter(structs.replace(contact, id=0) for contact in stored.values())
    faults += [f"{_describe(contact)} is missing" for contact in wanted - added]
    faults += [f"{_describe(contact)} should not have been added" for contact in (added - wanted).elements()]
    return faults


def _describe(contact: Contact) -> str:
    return ", ".join(filter(None, (contact.name, contact.phone, contact.email, contact.company, contact.notes)))
