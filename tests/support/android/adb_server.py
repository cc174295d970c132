"""The real adb server, on a port of its own and blind to everything but what it is told to connect to."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from unittest import mock

from adbutils import adb_path

NO_SEARCHING = {"ADB_USB": "0", "ADB_EMU": "0", "ADB_MDNS": "0", "ADB_LOCAL_TRANSPORT_MAX_PORT": "0"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def adb_server():
    """Gives a function that runs the adb command against this server and returns what it prints."""
    port = free_port()
    address = {"ANDROID_ADB_SERVER_HOST": "127.0.0.1", "ANDROID_ADB_SERVER_PORT": str(port)}
    program = [adb_path(), "-L", f"tcp:{port}"]
    with mock.patch.dict(os.environ, address | NO_SEARCHING), tempfile.TemporaryDirectory() as home:
        for name in ("ANDROID_SERIAL", "ADB_VENDOR_KEYS", "ANDROID_USER_HOME", "ANDROID_SDK_HOME"):
            os.environ.pop(name, None)
        # adb keeps its key in the home folder.
        environment = os.environ | {"HOME": home}

        def adb(*arguments):
            return subprocess.run([*program, *arguments], env=environment, capture_output=True, check=False).stdout

        with subprocess.Popen([*program, "server", "nodaemon"], env=environment, stderr=subprocess.DEVNULL) as server:
            try:
                _await_listening(port, server)
                yield adb
            finally:
                server.kill()
                # If Ctrl-C ended it early, adbutils has started another on this port.
                server.wait()
                adb("kill-server")


def _await_listening(port, server):
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError(f"The adb server ended with status {server.returncode}.")
