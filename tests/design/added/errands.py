"""A new live benchmark."""

import longtap
from longtap.evaluation.online.attempt import Attempt


def store_a_note(given):
    notes = given.folder / "notes.txt"
    oracle = 'type "milk" into "Note"\ntap "Store"'
    yield Attempt("Note milk.", longtap.Desktop(str(notes)), lambda _: notes.read_text() == "milk at 1\n", oracle)


def tasks():
    return {"note": store_a_note}
