"""TodoMVC, as written in five frameworks. It needs no login."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .hosting import npm_package

STORAGE_KEYS = {
    "react": "react-todos",
    "vue": "todos-vuejs",
    "backbone": "todos-backbone",
    "vanillajs": "todos-vanillajs",
    "angularjs": "todos-angularjs",
}
TODOMVC_FLAVOURS = tuple(STORAGE_KEYS)
STORAGE_SCRIPT = Path(__file__).with_name("todomvc_storage.js")


@dataclass
class TodoMVC:
    """A to-do is a dict of title and completed."""

    url: str
    flavour: str
    storage: dict = field(default_factory=dict, repr=False)

    def seed(self, todos):
        """Replace the list, for pages loaded from now on. Only `title` is required."""
        key = STORAGE_KEYS[self.flavour]
        records = [{"id": number, "order": number, "completed": False, **todo} for number, todo in enumerate(todos, 1)]
        if self.flavour == "backbone":
            self.storage = {f"{key}-{record['id']}": json.dumps(record) for record in records}
            self.storage[key] = ",".join(str(record["id"]) for record in records)
        else:
            self.storage = {key: json.dumps({"todos": records} if self.flavour == "vanillajs" else records)}

    def todos(self):
        key = STORAGE_KEYS[self.flavour]
        if not (stored := self.storage.get(key)):
            return []
        if self.flavour == "backbone":
            records = [json.loads(self.storage[f"{key}-{number}"]) for number in stored.split(",")]
        else:
            records = json.loads(stored)["todos"] if self.flavour == "vanillajs" else json.loads(stored)
        return [{"title": record["title"], "completed": record["completed"]} for record in records]


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/storage":
            self._reply(json.dumps(self.server.app.storage), "application/json")
        elif self.path == "/":
            page = Path(self.directory, "index.html").read_text()
            self._reply(page.replace("</head>", f"<script>{STORAGE_SCRIPT.read_text()}</script></head>"), "text/html")
        else:
            super().do_GET()

    def do_PUT(self):
        self.server.app.storage = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._reply("", "text/plain")

    def _reply(self, text, content_type):
        self.send_response(200)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def todomvc(flavour="react"):
    folder = npm_package("todomvc", "0.1.1") / "examples" / flavour
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.app = TodoMVC(f"http://127.0.0.1:{server.server_port}/", flavour)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server.app
        finally:
            server.shutdown()
