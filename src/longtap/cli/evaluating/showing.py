"""What both kinds of evaluation show while they run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from longtap.cli.terminal import say
from longtap.core.errors import DeviceError, LongtapError, ModelError

Output = Annotated[
    Path | None, typer.Option("--output", metavar="DIR", help="Where results are kept. Default: a folder in the home.")
]
SharedMemory = Annotated[
    bool, typer.Option("--shared-memory", help="Let each episode use the skills and memory of those before it.")
]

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
        except (DeviceError, ModelError) as error:
            raise LongtapError(f"{error}\n{_RESUME}") from error
        except KeyboardInterrupt:
            say(f"Interrupted. {_RESUME}")
            raise typer.Exit(3) from None
