"""What is installed on the phone and what it stores. To register an app, list it in `APPS` and give it a field."""

from copy import copy
from datetime import date
from random import Random
from typing import Self

from msgspec import Struct, field, structs

from longtap.sandbox.apps import contacts
from longtap.sandbox.apps.contacts import Contact
from longtap.sandbox.faults import Incident

TODAY = date(2026, 3, 12)
APPS = (contacts.app,)


class PhoneState(Struct):
    seed: int
    last_id: int = 0
    contacts: list[Contact] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)
    """The titles of the pop-ups whose offers were taken up."""
    saves: int = 0
    incidents: list[Incident] = field(default_factory=list)

    @classmethod
    def seeded(cls, seed: int) -> Self:
        state = cls(seed)
        for app in APPS:
            # A generator each, so that installing an app does not change what the others hold.
            app.populate(state, Random(f"{seed} {app.name}"))
        return state

    def copy(self) -> Self:
        """One to change and then commit, so that no reader sees half a change. Records are frozen, and are shared."""
        return type(self)(*map(copy, structs.astuple(self)))

    def new_id(self) -> int:
        """Ids are never used twice, so a checker can tell an edited record from one deleted and added again."""
        self.last_id += 1
        return self.last_id
