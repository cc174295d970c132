"""A scripted stand-in that adds and deletes contacts on the sandbox phone, whatever faults strike.

It knows the procedure, and takes every label and value from the request.
"""

import re

from tests.support.chat_server import is_reflection

PROGRAM = """\
for each person in people:
    add a contact with {person.name}, {person.phone} and {person.email}
for each name in leavers:
    delete the contact {name}
"""
FIELDS = {"name": ["Name"], "phone": ["Phone", "Mobile number"], "email": ["Email"]}


def people(first, count):
    numbers = range(first, first + count)
    return [{"name": f"Guest {n:04}", "phone": f"555 {n:04}", "email": f"guest{n}@example.com"} for n in numbers]


def reply(request):
    if is_reflection(request):
        return "lesson: Add a contact from the list, and delete one from its own page."
    earlier, _, now = request.text.partition("# Screen now")
    screen, _, step = now.partition("# Current step")
    turns = earlier.partition("# Your turns so far")[2]
    if decline := _offered(screen, "Not now", "Later", "No thanks"):
        lines = [f'tap "{decline}"']
    elif not re.search(r"^Contacts ", screen, re.MULTILINE):
        lines = ['open "Contacts"']
    else:
        lines = _add(screen, turns) if "add a contact" in step else _delete(screen, turns, step)
    return "\n".join(["do:", *lines])


def _offered(screen, *labels):
    return next((label for label in labels if re.search(rf'\] (button|link|field) "{label}\W*"', screen)), None)


def _is_unconfirmed(turns, sending):
    """Whether something was sent, and no check on the list has since shown that it did not arrive."""
    sent = list(re.finditer(rf"{sending} => ok", turns))
    return bool(sent) and not re.search(r"shown => FAILED", turns[sent[-1].end() :])


def _add(screen, turns):
    if save := _offered(screen, "Save", "Done"):
        typing = [f'type "{{person.{key}}}" into "{_offered(screen, *labels)}"' for key, labels in FIELDS.items()]
        return [*typing, f'tap "{save}"', 'expect new "{person.name}"', "done"]
    if not (add := _offered(screen, "Add contact", "Create contact")):
        return ['open "Contacts"']
    if _is_unconfirmed(turns, 'tap "(Save|Done)"'):
        return ['expect "{person.name}" is shown', "done"]
    return [*(['expect no "{person.name}"'] if "shown => FAILED" in turns else []), f'tap "{add}"']


def _delete(screen, turns, step):
    name, delete = step.partition("delete the contact ")[2].splitlines()[0], _offered(screen, "Delete", "Remove")
    if "A dialog is open" in screen:
        return [f'tap button "{delete}"']
    if delete and f'heading "{name}"' in screen:
        return [f'tap "{delete}"']
    if not _offered(screen, "Add contact", "Create contact"):
        return ['open "Contacts"']
    if _is_unconfirmed(turns, 'tap button "(Delete|Remove)"'):
        return ['expect "{name}" is not shown', "done"]
    return [*(['expect "{name}"'] if "shown => FAILED" in turns else []), 'tap "{name}"']
