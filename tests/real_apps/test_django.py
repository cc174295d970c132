import re

from tests.support.chat_server import ChatServer
from tests.support.real_apps import ITEMS

# Every name that a job picks is the start or the end of another, and some need escaping in a page or a program.
NAMES = ["Ana Silva", "Seán O'Brien", '王芳 "Fang"', "Zoë {x} <b>", *(f"Kim {n}" for n in range(1, ITEMS - 3))]
LOOK_ALIKES = ["Ana Silva Costa", "Diana Silva", "Kim", "Kim 100", "Kim 1 Jr"]


def column(contacts, key):
    return {contact["name"]: contact[key] for contact in contacts}


def test_adds_contacts_with_every_kind_of_field(django_admin, run_job):
    django_admin.seed_companies(["Acme", "Acme Labs"])
    people = [
        {
            "name": name,
            "phone": f"00{number}",
            "kind": ("work", "family", "friend")[number % 3],
            "favourite": number % 4 == 0,
            "birthday": f"1990-02-{number + 1:02}" if number % 3 == 0 else None,
            "company": ("Acme", "Acme Labs")[number % 2] if number % 3 == 0 else None,
        }
        for number, name in enumerate(NAMES)
    ]
    table = [{**person, "favourite": "yes" if person["favourite"] else "no"} for person in people]

    result = run_job("django-add.steps", django_admin, people=table)

    assert django_admin.contacts() == [{**person, "email": "", "notes": ""} for person in people]
    assert result["model_calls"] == 0


def test_edits_the_chosen_contacts_only(django_admin, run_job):
    django_admin.seed({"name": name, "phone": "old"} for name in LOOK_ALIKES + NAMES)
    changes = [{"name": name, "phone": f"555-01{number:02}"} for number, name in enumerate(NAMES)]

    run_job("django-edit.steps", django_admin, changes=changes)

    assert column(django_admin.contacts(), "phone") == dict.fromkeys(LOOK_ALIKES, "old") | column(changes, "phone")


def test_deletes_the_chosen_contacts_only(django_admin, run_job):
    django_admin.seed({"name": name} for name in LOOK_ALIKES + NAMES)

    run_job("django-delete.steps", django_admin, leavers=[{"name": name} for name in NAMES])

    assert [contact["name"] for contact in django_admin.contacts()] == LOOK_ALIKES


def test_reads_a_table_of_three_pages(django_admin, run_job):
    rows = [[f"Person {number:02}", f"0{number}", ("Acme", "Initech")[number % 2]] for number in range(60)]
    django_admin.seed({"name": name, "phone": phone, "company": company} for name, phone, company in rows)

    assert run_job("django-read.steps", django_admin)["answer"] == rows


PLAN = """```
type "admin" into "Username"
type "{PASSWORD}" into "Password"
tap "Log in"
expect "Log out"
for each person in people:
    add a contact named {person.name} with the phone number {person.phone}
    expect "was added successfully"
```"""


def scripted_stand_in(request):
    """Plans, then answers each turn from the screen in the request. It never sees the whole table."""
    screen = request.text.partition("# Screen now")[2].partition("# Current step")[0]
    if not screen:
        return PLAN
    if 'field "Phone' in screen:
        typing = 'type "{person.name}" into "Name"\ntype "{person.phone}" into "Phone"'
        return f'do:\n{typing}\ntap "Save"\nexpect new "was added successfully"\ndone'
    link = re.search(r'(\[\d+\]) link "Add contact"|link "Contacts" (\[\d+\]) link "Add"', screen, re.IGNORECASE)
    assert link, screen
    return f"do:\ntap {link[1] or link[2]}"


def test_adds_contacts_from_a_task_in_words(django_admin, run_job):
    people = [{"name": name, "phone": f"555-01{number:02}"} for number, name in enumerate(NAMES)]

    with ChatServer(scripted_stand_in) as model:
        options = ("--yes", "--model", "openai:scripted", "--base-url", model.base_url)
        result = run_job("Sign in as admin and add everyone in people", django_admin, *options, people=people)

    assert [{"name": row["name"], "phone": row["phone"]} for row in django_admin.contacts()] == people
    assert result["model_calls"] == len(model.requests) <= 2 + 2 * len(people)
    assert not any(django_admin.password in request.system + request.text for request in model.requests)
