"""Calendar: a month to pick a day in, and that day's events. The same titles recur on other days."""

from calendar import Calendar
from datetime import date, timedelta
from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct

from longtap.sandbox.app import TODAY, App, Page, Request
from longtap.sandbox.editing import Editor
from longtap.sandbox.forms import Field, read_day

if TYPE_CHECKING:
    from longtap.sandbox.state import PhoneState


class Event(Struct, frozen=True):
    id: int
    title: str
    date: str
    start: str = "09:00"
    location: str = ""
    description: str = ""


_STARTS = tuple(f"{hour:02}:{minute:02}" for hour in range(7, 22) for minute in (0, 30))
FIELDS = (
    Field("title", "Title", "title", required=True),
    Field("date", "Date", "calendar", "date", required=True, default=TODAY.isoformat()),
    Field("start", "Start", "clock", "picker", required=True, options=_STARTS, default="09:00"),
    Field("location", "Location", "pin"),
    Field("description", "Description", "note", "multiline", limit=2000),
)

_SUBJECTS = ("Budget", "Design", "Hiring", "Launch", "Sales", "Support")
_OCCASIONS = ("call", "review", "review prep", "workshop")
_PLACES = ("Room 2", "Room 12", "The library", "Online", "North office")


def fill_day(state: PhoneState, random: Random, day: date, count: int) -> None:
    titles = random.sample([f"{subject} {occasion}" for subject in _SUBJECTS for occasion in _OCCASIONS], count)
    for title, start in zip(titles, random.sample(_STARTS, count), strict=True):
        state.events.append(Event(state.new_id(), title, day.isoformat(), start, random.choice(_PLACES)))


def _populate(state: PhoneState, random: Random) -> None:
    for offset in range(-20, 50):
        fill_day(state, random, TODAY + timedelta(offset), random.choice((0, 0, 1, 2, 3)) if offset else 4)


app = App("Calendar", icon="calendar", hue=300, populate=_populate)
Editor(app, Event, FIELDS, lambda state: state.events, listed_at=lambda event: f"?day={event.date}").install()


@app.route("GET", "")
def _month(request: Request) -> Page:
    day = read_day(request.form.get("day", "")) or TODAY
    first, events = day.replace(day=1), request.state.events
    return Page(
        "calendar/month.html",
        day=day,
        days=Calendar().itermonthdates(day.year, day.month),
        earlier=(first - timedelta(1)).replace(day=1),
        later=(first + timedelta(31)).replace(day=1),
        busy={event.date for event in events},
        events=sorted((event for event in events if event.date == day.isoformat()), key=lambda event: event.start),
    )
