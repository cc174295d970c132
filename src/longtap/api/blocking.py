"""Makes the blocking twin of an async function."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any


def blocking[**P, T](function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    @wraps(function, assigned=("__doc__", "__annotations__", "__module__"))
    def twin(*args: P.args, **kwargs: P.kwargs) -> T:
        work = function(*args, **kwargs)
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:
            return _beside_this_loop(work)
        return asyncio.run(work)

    twin.__name__ = twin.__qualname__ = function.__name__.removeprefix("a")
    return twin


def _beside_this_loop[T](work: Coroutine[Any, Any, T]) -> T:
    """A notebook's thread already runs a loop, so the work gets a thread of its own."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(loop.run_until_complete, task).result()
            finally:
                # After an interrupt the agent must not go on tapping unseen.
                loop.call_soon_threadsafe(task.cancel)
    finally:
        loop.close()
