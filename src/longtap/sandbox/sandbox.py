"""The sandbox as its users hold it."""

from collections.abc import Iterable
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Self

from longtap.sandbox.app import TODAY
from longtap.sandbox.faults import read_switches
from longtap.sandbox.state import APPS, PhoneState
from longtap.sandbox.storage import Storage

VIEWPORT = (412, 892)
"""Width and height, in CSS pixels."""


class Sandbox:
    """Serves the phone on a free loopback port for the length of a `with` block.

    `seed` may be a whole state to start from. If `state_file` exists, the phone is as that file left it, whatever
    `seed` is. Each change is saved there before the screen shows it. `faults` are listed in docs/sandbox.md.
    """

    url: str
    """The launcher. Set on entering the block."""
    today: date = TODAY

    def __init__(
        self, seed: int | PhoneState = 0, state_file: Path | None = None, faults: str | Iterable[str] = ()
    ) -> None:
        self._switches = read_switches(faults)
        self._storage = Storage(seed, state_file)
        self._running = ExitStack()

    @property
    def state(self) -> PhoneState:
        return self._storage.state

    @property
    def apps(self) -> dict[str, str]:
        """Each app's first screen, by the name under its icon."""
        return {app.name: self.url.removesuffix("/") + app.path for app in APPS}

    def __enter__(self) -> Self:
        # Imported late: Jinja and the HTTP server are most of this package's import time.
        from longtap.sandbox.phone import Phone
        from longtap.sandbox.server import serving

        self.url = self._running.enter_context(serving(Phone(self._storage, self._switches)))
        return self

    def __exit__(self, *exception: object) -> None:
        self._running.close()
