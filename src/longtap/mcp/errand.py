"""A run in the background. Tool calls wait on it for a while, and it outlives them."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from longtap.agent.runner import item_name
from longtap.api.results import Result
from longtap.journal.events import Ended, Entry, ItemBegan, ItemClosed
from longtap.mcp.caller import Caller
from longtap.program import Item

type Report = Callable[[float, float | None, str], Awaitable[None]]


class Errand:
    def __init__(self, start: Callable[[Errand], Coroutine[Any, Any, Result]]) -> None:
        """`start` runs with this errand's `absorb`, `stop` and perhaps `caller`."""
        self._changed = asyncio.Event()
        self.stop = asyncio.Event()
        self.caller = Caller(self._changed.set)
        self.item: Item | None = None
        self.instructions_sent: set[str] = set()
        self._closed = 0
        self._last_closed: Item | None = None
        self._halting: asyncio.Task[None] | None = None
        self.task = asyncio.create_task(start(self))
        self.task.add_done_callback(lambda _: self._changed.set())

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case ItemBegan(item=item):
                self.item = item
            case ItemClosed(item=item):
                self._closed, self._last_closed = self._closed + 1, item
                self._changed.set()
            case Ended():
                self.caller.is_excused = True

    @property
    def is_busy(self) -> bool:
        return not self.task.done() and self.caller.turn is None

    async def follow(self, seconds: float, report: Report | None = None) -> None:
        """Wait until the run ends or needs a reply, or for `seconds`."""
        reported = self._closed
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.is_busy:
                    self._changed.clear()
                    await self._changed.wait()
                    if report and self._closed > reported and (item := self._last_closed):
                        reported = self._closed
                        total = reported + item.total - item.index if item.total and item.index else None
                        await report(reported, total, item_name(item))

    def halt(self, grace: float) -> None:
        """Pause after the current item, or in the middle of it if it needs a reply or more than `grace` seconds."""

        async def halt() -> None:
            await self.follow(grace)
            self.task.cancel()
            await asyncio.wait([self.task])

        self.stop.set()
        self._halting = self._halting or asyncio.create_task(halt())

    async def settle(self) -> None:
        """Wait for a halt, if one is under way."""
        if self._halting:
            await asyncio.shield(self._halting)
