"""The command that writes a run's report."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from longtap.cli import options as o
from longtap.cli.terminal import output


def report(
    run: o.RunId = None,
    file: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.html", help="Default: report.html in the run's folder.")
    ] = None,
    and_open: Annotated[bool, Option("--open", help="Also open it in your browser.")] = False,
) -> None:
    """Write one HTML file that shows what happened in a run, and print its path."""
    from longtap.report import write_report

    path = write_report(run, file)
    output(str(path))
    if and_open:
        typer.launch(path.as_uri())
