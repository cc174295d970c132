"""The phone's system: it shows the launcher, hands each request to its app and draws the result."""

import time
from collections.abc import Mapping
from http import HTTPStatus
from threading import Lock
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import Struct

from longtap.sandbox.alerts import Alert, photo_of
from longtap.sandbox.app import TODAY, App, Done, NotFoundError, Page, Request
from longtap.sandbox.faults import Faults, Incident, IncidentKind, Popup, Switch
from longtap.sandbox.forms import spell_day
from longtap.sandbox.state import APPS
from longtap.sandbox.storage import Storage

_templates = Environment(
    loader=PackageLoader("longtap.sandbox"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(today=TODAY, clock="9:30")
_templates.filters.update(
    hue=lambda text: crc32(text.encode()) % 360,
    day=spell_day,
    short_day=lambda day: spell_day(day).rpartition(" ")[0],
    photo=photo_of,
)


class Reply(Struct, frozen=True):
    status: HTTPStatus
    text: str = ""
    location: str = ""
    """Where a finished change leads. templates/phone.js goes there."""


class Phone:
    def __init__(self, storage: Storage, switches: dict[str, Switch]) -> None:
        self._storage = storage
        self._faults = Faults(switches, storage)
        self._lock = Lock()
        self._notice = ""

    def respond(self, method: str, path: str, form: Mapping[str, str]) -> Reply:
        app = next((app for app in APPS if path.startswith(app.path)), None)
        try:
            if method == "POST" and app:
                self._dawdle(path)
            with self._lock:
                return self._route(app, method, path, form)
        except OSError as error:
            return Reply(HTTPStatus.INSUFFICIENT_STORAGE, f"Storage failed: {error.strerror}")

    def _dawdle(self, path: str) -> None:
        """The phone goes on answering meanwhile, so a second tap on Save is a second save."""
        with self._lock:
            if seconds := self._faults.delay():
                self._note("slow save", path)
        time.sleep(seconds)

    def _route(self, app: App | None, method: str, path: str, form: Mapping[str, str]) -> Reply:
        if path == "/":
            return self._draw(Page("launcher.html", apps=APPS), None)
        if (method, path) == ("POST", "/accept"):
            return self._accept(form.get("offer", ""))
        try:
            if app is None:
                raise NotFoundError
            return self._save(app, path, form) if method == "POST" else self._show(app, path, form)
        except NotFoundError:
            return self._draw(Page("missing.html"), app, HTTPStatus.NOT_FOUND)

    def _show(self, app: App, path: str, query: Mapping[str, str]) -> Reply:
        page = app.respond("GET", path, Request(self._storage.state, query))
        assert isinstance(page, Page)
        if self._faults.crashes_on_screen():
            return self._crash("crash", app, path, HTTPStatus.SEE_OTHER)
        if alert := self._take_alert(app):
            return self._draw(page, app, popup=alert)
        if popup := self._faults.popup():
            self._note("popup", path)
        return self._draw(page, app, popup=popup)

    def _take_alert(self, app: App) -> Alert | None:
        if alert := next((alert for alert in self._storage.state.alerts if alert.app == app.name), None):
            state = self._storage.state.copy()
            state.alerts.remove(alert)
            self._storage.commit(state)
        return alert

    def _save(self, app: App, path: str, form: Mapping[str, str]) -> Reply:
        state = self._storage.state.copy()
        result = app.respond("POST", path, Request(state, form))
        if not isinstance(result, Done):
            return self._draw(result, app, HTTPStatus.UNPROCESSABLE_ENTITY)
        crash = self._faults.crash_on_save()
        if crash != "crash before save":
            state.saves += 1
            self._storage.commit(state)
        if crash:
            return self._crash(crash, app, path, HTTPStatus.NO_CONTENT)
        self._notice = result.notice
        return Reply(HTTPStatus.NO_CONTENT, location=result.path)

    def _accept(self, offer: str) -> Reply:
        state = self._storage.state.copy()
        state.accepted.append(offer)
        self._storage.commit(state)
        return Reply(HTTPStatus.NO_CONTENT, location="/")

    def _crash(self, kind: IncidentKind, app: App, path: str, status: HTTPStatus) -> Reply:
        self._note(kind, path)
        self._notice = f"{app.name} has stopped"
        return Reply(status, location="/")

    def _note(self, kind: IncidentKind, path: str) -> None:
        state = self._storage.state.copy()
        state.incidents.append(Incident(kind, path, state.saves))
        self._storage.commit(state)

    def _draw(
        self, page: Page, app: App | None, status: HTTPStatus = HTTPStatus.OK, popup: Popup | Alert | None = None
    ) -> Reply:
        notice, self._notice = self._notice, ""
        template = _templates.get_template(page.template)
        return Reply(status, template.render(page.variables, app=app, notice=notice, popup=popup, faults=self._faults))
