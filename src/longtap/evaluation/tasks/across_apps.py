"""AW-Extend's compositional tasks, in which one app holds what another needs."""

from datetime import timedelta
from random import Random

from longtap.evaluation.tasks.material import new_people, rows_of, table_of, with_look_alikes
from longtap.evaluation.tasks.task import Task, Trial, oracle
from longtap.sandbox import PhoneState
from longtap.sandbox.app import TODAY
from longtap.sandbox.apps.calendar import Event
from longtap.sandbox.apps.contacts import Contact
from longtap.sandbox.apps.expenses import Expense
from longtap.sandbox.apps.messages import Message
from longtap.sandbox.apps.notes import Note
from longtap.sandbox.forms import spell_day

_ONLY_ONE = range(1, 2)


def _add_and_greet(start: PhoneState, random: Random, size: int) -> Trial:
    people = new_people(start, random, size)
    wanted = start.copy()
    wanted.contacts += people
    wanted.messages += [Message(wanted.new_id(), person.phone, f"hello, {person.name}") for person in people]
    if size == 1:
        name, number = people[0].name, people[0].phone
        goal = f'Create a contact for {name}, whose number is {number}. Then send "hello, {name}" to it in Messages.'
    else:
        goal = (
            'Add each of these people as a new contact, and send each "hello, [Name]" in Messages:'
            f"{table_of(people, 'name', 'phone')}"
        )
    return Trial(goal, start, wanted, oracle("add_and_greet"), {"people": rows_of(people, "name", "phone")})


def _fetch_notes(start: PhoneState, random: Random, size: int) -> Trial:
    """Each sender asked for another file earlier, and a number that differs in one digit asks for one too."""
    notes = with_look_alikes(start.notes, random, size)
    others = [note for note in start.notes if note not in notes]
    lines = random.sample(range(100, 200), size)
    numbers = [f"+1 415 555 0{line}" for line in lines]
    for number, note in zip(numbers, notes, strict=True):
        earlier, yesterday = random.choice(others), str(TODAY - timedelta(1))
        start.messages += [
            Message(start.new_id(), number, _request(earlier), sent=False, date=yesterday),
            Message(start.new_id(), number, earlier.text, date=yesterday),
        ]
        asking = [(number, note), (number.replace("415", "416"), random.choice(others))]
        for sender, asked in random.sample(asking, 2):
            start.messages.append(Message(start.new_id(), sender, _request(asked), sent=False))
    wanted = start.copy()
    wanted.messages += [Message(wanted.new_id(), to, note.text) for to, note in zip(numbers, notes, strict=True)]
    goal = (
        f"In Messages, find the file name last sent by {'each of ' if size > 1 else ''}{', '.join(numbers)}. "
        "Open that file in Notes, and send its contents back to the same number in one message."
    )
    return Trial(goal, start, wanted, oracle("fetch_notes"), {"numbers": list(numbers)})


def _request(note: Note) -> str:
    return f"Please send me {note.title}"


def _todo_list(start: PhoneState, random: Random, size: int) -> Trial:
    wanted = start.copy()
    kinds = random.sample(_TODOS, len(_TODOS))
    people = enumerate(with_look_alikes(start.contacts, random, size))
    lines = [kinds[index % len(kinds)](wanted, random, person) for index, person in people]
    stale = [kind(start.copy(), random, random.choice(start.contacts)) for kind in kinds]
    name, decoy = random.sample(("todo.md", "todo_2.md", "to_do.md"), 2)
    for title, listed in ((name, lines), (decoy, stale)):
        start.notes.append(note := Note(wanted.new_id(), title, "\n".join(listed)))
        wanted.notes.append(note)
    start.last_id = wanted.last_id
    goal = f"Open my note {name} in Notes and complete all the tasks on the list. Leave the note as it is."
    return Trial(goal, start, wanted, oracle("todo_list"), {"file_name": name})


# Each makes its change on `phone`, and returns the line that asks for it.


def _delete_recipe(phone: PhoneState, random: Random, person: Contact) -> str:
    phone.recipes.remove(recipe := random.choice(phone.recipes))
    return f'Delete the recipe "{recipe.title}"'


def _text(phone: PhoneState, random: Random, person: Contact) -> str:
    phone.messages.append(message := Message(phone.new_id(), person.phone, f"See you at {random.randint(2, 9)}"))
    return f'Text "{person.name}" the message "{message.text}"'


def _add_contact(phone: PhoneState, random: Random, person: Contact) -> str:
    phone.contacts.append(new := Contact(phone.new_id(), f"{person.name} Jr", person.phone.replace("202", "415")))
    return f'Add the contact "{new.name}" with the number "{new.phone}"'


def _log_expense(phone: PhoneState, random: Random, person: Contact) -> str:
    amount = f"{random.randrange(500, 9000) / 100:.2f}"
    phone.expenses.append(gift := Expense(phone.new_id(), f"Gift for {person.name}", amount, "Other"))
    return f'Log the expense "{gift.name}" of "{amount}" under "{gift.category}"'


def _schedule(phone: PhoneState, random: Random, person: Contact) -> str:
    day, start = TODAY + timedelta(random.randint(1, 18)), random.choice(("12:00", "12:30", "13:00"))
    phone.events.append(lunch := Event(phone.new_id(), f"Lunch with {person.name}", str(day), start))
    return f'Schedule "{lunch.title}" on "{spell_day(day)}" at "{start}"'


_TODOS = (_delete_recipe, _text, _add_contact, _log_expense, _schedule)

TASKS = (
    Task("ContactsAddContactAndSms", _add_and_greet, 1, _ONLY_ONE),
    Task("ContactsAddMultipleContactsAndSms", _add_and_greet, 10),
    Task("MarkorFetchNoteAndSms", _fetch_notes, 1, _ONLY_ONE),
    Task("MarkorFetchMultipleNotesAndSms", _fetch_notes, 10),
    Task("MarkorTodoList", _todo_list, 10),
)
