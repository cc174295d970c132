"""MiniWoB++, from the pages in the `miniwob` package, driven by longtap's own browser."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from threading import Event, Thread
from typing import Any

from longtap.core.errors import DeviceError, InputError, MissingExtraError
from longtap.core.sites import Sites
from longtap.devices.web import WebDevice, WebOptions
from longtap.evaluation.online.attempt import Attempt, Conditions, Task

VIEWPORT = (500, 320)
SECONDS_TO_START = 60
FULL_REWARD = 0.95
"""The geometry tasks pay by distance, so that the nearest whole pixel earns a little less than 1."""
NOT_TASKS = frozenset({"button-delay", "chase-circle", "hover-shape", "moving-items", "simon-says"})
"""The package ships these pages and registers no environment for them, so published scores leave them out."""
# Some pages name fonts and scripts on other hosts.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:"


def tasks() -> dict[str, Task]:
    if not (package := find_spec("miniwob")) or not package.origin:
        raise MissingExtraError("MiniWoB++", "eval")
    root = Path(package.origin).with_name("html")
    pages = sorted(root.glob("miniwob/*.html"))
    return {page.stem: partial(_attempt, root, page.name) for page in pages if page.stem not in NOT_TASKS}


async def _attempt(root: Path, page: str, given: Conditions) -> AsyncIterator[Attempt]:
    if given.faults or given.size or given.android is not None:
        raise InputError("MiniWoB++ takes no --faults, --size or --android.")
    with _serving(root, given.seed) as site:
        url = f"http://127.0.0.1:{site.server_port}/miniwob/{page}"
        device = await WebDevice.launch(WebOptions(url=url, viewport=VIEWPORT, downloads=given.folder, sites=Sites()))
        try:
            if not await asyncio.to_thread(site.started.wait, SECONDS_TO_START):
                raise DeviceError(f"The MiniWoB++ page {page} did not start.")
            yield Attempt(site.facts["goal"], device, lambda result: _faults(site.facts.get("reward")))
        finally:
            await device.close()


def _faults(reward: float | None) -> list[str]:
    if reward is None:
        return ["The episode did not end."]
    return [] if reward >= FULL_REWARD else [f"The reward was {reward:g}."]


class _Site(ThreadingHTTPServer):
    def __init__(self, root: Path, seed: int) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(root)))
        ours = Path(__file__).with_suffix(".js").read_text("utf-8").replace("SEED", str(seed))
        self.core = (root / "core/core.js").read_bytes() + b"\n;" + ours.encode()
        self.facts: dict[str, Any] = {}
        self.started = Event()


class _Handler(SimpleHTTPRequestHandler):
    server: _Site
    # The pages are in UTF-8 and do not say so.
    extensions_map = {".html": "text/html; charset=utf-8"}  # noqa: RUF012

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        self._answer(self.server.core) if self.path == "/core/core.js" else super().do_GET()

    def do_POST(self) -> None:
        # The first reward stands, so loading the page again gives no second try.
        self.server.facts = json.loads(self.rfile.read(int(self.headers["Content-Length"]))) | self.server.facts
        self.server.started.set()
        self._answer(b"")

    def _answer(self, script: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/javascript; charset=utf-8")
        self.end_headers()
        self.wfile.write(script)

    def end_headers(self) -> None:
        self.send_header("Content-Security-Policy", _POLICY)
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Standard error belongs to the evaluation's progress."""


@contextmanager
def _serving(root: Path, seed: int) -> Iterator[_Site]:
    with _Site(root, seed) as site:
        Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
