"""A browser shared by all tests, and a loopback server for their pages.

async def test_saving(show, site):
    site.pages["/save"] = "Saved"
    device = await show("<form method=post action=/save><button>Save</button></form>")
    ...
    assert site.posts == [("/save", "")]
"""

import mimetypes
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from playwright.async_api import async_playwright

from longtap.devices.web import WebDevice, WebOptions, find_browser
from longtap.devices.web.browser import context_settings, launch_settings


class Received(NamedTuple):
    method: str
    path: str
    query: str
    body: str
    headers: dict


@dataclass
class Response:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


class Site(ThreadingHTTPServer):
    """`pages` maps a path to HTML, a `Response`, a file's `Path`, or a function from `Received` to one of those.

    Any other path is looked up in `folder`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = {}
        self.folder = None
        self.received = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        # The same server under a name that the browser treats as another site.
        self.other_url = f"http://localhost:{self.server_port}"

    @property
    def posts(self):
        return [(request.path, request.body) for request in self.received if request.method == "POST"]

    def respond(self, request):
        self.received.append(request)
        page = self.pages.get(request.path)
        if page is None and self.folder and (self.folder / request.path.lstrip("/")).is_file():
            page = self.folder / request.path.lstrip("/")
        if callable(page):
            page = page(request)
        if isinstance(page, Path):
            kind = mimetypes.guess_type(page)[0] or "application/octet-stream"
            return Response(page.read_bytes(), headers={"Content-Type": f"{kind}; charset=utf-8"})
        if page is None:
            return Response("Not found", 404)
        return Response(page) if isinstance(page, str) else page

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        response = self.server.respond(Received(self.command, address.path, address.query, sent, dict(self.headers)))
        self.server.closing.wait(response.delay)
        body = response.body.encode() if isinstance(response.body, str) else response.body
        self.send_response(response.status)
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body), **response.headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture(scope="session")
async def playwright():
    async with async_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
async def browser(playwright):
    async with await playwright.chromium.launch(**launch_settings(find_browser())) as shared:
        yield shared


@pytest.fixture
def no_launch(browser, monkeypatch):
    """An async run that would start a browser gets a fresh context of the shared one, which is ready sooner."""

    async def open_page(options, resources):
        context = await resources.enter_async_context(await browser.new_context(**context_settings(options)))
        return await context.new_page()

    monkeypatch.setattr("longtap.devices.web.device.open_page", open_page)


@pytest.fixture
async def open_web(browser, tmp_path):
    """`await open_web(url, **options)` gives a device on a fresh context. `device.page` is its Playwright page."""
    opened = []

    async def open_device(url, **settings):
        options = WebOptions(**{"url": url, "downloads": tmp_path / "downloads", **settings})
        context = await browser.new_context(**context_settings(options))
        opened.append(context)
        opened.append(await WebDevice.on_page(await context.new_page(), options))
        return opened[-1]

    yield open_device
    for each in reversed(opened):
        await each.close()


@pytest.fixture
def show(open_web, site):
    """`await show(html)` serves the markup at the root of `site` and gives a device that shows it."""

    async def show_page(html, **settings):
        site.pages["/"] = f"<!doctype html>{html}"
        return await open_web(f"{site.url}/", **settings)

    return show_page
