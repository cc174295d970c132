"""The person whom an `ask` step hands over to."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future

type Ask = Callable[[str], str | None]


class Person:
    def __init__(self, ask: Ask | None, answer: str | None = None) -> None:
        """`answer` is for the first question."""
        self._ask, self._answer = ask, answer

    async def __call__(self, question: str) -> str | None:
        """None if nobody is there to answer."""
        answer, self._answer = self._answer, None
        if answer is not None or (ask := self._ask) is None:
            return answer
        reply: Future[str | None] = Future()

        def wait() -> None:
            try:
                reply.set_result(ask(question))
            except BaseException as error:  # noqa: BLE001 - raised again in the run
                reply.set_exception(error)

        # The browser needs the event loop meanwhile, and a pool's thread would hold up the exit after Ctrl-C.
        reply.set_running_or_notify_cancel()
        threading.Thread(target=wait, daemon=True).start()
        return await asyncio.wrap_future(reply)
