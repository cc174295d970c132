"""Messages: conversations by phone number. What is sent cannot be taken back."""

import re
from collections.abc import Mapping
from datetime import timedelta
from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct

from longtap.sandbox.app import TODAY, App, Done, Page, Request, find
from longtap.sandbox.apps.contacts import PHONE_NUMBER
from longtap.sandbox.forms import Field, digits, read_form

if TYPE_CHECKING:
    from longtap.sandbox.state import PhoneState


class Message(Struct, frozen=True):
    id: int
    number: str
    """The other party's."""
    text: str
    sent: bool = True
    date: str = TODAY.isoformat()
    after_saves: int = 0
    """It arrives only once the phone has stored so many changes."""


class Conversation(Struct, frozen=True):
    title: str
    messages: list[Message]

    @property
    def id(self) -> int:
        return self.messages[0].id


_TO = Field("to", "To", "person", required=True)
_TEXT = Field("text", "Message", "chat", "multiline", required=True, limit=2000)

_EXCHANGES = (
    ("Are we still on for lunch?", "Yes, see you at one", "Great, I booked a table"),
    ("Did you get my parcel?", "Not yet", "It should come tomorrow"),
    ("Running ten minutes late", "No problem"),
    ("Can I borrow your ladder?", "Of course, come by any time", "Thank you!"),
    ("Happy birthday!", "Thanks, that is kind of you"),
    ("Which train are you on?", "The one at 17:40", "I will wait at the station"),
    ("The photos came out well", "Send me the best one", "Will do tonight"),
)


def _populate(state: PhoneState, random: Random) -> None:
    for days_ago, contact in zip(range(24, 0, -1), random.sample(state.contacts, 24), strict=True):
        day = str(TODAY - timedelta(days_ago))
        for turn, text in enumerate(random.choice(_EXCHANGES)):
            state.messages.append(Message(state.new_id(), contact.phone, text, sent=turn == 1, date=day))


def _conversations(state: PhoneState) -> list[Conversation]:
    """The latest first."""
    names = {digits(contact.phone): contact.name for contact in state.contacts}
    found: dict[str, Conversation] = {}
    for message in state.messages:
        if message.after_saves <= state.saves:
            number = digits(message.number)
            found[number] = found.pop(number, Conversation(names.get(number, message.number), []))
            found[number].messages.append(message)
    return list(reversed(found.values()))


app = App("Messages", icon="chat", hue=225, populate=_populate)


@app.route("GET", "")
def _list(request: Request) -> Page:
    return Page("messages/list.html", conversations=_conversations(request.state))


@app.route("GET", "<id>")
def _view(request: Request, conversation_id: int) -> Page:
    return _thread(find(_conversations(request.state), conversation_id), {}, {})


@app.route("POST", "<id>")
def _reply(request: Request, conversation_id: int) -> Page | Done:
    conversation = find(_conversations(request.state), conversation_id)
    values, errors = read_form([_TEXT], request.form)
    if errors:
        return _thread(conversation, values, errors)
    return _send(request.state, conversation.messages[0].number, values["text"])


@app.route("GET", "new")
def _start(request: Request) -> Page:
    return _blank({}, {})


@app.route("POST", "new")
def _send_first(request: Request) -> Page | Done:
    values, errors = read_form([_TO, _TEXT], request.form)
    to = values["to"]
    named = [each.phone for each in request.state.contacts if each.phone and each.name.casefold() == to.casefold()]
    if len(named) != 1 and not re.fullmatch(PHONE_NUMBER, to):
        errors.setdefault("to", "To should be a phone number, or the name of one contact")
    return _blank(values, errors) if errors else _send(request.state, named[0] if named else to, values["text"])


@app.route("POST", "<id>/delete")
def _delete(request: Request, conversation_id: int) -> Done:
    for message in find(_conversations(request.state), conversation_id).messages:
        request.state.messages.remove(message)
    return Done(app.path, "Conversation deleted")


def _send(state: PhoneState, number: str, text: str) -> Done:
    state.messages.append(Message(state.new_id(), number, text))
    return Done(f"{app.path}{_conversations(state)[0].id}", "Message sent")


def _thread(conversation: Conversation, values: Mapping[str, str], errors: Mapping[str, str]) -> Page:
    return Page("messages/thread.html", conversation=conversation, values=values, errors=errors)


def _blank(values: Mapping[str, str], errors: Mapping[str, str]) -> Page:
    return Page("messages/new.html", to=_TO, values=values, errors=errors)
