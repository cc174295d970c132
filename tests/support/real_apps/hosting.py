"""What the real apps share: a cache of built folders, and servers in processes of their own."""

import fcntl
import hashlib
import re
import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

REPOSITORY = Path(__file__).parents[3]
CACHE = REPOSITORY / ".cache" / "real-apps"
USERNAME = "admin"
PASSWORD = "tr0ub4dor-horse-staple"


def built_once(name, build, *, depends_on):
    """The folder that `build(folder)` filled. It is built again when the text `depends_on` changes."""
    folder = CACHE / f"{name}-{hashlib.sha256(depends_on.encode()).hexdigest()[:10]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                draft = Path(scratch, name)
                draft.mkdir()
                build(draft)
                draft.rename(folder)
    return folder


def npm_package(name, version):
    def install(folder):
        options = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
        run("npm", "install", "--prefix", folder, *options, f"{name}@{version}")

    return built_once(f"npm-{name}", install, depends_on=version) / "node_modules" / name


def run(*command):
    done = subprocess.run(command, cwd=REPOSITORY, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")


@contextmanager
def copy_of(template):
    with tempfile.TemporaryDirectory(prefix="real-app-") as scratch:
        yield shutil.copytree(template, Path(scratch, "app"))


@contextmanager
def server_process(*command):
    """Start a server that prints its loopback address once it listens, and give that address."""
    with subprocess.Popen(
        command, cwd=REPOSITORY, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(filter(None, map(re.compile(r"http://127\.0\.0\.1:\d+").search, process.stdout)), None)
            if address is None:
                raise RuntimeError(f"{command} ended before it was listening")
            threading.Thread(target=process.stdout.read, daemon=True).start()  # A full pipe would stall the server.
            yield address[0]
        finally:
            process.kill()


class _ThreadedServer(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 128


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, *_):
        pass


def serve_wsgi(make_application):
    """The child's side of `server_process`: serve `make_application(address)` on a free port, for good."""
    server = _ThreadedServer(("127.0.0.1", 0), _QuietHandler)
    address = f"http://127.0.0.1:{server.server_port}"
    server.set_app(make_application(address))
    print(address, flush=True)
    server.serve_forever()
