"""What the commands that evaluate, or that make training data, have in common."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from longtap.api.devices.sandbox import FAULTS
from longtap.cli.terminal import say
from longtap.core.errors import DeviceError, InputError, LongtapError, ModelError

Output = Annotated[
    Path | None, Option("--output", metavar="DIR", help="Where results are kept. Default: a folder in the home.")
]
SharedMemory = Annotated[
    bool, Option("--shared-memory", help="Let each episode use the skills and memory of those before it.")
]
Tasks = Annotated[list[str] | None, Option("--task", metavar="NAME", help="Only this task. * matches anything.")]
Size = Annotated[int | None, Option("--size", min=1, metavar="N", help="Items or steps, where a task can be scaled.")]
Faults = Annotated[str, Option(metavar=FAULTS.value, help=FAULTS.help)]
Images = Annotated[Path | None, Option(metavar="DIR", help="The screenshots, if they are not near PATH.")]
Split = Annotated[str | None, Option(metavar="FILE:KEY", help="Only the episodes that this list names.")]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Only a data set's first N episodes.")]

MOST_SEEDS = 10_000
_RESUME = "The same command goes on from here."


def seeds_of(text: str) -> tuple[int, ...]:
    spans = [re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", part) for part in text.split(",")]
    ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0) for span in spans]
    if not all(ranges) or sum(map(len, ranges)) > MOST_SEEDS:
        raise InputError(f'--seeds takes up to {MOST_SEEDS:,} seeds, such as 0-4 or 1,7, and not "{text}".')
    return tuple(dict.fromkeys(seed for each in ranges for seed in each))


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
            raise Exit(3) from None
