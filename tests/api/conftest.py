import pytest

import longtap
from longtap import Box, Effect, Element, Screen
from tests.support.chat_server import is_reflection


class Notepad:
    """A device of the user's own: one field, and a button that stores what it holds."""

    def __init__(self):
        self.text, self.stored, self.closed = "", [], False

    async def observe(self):
        controls = (
            Element("field", "field", "Note", Box(0, 0, 200, 20), self.text),
            Element("button", "button", "Store", Box(0, 30, 200, 50)),
        )
        notes = (
            Element(f"note{n}", "text", note, Box(0, 60 + 30 * n, 200, 80 + 30 * n))
            for n, note in enumerate(self.stored)
        )
        return Screen("Notepad", (200, 4000), (*controls, *notes))

    survey = observe

    async def act(self, action):
        if action.kind == "type":
            self.text = action.text
            return Effect(typed=self.text, harmless=True)
        self.stored.append(self.text)
        self.text = ""
        return Effect()

    async def wait_for_change(self, timeout):
        return False

    async def close(self):
        self.closed = True


class Scripted:
    """A model of the user's own. It gives its replies in order, and then repeats the last."""

    name = "scripted"

    def __init__(self, *replies):
        self.replies, self.prompts, self.closed = replies, [], False

    async def complete(self, request):
        if is_reflection(request):
            raise longtap.ModelError("This stand-in does not reflect.")
        self.prompts.append("\n".join(part for part in request.parts if isinstance(part, str)))
        return longtap.Reply(self.replies[min(len(self.prompts), len(self.replies)) - 1])

    async def close(self):
        self.closed = True


@pytest.fixture
def notepad():
    return Notepad()


@pytest.fixture
def scripted():
    return Scripted


@pytest.fixture
def on_notepad(notepad):
    return lambda source, **options: longtap.run(longtap.parse(source), device=notepad, **options)
