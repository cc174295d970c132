"""A small web app with stored state, and a scripted stand-in model, for tests of whole runs."""

import asyncio
import os
import re
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

import longtap
from tests.support.chat_server import ChatServer, HttpReply, is_reflection

SMALL_WINDOW = {"width": 640, "height": 480}
"""Screenshots are much of a run's cost, which grows with their pixels."""
PRICES = {"Apple": "3", "Bread": "5", "Cheese": "12", "Dates": "7", "Eggs": "4"}
FORM = """<h1>New customer</h1><form method=post action=/save>
<label>Name <input name=name autocomplete=off></label> <label>City <input name=city autocomplete=off></label>
<button>Save</button></form>"""
ADD_CUSTOMERS = """\
for each person in people:
    open "/new"
    type "{person.name}" into "Name"
    type "{person.city}" into "City"
    tap "Save"
    expect new "{person.name}"
answer {len(people)}
"""


def people(count):
    return [{"name": f"Customer {number:03}", "city": f"Town {number:03}"} for number in range(1, count + 1)]


class Shop(ThreadingHTTPServer):
    """`pages` adds or replaces pages, as HTML or a function of the handler. `on_save` runs before a save answers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.saved, self.pages, self.visits = [], {}, []
        self.on_save = lambda record: None

    def page(self, handler):
        path = urlsplit(handler.path).path
        if page := self.pages.get(path):
            return page(handler) if callable(page) else page
        if path == "/new":
            return FORM
        if path == "/prices":
            return "<h1>Prices</h1><ul>" + "".join(f"<li><a href=/price/{name}>{name}</a>" for name in PRICES) + "</ul>"
        if (name := path.removeprefix("/price/")) in PRICES:
            return f"<h1>{name}</h1><dl><dt>Price<dd>{PRICES[name]}</dl>"
        rows = "".join(f"<tr><td>{escape(row['name'])}<td>{escape(row.get('city', ''))}" for row in self.saved[-3:])
        return f"<h1>Customers</h1><a href=/new>Add</a><table><tr><th>Name<th>City{rows}</table>"

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.visits.append(self.path)
        self._send(200, f"<!doctype html><meta charset=utf-8><link rel=icon href=data:,>{self.server.page(self)}")

    def do_POST(self):
        record = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode(), keep_blank_values=True))
        self.server.saved.append(record)
        self.server.on_save(record)
        self._send(303, "", Location="/")

    def _send(self, status, text, **headers):
        body = text.encode()
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def open_shop():
    with Shop() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def shop():
    with open_shop() as server:
        yield server


@pytest.fixture
def stand_in():
    """`stand_in(*replies)` serves the replies in order and then repeats the last. One may be a function.

    The call that reflects on a run is kept apart, in `reflections`. It is refused unless `reflection` answers it.
    """
    with ExitStack() as servers:

        def serve(*replies, reflection=None):
            def reply(request):
                if is_reflection(request):
                    server.reflections.append(server.requests.pop())
                    return reflection or HttpReply(400, {"error": {"message": "This stand-in does not reflect."}})
                scripted = replies[min(len(server.requests), len(replies)) - 1]
                return scripted(request) if callable(scripted) else scripted

            server = servers.enter_context(ChatServer(reply))
            server.reflections = []
            server.options = {"model": "openai:stand-in", "base_url": server.base_url}
            server.flags = ["--model", "openai:stand-in", "--base-url", server.base_url]
            return server

        yield serve


@pytest.fixture
async def run_task(shop, browser):
    """A blocking `longtap.run` on the shop. It borrows the shared browser, as starting one would take longer."""
    loop = asyncio.get_running_loop()

    async def on_a_new_page(task, model=None, at="/", **options):
        async with await browser.new_context(viewport=SMALL_WINDOW) as context:
            page = await context.new_page()
            await page.goto(shop.url + at)
            return await longtap.arun(task, device=page, **options | (model.options if model else {}))

    return lambda *given, **options: loop.run_until_complete(on_a_new_page(*given, **options))


@pytest.fixture
def run_steps(run_task):
    """Runs a program's text on the shop, with little patience for what is not there."""

    def run(source, model=None, at="/", settings=None, **options):
        settings = settings or longtap.Settings(patience=0.5)
        return run_task(longtap.parse(source), model, at, settings=settings, **options)

    return run


def section(request, title):
    """The text under a heading of a prompt, or nothing."""
    found = re.search(rf"^# {title}.*?\n(.*?)(?=^# |\Z)", request.text, re.MULTILINE | re.DOTALL)
    return found[1].strip() if found else ""


def command(*arguments):
    return [sys.executable, "-m", "longtap", *map(str, arguments)]


def cli(*arguments, env=None):
    return subprocess.run(
        command(*arguments), capture_output=True, text=True, stdin=subprocess.DEVNULL, env=os.environ | (env or {})
    )
