from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit


class Answer(NamedTuple):
    status: int
    location: str | None
    text: str


def ask(sandbox, path, form=None, headers=None):
    """A GET, or a POST if there is a form."""
    connection = HTTPConnection(urlsplit(sandbox.url).netloc)
    try:
        connection.request("GET" if form is None else "POST", path, urlencode(form or {}), headers or {})
        reply = connection.getresponse()
        return Answer(reply.status, reply.getheader("Location"), reply.read().decode())
    finally:
        connection.close()


def send(*request, **named):
    return ask(*request, **named).status
