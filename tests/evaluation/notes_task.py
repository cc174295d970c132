"""A user's own tasks: write a word down, where the word depends on the seed."""

import os
import signal
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

from longtap.evaluation.online.attempt import Attempt


def write_a_word(given):
    word, stored = f"word{given.seed}", []

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            form = "<form method=post><input name=note aria-label=Note><button>Save</button></form>"
            self.wfile.write(f"{'<p>Saved</p>' * bool(stored)}{form}".encode())

        def do_POST(self):
            stored.append(self.rfile.read(int(self.headers["Content-Length"])).decode().removeprefix("note="))
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield Attempt(
            f"Write down {word}",
            f"http://127.0.0.1:{server.server_port}/",
            lambda result: stored == [word],
            'type "{word}" into "Note"\ntap "Save"\nexpect "Saved"',
            {"word": word},
        )
        server.shutdown()


def die_once(given):
    """The first worker to get this far with seed 1 is killed, after its run and before its outcome is sent."""
    yield from write_a_word(given)
    mark = Path(given.folder.parent, "killed")
    if given.seed == 1 and not mark.exists():
        mark.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)


def hang(given):
    print("hanging", file=sys.stderr, flush=True)
    yield Event().wait()


TASKS = [write_a_word, die_once, hang]
