"""What an app is made of: views, which turn a request into a page or a finished change."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from random import Random
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

if TYPE_CHECKING:
    from longtap.sandbox.state import PhoneState

TODAY = date(2026, 3, 12)


class Request(Struct, frozen=True):
    state: PhoneState
    """In a POST, changes to it are kept only if the view returns `Done`."""
    form: Mapping[str, str]
    """What was posted, or the query of a GET."""


class Page:
    """A template and its variables. In reply to a POST, it is the refused form with its errors."""

    def __init__(self, template: str, **variables: object) -> None:
        self.template = template
        self.variables = variables


class Done(Struct, frozen=True):
    """The change is made: close this screen, go to `path` and show `notice` in the snackbar."""

    path: str
    notice: str


class NotFoundError(Exception):
    """There is no such screen or record."""


class Record(Protocol):
    @property
    def id(self) -> int: ...


type View = Callable[..., Page | Done]


def find[R: Record](records: Iterable[R], record_id: int) -> R:
    for record in records:
        if record.id == record_id:
            return record
    raise NotFoundError


class App:
    """`icon` names one in templates/icons.html, `hue` tints the app, and `populate` fills a new phone."""

    def __init__(self, name: str, *, icon: str, hue: int, populate: Callable[[PhoneState, Random], None]) -> None:
        self.name = name
        self.icon = icon
        self.hue = hue
        self.populate = populate
        self.path = f"/{name.lower()}/"
        self._routes: list[tuple[str, re.Pattern[str], View]] = []

    def route(self, method: str, pattern: str) -> Callable[[View], View]:
        """Register a view under the app's path. Each `<id>` in the pattern becomes an argument after the request."""

        def register(view: View) -> View:
            self._routes.append((method, re.compile(self.path + pattern.replace("<id>", r"(\d{1,9})")), view))
            return view

        return register

    def respond(self, method: str, path: str, request: Request) -> Page | Done:
        for accepted, pattern, view in self._routes:
            if accepted == method and (match := pattern.fullmatch(path)):
                return view(request, *map(int, match.groups()))
        raise NotFoundError
