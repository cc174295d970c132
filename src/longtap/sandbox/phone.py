"""The phone's system: it shows the launcher, hands each request to its app and draws the result."""

from collections.abc import Mapping
from http import HTTPStatus
from threading import Lock
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import Struct

from longtap.sandbox.app import App, Done, NotFoundError, Page, Request
from longtap.sandbox.state import APPS, TODAY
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
_templates.filters["hue"] = lambda text: crc32(text.encode()) % 360


class Reply(Struct, frozen=True):
    status: HTTPStatus
    text: str = ""
    location: str = ""
    """Where a finished change leads. templates/phone.js goes there."""


class Phone:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._lock = Lock()
        self._notice = ""

    def respond(self, method: str, path: str, form: Mapping[str, str]) -> Reply:
        with self._lock:
            if path == "/":
                return self._draw(Page("launcher.html", apps=APPS), None, HTTPStatus.OK)
            app = next((app for app in APPS if path.startswith(app.path)), None)
            try:
                if app is None:
                    raise NotFoundError
                return self._run(app, method, path, form)
            except NotFoundError:
                return self._draw(Page("missing.html"), app, HTTPStatus.NOT_FOUND)

    def _run(self, app: App, method: str, path: str, form: Mapping[str, str]) -> Reply:
        changing = method == "POST"
        state = self._storage.draft() if changing else self._storage.state
        result = app.respond(method, path, Request(state, form))
        if not isinstance(result, Done):
            return self._draw(result, app, HTTPStatus.UNPROCESSABLE_ENTITY if changing else HTTPStatus.OK)
        try:
            self._storage.commit(state)
        except OSError as error:
            return Reply(HTTPStatus.INSUFFICIENT_STORAGE, f"Storage failed: {error.strerror}")
        self._notice = result.notice
        return Reply(HTTPStatus.NO_CONTENT, location=result.path)

    def _draw(self, page: Page, app: App | None, status: HTTPStatus) -> Reply:
        notice, self._notice = self._notice, ""
        return Reply(status, _templates.get_template(page.template).render(page.variables, app=app, notice=notice))
