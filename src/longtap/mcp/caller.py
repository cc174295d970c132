"""The calling agent as a run's model: a request goes out as a tool's result, and the reply comes in as a call."""

import asyncio
from collections.abc import Callable
from itertools import count

from msgspec import Struct

from longtap.core.errors import InputError, ModelError
from longtap.core.model import Reply, Request, Usage, estimate_tokens
from longtap.models import estimate_request_tokens

_numbers = count(1)


class Turn(Struct, frozen=True):
    number: int
    request: Request
    reply: asyncio.Future[str]


class Caller:
    name = "mcp:caller"

    def __init__(self, on_turn: Callable[[], None]) -> None:
        self._on_turn = on_turn
        self._turn: Turn | None = None
        self.is_excused = False
        """Once the run has ended, its result must not wait behind a question."""

    @property
    def turn(self) -> Turn | None:
        """The turn that waits for a reply."""
        return self._turn if self._turn and not self._turn.reply.done() else None

    async def complete(self, request: Request) -> Reply:
        if self.is_excused:
            raise ModelError("The calling agent is not asked after a run's end.")
        self._turn = Turn(next(_numbers), request, asyncio.get_running_loop().create_future())
        self._on_turn()
        text = await self._turn.reply
        return Reply(text, Usage(estimate_request_tokens(request), 0, estimate_tokens(text), estimated=True))

    def answer(self, number: int, text: str) -> None:
        """The number keeps a call that is sent twice from acting twice."""
        if self.turn is None or self.turn.number != number:
            raise InputError(f"Turn {number} is not waiting for a reply. `resume` shows where the run stands.")
        self.turn.reply.set_result(text)

    async def close(self) -> None:
        pass
