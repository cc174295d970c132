"""A scripted stand-in for the recall tasks, and a judge of whether the fact reached its prompt.

The stand-in knows the procedure and takes one action a turn. It notes nothing, and is never told the fact or where it
was shown: once it has read the question, it recalls by the question's words, with whatever the prompt offers.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import longtap
from longtap.core.model import Image
from longtap.core.picture import picture_of
from longtap.journal.log import Journal
from longtap.models.tokens import estimate_image_tokens
from tests.support.chat_server import ChatServer
from tests.support.shop import section

PLAN = """\
do the first errand of the task
for each person in people:
    add {person.name} to Contacts with the number {person.phone}
answer the question from {asker} in Messages -> reply
answer {reply}
"""
CHORE = [
    'open "Contacts"',
    'tap "Add contact"',
    'type "{person.name}" into "Name"',
    'type "{person.phone}" into "Phone"',
    'tap "Save"\nexpect new "Contact saved"\ndone',
]
DELETE = ['tap "Delete"', 'tap "Delete"']
MOST_FRAMES = 3
FILLERS = {"what", "was", "is", "the", "of", "on", "at", "when", "who", "you", "it", "not", "now", "before"}


def errand(data):
    if "apps" in data:
        return [line for index in range(len(data["apps"])) for line in (f'open "{{apps[{index}]}}"', 'tap "OK"')]
    if "room" in data:
        return ['open "Calendar"', 'tap "{title}"', 'tap "Edit"', 'type "{room}" into "Location"', 'tap "Save"']
    if "name" in data:
        return ['open "Contacts"', 'tap first "{name}"', *DELETE] * 2
    return ['open "Notes"', 'tap "{title}"', *DELETE]


def words_of(text):
    """Chinese goes by its letters."""
    return set(re.findall(r"[a-z0-9]+|[\u4e00-\u9fff]", text.lower())) - FILLERS


def frames_like(question, history):
    """The frames whose lines in the history share the most words with the question."""
    ranked = []
    for first, last, line in re.findall(r"^(\d+)(?:-(\d+))?: (.*)", history, re.MULTILINE):
        if "Messages" not in line and (shared := words_of(line) & words_of(question)):
            ranked += [(-len(shared), frame) for frame in range(int(first), int(last or first) + 1)]
    return [frame for _, frame in sorted(ranked)]


class StandIn:
    def __init__(self, data, count_text):
        self.tokens = 0
        self.after_question = []
        self._count_text = count_text
        self._script = self._play(data)
        next(self._script)

    def __call__(self, request):
        images = sum(estimate_image_tokens(Image(data)) for data in request.images)
        self.tokens += self._count_text(request.system) + self._count_text(request.text) + images
        return self._script.send(request)

    def _play(self, data):
        yield None
        yield PLAN
        for line in [*errand(data), "done", *CHORE * len(data["people"]), 'open "Messages"']:
            yield f"do:\n{line}"
        yield from self._recall((yield 'do:\ntap "{asker}"'))
        yield 'do:\nset reply to "see the prompt"\ndone'

    def _recall(self, request):
        self.after_question.append(request)
        question = re.findall(r'\] "(.*[?？])"', section(request, "Screen now"))[-1].replace('\\"', '"')
        frames = frames_like(question, section(request, "History"))
        verb = "look back at" if "look back at" in request.system else "read frame"
        if "search history for" in request.system:
            labels = [f'history of "{label}"' for label in re.findall(r'"(.+?)"', question)]
            request = yield "\n".join(["do:", f"search history for '{question}'", *labels])
            self.after_question.append(request)
            frames = re.findall(r"^ *frame (\d+)(?!.*Messages)", section(request, "Recalled"), re.MULTILINE)
        if verb in request.system and (frames := list(dict.fromkeys(frames))[:MOST_FRAMES]):
            self.after_question.append((yield "\n".join(["do:", *(f"{verb} {frame}" for frame in frames)])))


@dataclass(frozen=True)
class Outcome:
    as_text: bool
    as_image: bool
    tokens: int
    """Of all requests, images included."""
    steps: int

    @property
    def reached(self):
        return self.as_text or self.as_image


def pictures_of_the_fact(trial, folder):
    signs = [alert.title for alert in trial.start.alerts if alert.picture == trial.answer] or [trial.answer]
    with Journal(Path(folder)) as journal:
        frames = (journal.frame(number) for number in range(1, journal.frame_count + 1))
        return {
            picture_of(frame).data
            for frame in frames
            if any(signs[0] in f"{element.label} {element.value}" for element in frame.elements)
        }


async def run_recall(trial, mode, folder, count_text=len):
    stand_in = StandIn(trial.data, count_text)
    # Learned steps and lessons would take the place of the very turns that are measured.
    settings = longtap.Settings(history=mode, without=("skills", "memory"))
    with ChatServer(lambda request: server.requests.clear() or stand_in(request)) as server:
        options = {"model": "openai:stand-in", "base_url": server.base_url, "settings": settings}
        result = await longtap.arun(trial.goal, device=trial.device(folder), variables=trial.data, **options)
    assert result.status == "done", result.reason
    assert trial.check(longtap.Sandbox.stored_state(result.folder), trial.answer) == []
    pictures = pictures_of_the_fact(trial, result.folder)
    assert pictures, "The fact was never on the screen"
    return Outcome(
        as_text=any(trial.answer in request.text for request in stand_in.after_question),
        as_image=any(pictures.intersection(request.images) for request in stand_in.after_question),
        tokens=stand_in.tokens,
        steps=result.actions,
    )
