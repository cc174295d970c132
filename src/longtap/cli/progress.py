"""Live progress on standard error: one line that changes on a terminal, else a line for each item."""

import os
import signal
import sys
from typing import TYPE_CHECKING, Self

import typer

from longtap.agent.runner import item_name
from longtap.cli.terminal import harmless, say
from longtap.journal.events import Called, Ended, Entry, ItemBegan, ItemClosed, ProgramSet, StepBegan
from longtap.program import Item

if TYPE_CHECKING:
    from rich.live import Live


class Progress:
    def __init__(self) -> None:
        self.acting = False
        self._live: Live | None = None
        self._item: Item | None = None
        self._line = "starting"
        self._calls = 0
        self._began = 0.0
        self._pace: float | None = None
        """Seconds for one pass of the current loop, with recent passes counting most."""

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live
            from rich.text import Text

            self._live = Live(
                console=Console(stderr=True),
                get_renderable=lambda: Text(harmless(self._status(self._line)), no_wrap=True, overflow="ellipsis"),
                transient=True,
                redirect_stdout=False,
            )
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case ItemBegan(item=item):
                if self._item is None or item.step != self._item.step:
                    self._pace = None
                self._item, self._began, self.acting = item, entry.time, True
            case StepBegan(source=source):
                self._line = f"{entry.position.step} {source}"
            case Called():
                self._calls += 1
            case ItemClosed(item=item, outcome=outcome) if outcome != "skipped":
                took = entry.time - self._began
                self._pace = took if self._pace is None else 0.7 * self._pace + 0.3 * took
                if self._live is None:
                    say(self._status(outcome if item.index else f"{outcome}: {self._line}"))
            case ProgramSet(source=source, why=why) if why:
                say(f"The program was rewritten ({why}):\n{source}")
            case Ended():
                self.acting = False

    def confirm(self, program: str) -> bool:
        if self._live:
            self._live.stop()
        say(f"The plan:\n\n{program}")
        # The question blocks the event loop, which could not hear Ctrl-C.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            return typer.confirm("Run it?", err=True)
        except typer.Abort:
            return False
        finally:
            signal.signal(signal.SIGINT, handler)
            if self._live:
                self._live.start()

    def ask(self, question: str) -> str | None:
        """Runs in a thread of its own, which must hold no lock of `sys.stdin` when the process ends."""
        if self._live:
            self._live.stop()
        self.acting = False
        say(f"{question}\nType the answer, if any, then Enter. To see a hidden browser: Ctrl-C, longtap resume --show")
        line = os.read(sys.stdin.fileno(), 1 << 16).decode(errors="replace")
        self.acting = True
        if self._live:
            self._live.start()
        return line.strip() if line else None

    def _status(self, doing: str) -> str:
        item, parts = self._item, []
        if item and item.index:
            parts.append(item_name(item))
        parts.append(f"{self._calls} model calls")
        if item and item.index and item.total and self._pace is not None:
            parts.append(f"{duration((item.total - item.index) * self._pace)} left")
        return f"[{', '.join(parts)}] {doing}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
