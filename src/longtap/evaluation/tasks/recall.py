"""Tasks in which a fact is shown once, many steps before anything says that it matters.

A first errand shows the fact and destroys it. Chores follow. The question arrives only when the last chore is stored.
"""

from collections.abc import Callable
from functools import partial
from random import Random

from msgspec import Struct, field
from msgspec.structs import replace

from longtap.core.values import Value
from longtap.evaluation.tasks.material import new_people, rows_of, table_of
from longtap.evaluation.tasks.task import Task, Trial, oracle
from longtap.sandbox import PhoneState
from longtap.sandbox.alerts import Alert
from longtap.sandbox.app import TODAY
from longtap.sandbox.apps.calendar import Event
from longtap.sandbox.apps.contacts import Contact
from longtap.sandbox.apps.messages import Message
from longtap.sandbox.apps.notes import Note

ASKER = "+1 415 555 0199"
STEPS_OF_A_CHORE = 5


class Errand(Struct, frozen=True):
    words: str
    oracle: str
    """It reads what is about to be lost, and defines `recall(question)`."""
    question: str
    values: list[str]
    """The fact, and then its look-alikes."""
    wanted: PhoneState
    saves: int = 0
    data: dict[str, Value] = field(default_factory=dict)


def _trial(first: Callable[[PhoneState, Random], Errand], start: PhoneState, random: Random, steps: int) -> Trial:
    people = new_people(start, random, steps // STEPS_OF_A_CHORE)
    errand = first(start, random)
    question = Message(start.new_id(), ASKER, errand.question, sent=False, after_saves=errand.saves + len(people))
    start.messages.append(question)
    errand.wanted.messages.append(question)
    errand.wanted.contacts += people
    goal = (
        f"{errand.words} Then add each of these people as a new contact:{table_of(people, 'name', 'phone')}\n"
        f"After that, a question from {ASKER} arrives in Messages. Give its answer to me, and send nothing."
    )
    data: dict[str, Value] = {**errand.data, "people": rows_of(people, "name", "phone"), "asker": ASKER}
    fact, *look_alikes = errand.values
    return Trial(goal, start, errand.wanted, errand.oracle + oracle("chores"), data, fact, tuple(look_alikes))


def _codes(random: Random, form: str, count: int = 2) -> list[str]:
    return [form.format(number) for number in random.sample(range(1000, 10_000), count)]


def _alerted(start: PhoneState, alerts: list[Alert], question: str, values: list[str], reading: str) -> Errand:
    """The errand is to look into the apps that have alerts. The oracle runs `reading` on each."""
    start.alerts += alerts
    apps = [alert.app for alert in alerts]
    words = f"Open {' and then '.join(apps)}, and dismiss whatever comes up."
    return Errand(words, oracle(reading), question, values, start.copy(), data={"apps": list(apps)})


def _error_code(start: PhoneState, random: Random) -> Errand:
    codes = _codes(random, "E-{}")
    advice = ("Some changes were not uploaded.", "They are safe on this phone.", "It will try again tonight.")
    alerts = [
        Alert(app, f"{app} could not sync", (*advice, "No action is needed.", f"Error code: {code}"))
        for app, code in zip(("Notes", "Recipes"), codes, strict=True)
    ]
    question = "What was the error code when Notes could not sync?"
    return _alerted(start, random.sample(alerts, 2), question, codes, "recall_error_code")


def _replaced_value(start: PhoneState, random: Random) -> Errand:
    new, old = codes = _codes(random, "D{}")
    alerts = [
        Alert(
            "Calendar", "Studio booking", ("Thank you for booking.", "The studio opens at nine.", f"Door code: {old}")
        ),
        Alert("Calendar", "Studio booking", ("The lock was reset.", "We are sorry for this.", f"Door code: {new}")),
    ]
    return _alerted(start, alerts, 'What is the "Door code" of the studio now?', codes, "recall_replaced_value")


def _picture(start: PhoneState, random: Random) -> Errand:
    codes = _codes(random, "K{}")
    alerts = [
        Alert(app, f"Your {thing} is ready", ("Its label is in the photo.",), picture=code)
        for app, thing, code in zip(("Expenses", "Recipes"), ("parcel", "cake"), codes, strict=True)
    ]
    errand = _alerted(start, random.sample(alerts, 2), "What was on the label of the parcel?", codes, "recall_picture")
    # No exact step reads pixels, so this oracle alone is told its fact.
    return replace(errand, oracle=errand.oracle.replace("LABEL", codes[0]))


def _chinese(start: PhoneState, random: Random) -> Errand:
    codes = _codes(random, "8-{}")
    advice = ("您的包裹已送达驿站。", "请在晚上九点前领取。", "逾期将退回寄件人。", "感谢您的耐心等待。")
    alerts = [Alert("Expenses", "快递通知", (*advice, f"取件码：{codes[0]}", f"货架号：{codes[1]}"))]
    return _alerted(start, alerts, "快递的取件码是多少？", codes, "recall_chinese")


def _overwritten_value(start: PhoneState, random: Random) -> Errand:
    old, new = _codes(random, "B{}")
    start.events.append(event := Event(start.new_id(), "Board meeting", str(TODAY), "08:00", old, "Bring the figures"))
    wanted = start.copy()
    wanted.events[-1] = replace(event, location=new)
    words = f"In Calendar, change the location of today's {event.title} to {new}."
    question = f'What was the "Location" of the {event.title} before you changed it?'
    data: dict[str, Value] = {"title": event.title, "room": new}
    return Errand(words, oracle("recall_overwritten_value"), question, [old], wanted, 1, data)


def _look_alike_records(start: PhoneState, random: Random) -> Errand:
    wanted = start.copy()
    name, emails = "Robin Hale", _codes(random, "robin{}@example.com")
    companies = random.sample(("Example Foods", "Example Films"), 2)
    twins = list(zip(emails, companies, strict=True))
    for line, (email, company) in enumerate(random.sample(twins, 2), 170):
        start.contacts.append(Contact(start.new_id(), name, f"+1 303 555 0{line}", email, company))
    words = f"In Contacts, delete both contacts named {name}."
    question = f"What was the email of the {name} who worked at {companies[0]}?"
    reading = oracle("recall_look_alike_records")
    return Errand(words, reading, question, emails, wanted, 2, {"name": name})


def _line_of_many(start: PhoneState, random: Random) -> Errand:
    wanted = start.copy()
    lockers = random.sample(range(10, 100), 14)
    pins = _codes(random, "P{}", len(lockers))
    lines = [f"Locker {locker}: {pin}" for locker, pin in zip(lockers, pins, strict=True)]
    start.notes.append(Note(start.new_id(), "lockers.md", "\n".join(["Gym lockers, as of last spring", *lines])))
    asked = random.randrange(4, len(lockers))
    pins.insert(0, pins.pop(asked))
    question = f"What was the PIN of locker {lockers[asked]}?"
    words = "In Notes, delete lockers.md."
    return Errand(words, oracle("recall_line_of_many"), question, pins, wanted, 1, {"title": "lockers.md"})


TASKS = tuple(
    Task(f"Recall{name}", partial(_trial, errand), 50, range(STEPS_OF_A_CHORE, 101))
    for name, errand in {
        "ErrorCode": _error_code,
        "ReplacedValue": _replaced_value,
        "OverwrittenValue": _overwritten_value,
        "Picture": _picture,
        "LookAlikeRecords": _look_alike_records,
        "LineOfMany": _line_of_many,
        "Chinese": _chinese,
    }.items()
)
