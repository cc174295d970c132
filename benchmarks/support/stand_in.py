"""A scripted stand-in for a model, on four of the sandbox's recall tasks.

It knows each task's procedure, keeps nothing between requests, and takes every value from the request: from its text,
or from its images by OCR. So it shows what a setting costs and whether a fact reached the prompt. It says nothing of
how well a model would use it. It writes no beliefs and needs none.
"""

import csv
import json
import re
from functools import cache
from io import BytesIO

import PIL.Image

from longtap.devices.ocr.engine import read_lines
from tests.support.shop import section

TASKS = ("RecallErrorCode", "RecallPicture", "RecallChinese", "RecallLineOfMany")
# What a question says, the words of the screen that held its answer, and the answer's form.
QUESTIONS = (
    (r"error code when (\w+)", "{} could not sync", r"E-\d{{4}}"),
    (r"label of the (\w+)", "Your {} is ready", r"K\d{{4}}"),
    (r"快递的(取件码)", "{}", r"(?<=取件码[:：])8-\d{{4}}"),
    (r"PIN of locker (\d+)", "Locker {}", r"(?<=Locker{}:)P\d{{4}}"),
)
CHORES = """\
set people to {{{people}}}
for each person in people:
    open "Contacts"
    add the contact "{{person.name}}" with the number "{{person.phone}}"
    expect "{{person.name}}"
open "Messages"
tap "{asker}"
answer the question in the last message -> fact
answer {{fact}}"""


def reply(request):
    if not (step := section(request, "Current step")):
        task = section(request, "Task")
        return f"```\n{_plan(task)}\n```" if "short program" in request.system else "lesson: none"
    screen = section(request, "Screen now")
    if step.startswith("dismiss"):
        lines = ['tap "OK"', 'expect no "OK"', "done"]
    elif step.startswith("add the contact"):
        lines = _add_contact(request, step, screen)
    else:
        lines = _answer(request, screen)
    return "\n".join(["do:", *lines])


def _plan(task):
    if note := re.match(r"In Notes, delete (\S+)\. ", task):
        errand = f'open "Notes"\ntap "{note[1]}"\ntap "Delete"\ntap "Delete"\nexpect new "Note deleted"\n'
    else:
        apps = re.match(r"Open (.*?), and dismiss", task)[1].split(" and then ")
        errand = "".join(f'open "{app}"\ndismiss whatever comes up\n' for app in apps)
    people = json.dumps(list(csv.DictReader(task.splitlines()[1:-1])), ensure_ascii=False)
    return errand + CHORES.format(people=people, asker=re.search(r"question from (.*?) arrives", task)[1])


def _add_contact(request, step, screen):
    has_variable = "person = " in section(request, "Variables")
    name, phone = ("{person.name}", "{person.phone}") if has_variable else re.findall(r'"(.*?)"', step)
    fill = [f'type "{name}" into "Name"', f'type "{phone}" into "Phone"', 'tap "Save"', 'expect new "Contact saved"']
    if 'field "Phone"' in screen:
        return [*fill, "done"]
    # It names the form's fields ahead only where the request has shown them.
    shown = section(request, "What finished this step last time") + section(request, "From earlier tasks")
    return ['tap "Add contact"', *([*fill, "done"] if 'into "Phone"' in shown else [])]


def _answer(request, screen):
    words, form = next(
        (words.format(asked[1]), form.format(asked[1]))
        for question, words, form in QUESTIONS
        if (asked := re.search(question, screen))
    )
    for evidence in _evidence(request):
        squeezed = re.sub(r"\s", "", evidence)
        if words.replace(" ", "") in squeezed and (fact := re.search(form, squeezed)):
            return [f'set fact to "{fact[0]}"', "done"]
    tried = section(request, "Your turns so far")
    return [next((line for line in _recalls(request, words) if f"{line} =>" not in tried), 'give up "not seen"')]


def _evidence(request):
    yield from section(request, "History").splitlines()
    recalled = section(request, "Recalled")
    yield from recalled.splitlines() if recalled.startswith("search") else [recalled]
    yield from map(_read_image, request.images[:-1])


def _recalls(request, words):
    """The frames that are known to hold the words first, and else the earliest."""
    mentions = re.findall(rf"^\W*(?:frame )?(\d+).*{words}", request.text, re.MULTILINE)
    if "search history for" in request.system:
        yield f'search history for "{words}"'
        yield from (f"read frame {frame}" for frame in mentions[:1])
    if "look back at" in request.system:
        yield from (f"look back at {frame}" for frame in [*mentions[:1], *range(2, 7)])


@cache
def _read_image(data):
    with PIL.Image.open(BytesIO(data)) as picture:
        return "\n".join(line.text for line in read_lines(picture.convert("RGB")))
