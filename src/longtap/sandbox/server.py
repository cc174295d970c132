"""Serves a phone over HTTP, on loopback and to its own pages only."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Event, Thread
from urllib.parse import parse_qsl

from longtap.sandbox.phone import Phone, Reply

MAX_BODY_BYTES = 1_000_000


@contextmanager
def serving(phone: Phone) -> Iterator[str]:
    """Yield the launcher's address."""
    with _Server(phone) as server:
        thread = Thread(target=server.accept_until_stopped, name="sandbox", daemon=True)
        thread.start()
        try:
            yield f"http://{server.host}/"
        finally:
            server.stop()
            thread.join()


class _Server(ThreadingTCPServer):
    """`serve_forever` polls, so stopping it takes up to half a second. This one is woken instead."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, phone: Phone) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.phone = phone
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.stopped = Event()

    def accept_until_stopped(self) -> None:
        while not self.stopped.is_set():
            self.handle_request()

    def stop(self) -> None:
        self.stopped.set()
        socket.create_connection(self.socket.getsockname()).close()


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A browser drops its connections without notice when it closes.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if self.server.stopped.is_set():  # A kept-alive connection outlives the listening socket.
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE, "The sandbox phone is switched off")
        elif not self._from_own_origin():
            self.send_error(HTTPStatus.FORBIDDEN, "The sandbox phone answers only its own pages")
        elif not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            self.send_error(HTTPStatus.BAD_REQUEST, f"A request needs a length of at most {MAX_BODY_BYTES} bytes")
        else:
            path, _, query = self.path.partition("?")
            body = self.rfile.read(int(length)).decode(errors="replace")
            form = dict(parse_qsl(body if self.command == "POST" else query))
            self._send(self.server.phone.respond(self.command, path, form))

    do_POST = do_GET

    def _from_own_origin(self) -> bool:
        own = f"http://{self.server.host}"
        return (
            self.headers.get("Host") == self.server.host
            and self.headers.get("Origin", own) == own
            and self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )

    def _send(self, reply: Reply) -> None:
        body = reply.text.encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        if reply.location:
            self.send_header("Location", reply.location)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Standard error belongs to the run's progress."""
