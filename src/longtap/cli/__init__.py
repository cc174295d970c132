"""The command line. Each command imports what it needs when it runs, so that `--help` answers at once."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from longtap.cli import doctor, evaluating, exporting, inspecting, memory, reporting, running, serving, training
from longtap.cli.commands import add_commands
from longtap.core.errors import InputError, LongtapError

app = typer.Typer(
    help="A GUI agent for long, repetitive jobs on Android and the web.",
    epilog="Exit status: 0 done, 1 failed or partly done, 2 bad usage or input, 3 paused for a person.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
add_commands(
    app,
    running.demo,
    running.run,
    running.resume,
    inspecting.plan,
    inspecting.check,
    inspecting.look,
    inspecting.runs,
    inspecting.search,
    reporting.report,
    exporting.export,
    training.data,
    training.evolve,
    serving.mcp,
    doctor.doctor,
)
app.add_typer(memory.app)
app.add_typer(evaluating.app, name="eval")
app.add_typer(training.app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"longtap {version('longtap')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def _before_last_collection() -> None:
    """Freezing spares a search of every library for cycles, but PyTorch's Triton reports frozen objects as leaks."""
    if "torch" in sys.modules:
        gc.unfreeze()
    else:
        gc.freeze()


def main() -> None:
    # A screen or a table is many small objects in no cycle, and by default they are searched for one again and again.
    gc.set_threshold(10_000, 4, 4)
    atexit.register(_before_last_collection)
    # A screen's text is in any script, and a pipe on Windows would take only the local one.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="longtap")
    except LongtapError as error:
        from longtap.cli.terminal import say

        say(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
