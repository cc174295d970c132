"""What both kinds of evaluation show while they run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from longtap.cli.terminal import say
from longtap.core.errors import ModelError

_RESUME = "The same command goes on from here."


@contextmanager
def counting(unit: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TextColumn(unit), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(unit, total=total)
        try:
            yield lambda count: progress.advance(task, count)
        except ModelError as error:
            raise ModelError(f"{error} {_RESUME}") from error
        except KeyboardInterrupt:
            say(f"Interrupted. {_RESUME}")
            raise typer.Exit(3) from None
