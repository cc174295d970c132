"""Waits for a run at the terminal: progress while it goes, Ctrl-C, and the summary at its end."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

from longtap.api.job import result_at
from longtap.api.results import Result
from longtap.cli.progress import Progress, duration
from longtap.cli.terminal import output, output_json, say
from longtap.core.listing import clip
from longtap.program import show

EXIT_STATUS = {"done": 0, "failed": 1, "partly_done": 1, "paused": 3}


def watch(start: Callable[..., Awaitable[Result]], confirms: bool = True) -> Result:
    """`start` is `arun` or `aresume`, with all its arguments but those that need the terminal."""
    has_keyboard = sys.stdin and sys.stdin.isatty()

    async def until_done() -> Result:
        loop, task, stop = asyncio.get_running_loop(), asyncio.current_task(), asyncio.Event()
        assert task is not None

        def interrupted() -> None:
            if stop.is_set() or not progress.acting:
                task.cancel()
            else:
                say("Stopping after this item. Press Ctrl-C again to stop at once.")
                stop.set()

        ask, confirm = (progress.ask, progress.confirm if confirms else None) if has_keyboard else (None, None)
        with _on_interrupt(lambda: loop.call_soon_threadsafe(interrupted)):
            try:
                return await start(ask=ask, confirm=confirm, on_event=progress.absorb, stop=stop)
            except asyncio.CancelledError as interruption:
                # The run may be done, with only the reflection on it cut short.
                if result := result_at(interruption):
                    return result
                say("Interrupted. `longtap runs` shows how the run stands.")
                raise typer.Exit(EXIT_STATUS["paused"]) from None

    with Progress() as progress:
        return asyncio.run(until_done())


@contextmanager
def _on_interrupt(handle: Callable[[], object]) -> Iterator[None]:
    before = {number: signal.signal(number, lambda *_: handle()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def finish(result: Result, as_json: bool) -> NoReturn:
    for path in result.downloads:
        say(f"Downloaded {path}")
    for item in result.items:
        if item.outcome == "skipped":
            say(f"Skipped {f'item {item.index}: {show(item.value)}' if item.index else f'step {item.step}'}")
        elif item.outcome == "failed" and item.reason not in result.reason:
            what = f"item {item.index} ({clip(show(item.value), 200)})" if item.index else f"step {item.step}"
            say(f"Failed {what}, frame {item.frame}: {item.reason}")
    if result.reason:
        say(result.reason)
    say(f"{result.status.replace('_', ' ').capitalize()}: {_cost(result)}. Run {result.run}")
    if result.status == "partly_done":
        say(f"To try the failed items again: longtap resume {result.run} --failed")
    elif result.status != "done":
        say(f"To see what happened: longtap report {result.run} --open")
        say(f"To go on: longtap resume {result.run}")
    if as_json:
        output_json(result)
    elif result.answer is not None:
        output(show(result.answer))
    raise typer.Exit(EXIT_STATUS[result.status])


def _cost(result: Result) -> str:
    usage = result.usage
    tokens = f"{'about ' if usage.estimated else ''}{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    calls = f"{result.model_calls} model calls ({tokens})" if result.model_calls else "no model used"
    return f"{result.actions} actions in {duration(result.seconds)}, {calls}"
