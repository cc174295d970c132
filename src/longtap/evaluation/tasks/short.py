"""Tasks of a few actions on a nearly empty phone, within reach of a very small model that is trained on them."""

from random import Random

from longtap.core.values import Value
from longtap.evaluation.tasks.task import Task, Trial, oracle
from longtap.sandbox import PhoneState
from longtap.sandbox.alerts import Alert
from longtap.sandbox.apps.contacts import Contact
from longtap.sandbox.apps.notes import Note
from longtap.sandbox.comparing import differences

_RECORDS = 3
_WORDS_OF_A_NOTE = 3


def _emptied(start: PhoneState, random: Random) -> tuple[Contact, Note]:
    """Leaves a few records, and returns two that are no longer there."""
    start.messages, start.events, start.expenses, start.recipes = [], [], [], []
    person, *start.contacts = random.sample(start.contacts, _RECORDS + 1)
    note, *start.notes = (
        Note(each.id, each.title, " ".join(each.text.split()[:_WORDS_OF_A_NOTE]))
        for each in random.sample(start.notes, _RECORDS + 1)
    )
    return Contact(person.id, person.name, person.phone[-8:]), note


def _adding_contact(start: PhoneState, person: Contact) -> Trial:
    wanted = start.copy()
    wanted.contacts.append(person)
    goal = f"Add the contact {person.name}" + (f" with the phone {person.phone}" if person.phone else "")
    return Trial(goal, start, wanted, oracle("short_add_contact"), {"name": person.name, "phone": person.phone})


def _adding_note(start: PhoneState, note: Note) -> Trial:
    wanted = start.copy()
    wanted.notes.append(note)
    goal = f"Add the note {note.title}" + (f" that says {note.text}" if note.text else "")
    return Trial(goal, start, wanted, oracle("short_add_note"), {"title": note.title, "text": note.text})


def _deleting_note(start: PhoneState, note: Note) -> Trial:
    wanted = start.copy()
    wanted.notes.remove(note)
    return Trial(f"Delete the note {note.title}", start, wanted, oracle("short_delete_note"), {"title": note.title})


def _save_code(start: PhoneState, random: Random, size: int) -> Trial:
    """The code is gone from the screen by the time that it has to be typed."""
    _emptied(start, random)
    app, code = random.choice(("Expenses", "Recipes")), str(random.randrange(1000, 10_000))
    start.alerts.append(Alert(app, f"Your code is {code}", ("It is shown only once.",)))
    wanted = start.copy()
    wanted.notes.append(Note(wanted.new_id(), code))
    data: dict[str, Value] = {"app": app}
    return Trial(f"Get the code from {app}, then add a note named after it", start, wanted, oracle("short_code"), data)


def reached(start: PhoneState, stored: PhoneState) -> str:
    """The goal of the short task, if any, whose own check `stored` passes."""
    people = (Contact(each.id, each.name, each.phone) for each in stored.contacts if each not in start.contacts)
    trials = [
        *(_adding_contact(start, each) for each in people),
        *(_adding_note(start, each) for each in stored.notes if each not in start.notes),
        *(_deleting_note(start, each) for each in start.notes),
    ]
    return next((trial.goal for trial in trials if not differences(start, trial.wanted, stored)), "")


def _add_contact(start: PhoneState, random: Random, size: int) -> Trial:
    return _adding_contact(start, _emptied(start, random)[0])


def _add_note(start: PhoneState, random: Random, size: int) -> Trial:
    return _adding_note(start, _emptied(start, random)[1])


def _delete_note(start: PhoneState, random: Random, size: int) -> Trial:
    _emptied(start, random)
    return _deleting_note(start, random.choice(start.notes))


TASKS = tuple(
    Task(name, set_up, 1, range(1, 2))
    for name, set_up in {
        "AddContact": _add_contact,
        "AddNote": _add_note,
        "DeleteNote": _delete_note,
        "SaveCode": _save_code,
    }.items()
)
