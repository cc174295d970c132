"""An OpenAI-compatible endpoint on loopback whose replies come from a function. Standard library only."""

import base64
import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class ChatRequest:
    body: dict
    headers: dict = field(default_factory=dict)
    """With lower-case names."""
    path: str = ""

    @property
    def system(self) -> str:
        return "\n".join(part["text"] for part in self._parts("system", "developer"))

    @property
    def text(self) -> str:
        return "\n".join(part["text"] for part in self._parts("user") if part["type"] == "text")

    @property
    def images(self) -> list[bytes]:
        urls = [part["image_url"]["url"] for part in self._parts("user") if part["type"] == "image_url"]
        return [base64.b64decode(url.partition(",")[2]) for url in urls]

    def _parts(self, *roles):
        for message in self.body["messages"]:
            if message["role"] in roles:
                content = message["content"]
                yield from [{"type": "text", "text": content}] if isinstance(content, str) else content


def is_reflection(request: ChatRequest) -> bool:
    """Whether this is the call at a run's end that asks for a lesson."""
    return "\nlesson: " in request.system


@dataclass(frozen=True)
class CutOff:
    """A reply that ran into the token limit."""

    text: str


@dataclass(frozen=True)
class HttpReply:
    """Any other response. A `body` that is not text is sent as JSON."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(text, finish_reason="stop", **extra) -> HttpReply:
    """A well-formed reply. It has no token counts unless `usage=` gives them."""
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return HttpReply(body={"id": "chat-1", "object": "chat.completion", "created": 0, "choices": [choice], **extra})


class ChatServer:
    """`with ChatServer(lambda request: "done") as server:`, then use `server.base_url`.

    An exception in `reply`, such as a failed assert, becomes a 400 and is raised again when the block ends.
    """

    def __init__(self, reply: Callable[[ChatRequest], str | CutOff | HttpReply], port: int = 0):
        self.reply, self._port = reply, port
        self.requests: list[ChatRequest] = []
        self._failures: list[BaseException] = []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self._port), _Handler)
        self._server.respond = self._respond
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.base_url = f"{self.origin}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
        if self._failures:
            raise self._failures[0]

    def _respond(self, request: ChatRequest) -> HttpReply:
        self.requests.append(request)
        try:
            reply = self.reply(request)
        except BaseException as failure:  # noqa: BLE001 - raised again in __exit__, on the test's own thread
            self._failures.append(failure)
            return HttpReply(400, {"error": {"message": f"The scripted reply raised {failure!r}"}})
        if isinstance(reply, CutOff):
            return completion(reply.text, "length")
        return completion(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # Otherwise a delayed acknowledgement adds 40 ms to every call.
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.respond(ChatRequest(body, headers, self.path))
        is_text = isinstance(reply.body, str)
        payload = (reply.body if is_text else json.dumps(reply.body)).encode()
        defaults = {"Content-Type": "text/html" if is_text else "application/json", "Content-Length": len(payload)}
        self.send_response(reply.status)
        for name, value in (defaults | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def log_message(self, *args):
        pass
