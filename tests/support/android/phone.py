"""One stand-in phone: its port, its services, and the switches that make it misbehave."""

import asyncio
import re
from functools import partial
from importlib.resources import files

from tests.support.android.automator import JAR, Automator
from tests.support.android.shell import run_command
from tests.support.android.transport import Transport, serve_files

_START_AUTOMATOR = re.compile(rf"shell:CLASSPATH={JAR} app_process / com\.wetest\.uia2\.Main -p (\d+)")


class StandInPhone:
    """Made by `Rig.phone`. `run` waits for a coroutine on the rig's own thread."""

    def __init__(self, display, run):
        self.display, self.run = display, run
        self.automator = Automator(self)
        self.properties = {
            "ro.build.version.release": "13",
            "ro.build.version.sdk": "33",
            "ro.product.model": "Stand-in",
        }
        self.files = {JAR: (files("uiautomator2") / "assets/u2.jar").read_bytes()}
        self.port = 0
        self.transports = []

        self.calls = []
        """The name of each JSON-RPC call."""
        self.commands = []
        """Each line that the shell was given."""
        self.faults = []
        """What went wrong in the stand-in, such as a command that it does not know."""

        self.authorized = True
        self.accepts_input = True
        self.other_automation = False
        self.secure = None
        """How a screenshot fails: "black" or "refused"."""
        self.dumps = iter(())
        """What the next dumps give instead of the screen."""
        self.unplugs_when = lambda method: False
        """Asked before each JSON-RPC call."""

    @property
    def serial(self):
        return f"127.0.0.1:{self.port}"

    def evaluate(self, script):
        return self.run(self.display.page.evaluate(script))

    def rotate(self, rotation):
        self.run(self.display.rotate(rotation))

    def plug_in(self):
        self.listener = self.run(asyncio.start_server(self._accept, "127.0.0.1", self.port))
        self.port = self.listener.sockets[0].getsockname()[1]

    def unplug(self):
        self.run(self._unplug())

    async def _unplug(self):
        self.listener.close()
        for transport in self.transports:
            transport.writer.close()

    async def _accept(self, reader, writer):
        self.transports.append(transport := Transport(self, reader, writer))
        await transport.serve()

    async def before_call(self, method):
        if self.unplugs_when(method):
            self.unplugs_when = lambda method: False
            await self._unplug()
            raise asyncio.CancelledError

    def service(self, name):
        if start := _START_AUTOMATOR.fullmatch(name):
            return partial(self.automator.run, int(start[1]))
        if name.startswith(("shell:", "exec:")):
            return partial(self._shell, name.partition(":")[2])
        if name.startswith("reverse:"):
            # This phone's loopback is the host's already.
            self.commands.append(name)
            return lambda stream: stream.write(b"OKAY")
        if name == "sync:":
            return partial(serve_files, self.files)
        return self.automator.serve if name == f"tcp:{self.automator.port}" else None

    async def _shell(self, line, stream):
        await stream.write(await run_command(self, line))
