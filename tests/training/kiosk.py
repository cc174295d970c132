"""A user's own tasks on a device in memory, for tests that need many runs and no browser."""

from longtap import Box, Effect, Element, Screen
from longtap.evaluation.online.attempt import Attempt
from tests.evaluation.recordings import png


class Kiosk:
    """A field and two buttons. Save stores the field, and Idle does nothing."""

    def __init__(self):
        self.text, self.stored = "", []

    async def observe(self):
        shown = [("field", "Note", self.text), ("button", "Save", None), ("button", "Idle", None)]
        shown += [("text", f"Saved {text}", None) for text in self.stored]
        elements = (
            Element(str(n), role, label, Box(0, 20 * n, 100, 20 * n + 18), value)
            for n, (role, label, value) in enumerate(shown)
        )
        return Screen("kiosk", (100, 200), tuple(elements), image=png(len(self.stored)))

    survey = observe

    async def act(self, action):
        if action.kind == "type":
            self.text = action.text
        elif action.element and action.element.label == "Save":
            self.text, self.stored = "", [*self.stored, self.text]
            return Effect()
        return Effect(harmless=True)

    async def wait_for_change(self, timeout):
        return False

    async def close(self):
        pass


def save(given):
    kiosk = Kiosk()
    yield Attempt("Save", kiosk, lambda run: kiosk.stored == [""] and run.status == "done", 'tap "Save"')


def note(given):
    """With an odd seed, the oracle slips: it stores another word, and then starts on a second note."""
    kiosk, word = Kiosk(), f"word{given.seed}"
    slip = 'type "other" into "Note"\ntap "Idle"\ntap "Save"\ntype "more" into "Note"'
    oracle = slip if given.seed % 2 else f'type "{word}" into "Note"\ntap "Save"'
    yield Attempt(
        f"Note {word}", kiosk, lambda _: kiosk.stored == [word], oracle, {}, lambda _: f"Note {kiosk.stored[0]}"
    )


TASKS = [save, note]
