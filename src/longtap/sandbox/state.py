"""What is installed on the phone and what it stores. To register an app, list it in `APPS` and give it a field."""

from copy import copy
from random import Random
from typing import Self

from msgspec import Struct, field, structs

from longtap.sandbox.alerts import Alert
from longtap.sandbox.apps import calendar, contacts, expenses, messages, notes, recipes
from longtap.sandbox.apps.calendar import Event
from longtap.sandbox.apps.contacts import Contact
from longtap.sandbox.apps.expenses import Expense
from longtap.sandbox.apps.messages import Message
from longtap.sandbox.apps.notes import Note
from longtap.sandbox.apps.recipes import Recipe
from longtap.sandbox.faults import Incident

APPS = (contacts.app, messages.app, notes.app, calendar.app, expenses.app, recipes.app)


class PhoneState(Struct):
    """A new phone holds contacts, notes, expenses and recipes in pairs: each is followed by its look-alike."""

    seed: int
    last_id: int = 0
    contacts: list[Contact] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    expenses: list[Expense] = field(default_factory=list)
    recipes: list[Recipe] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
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
