"""Notes: text files, most of which have a copy under nearly the same name."""

from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct

from longtap.sandbox.app import App, Page, Request
from longtap.sandbox.editing import Editor
from longtap.sandbox.forms import Field

if TYPE_CHECKING:
    from longtap.sandbox.state import PhoneState


class Note(Struct, frozen=True):
    id: int
    title: str
    text: str = ""


FIELDS = (
    Field("title", "Title", "title", required=True),
    Field("text", "Text", "note", "multiline", limit=20_000),
)

_TOPICS = (
    "agenda", "books", "budget", "camping", "chores", "garden", "gifts", "groceries", "holiday", "ideas", "letters",
    "meeting", "moving", "packing", "party", "plans", "repairs", "review", "school", "studio", "travel", "wedding",
)  # fmt: skip
_COPIES = ("_old", "_2", "_copy", "_draft", "_final")
_DEEDS = ("Order", "Return", "Label", "Pack", "Count", "Clean", "Borrow", "Measure", "Check", "Photograph")
_THINGS = (
    "the blue chairs", "two spare keys", "the camera bag", "six jam jars", "the long ladder", "the winter coats",
    "a box of maps", "the guest towels", "the paint rollers", "four paper lamps", "the tent poles", "the seed trays",
)  # fmt: skip
_TIMES = ("before Friday", "after lunch", "next week", "by the 20th", "on Sunday", "this evening", "in April")


def write_lines(random: Random, count: int) -> str:
    return "\n".join(" ".join(map(random.choice, (_DEEDS, _THINGS, _TIMES))) + "." for _ in range(count))


def _populate(state: PhoneState, random: Random) -> None:
    for topic in _TOPICS:
        for ending in ("", random.choice(_COPIES)):
            state.notes.append(Note(state.new_id(), f"{topic}{ending}.md", write_lines(random, random.randint(1, 3))))


app = App("Notes", icon="page", hue=70, populate=_populate)
Editor(app, Note, FIELDS, lambda state: state.notes, unique="title").install()


@app.route("GET", "")
def _list(request: Request) -> Page:
    return Page("notes/list.html", notes=sorted(request.state.notes, key=lambda note: note.title.casefold()))
