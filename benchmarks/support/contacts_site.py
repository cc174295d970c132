"""The site that both agents work on: a list of contacts, a form that adds one, and a page of 2,000 orders."""

import csv
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

from jinja2 import Environment, FileSystemLoader

PAGES = Environment(loader=FileSystemLoader(Path(__file__).with_name("pages")), autoescape=True)
ROUTES = {"/": "contacts.html", "/new": "new.html", "/orders": "orders.html"}
GIVEN_NAMES = ("Amara", "Bjorn", "Carmen", "Dmitri", "Elif", "Femi", "Greta", "Hiro", "Ines", "Jonas")
FAMILY_NAMES = ("Adler", "Baptiste", "Costa", "Dahl", "Egan", "Fischer", "Gupta", "Horvat", "Ito", "Jensen")


def people(count):
    return [
        {
            "name": f"{GIVEN_NAMES[number % 10]} {FAMILY_NAMES[number // 10 % 10]}",
            "phone": f"555-{number:04}",
            "email": f"{GIVEN_NAMES[number % 10].lower()}{number}@example.test",
        }
        for number in range(count)
    ]


def write_table(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        if self.path not in ROUTES:
            self.send_error(404)
            return
        page = PAGES.get_template(ROUTES[self.path]).render(contacts=self.server.contacts).encode()
        self._start(200, {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(page)})
        self.wfile.write(page)

    def do_POST(self):
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.contacts.append(dict(parse_qsl(form, keep_blank_values=True)))
        self._start(303, {"Location": "/", "Content-Length": 0})

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def contacts_site():
    """Gives the server, which has `url` and the stored `contacts`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url, server.contacts = f"http://127.0.0.1:{server.server_port}/", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def require_stored(site, wanted):
    if site.contacts != wanted:
        raise SystemExit(f"The job went wrong. Wanted {wanted}, but the site stored {site.contacts}")
