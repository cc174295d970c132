"""The job that `longtap demo` runs, and the check of its outcome."""

import csv
from pathlib import Path

from longtap.sandbox.apps.contacts import Contact
from longtap.sandbox.apps.messages import Message
from longtap.sandbox.apps.notes import Note
from longtap.sandbox.comparing import differences
from longtap.sandbox.sandbox import Sandbox
from longtap.sandbox.state import PhoneState

DEMO_PROGRAM = Path(__file__).with_name("welcome.steps")
DEMO_DATA = {"people": Path(__file__).with_name("people.csv")}


def check_demo(sandbox: Sandbox) -> list[str]:
    """What is wrong in the phone's stored state. Empty if the job was done once and nothing else changed."""
    with DEMO_DATA["people"].open(encoding="utf-8", newline="") as table:
        people = list(csv.DictReader(table))
    start = PhoneState.seeded(sandbox.state.seed)
    wanted = start.copy()
    for person in people:
        wanted.contacts.append(Contact(wanted.new_id(), person["name"], person["phone"]))
        wanted.messages.append(Message(wanted.new_id(), person["phone"], f"Welcome, {person['name']}!"))
    wanted.notes.append(Note(wanted.new_id(), "welcomed.md", "\n".join(person["name"] for person in people)))
    return differences(start, wanted, sandbox.state)
