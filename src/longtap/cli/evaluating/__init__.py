"""`longtap eval NAME`. The name decides whether the options are those of a data set or of a suite of live tasks."""

from typing import Any

import typer
from typer.core import TyperGroup

from longtap.cli import android_option
from longtap.cli.evaluating.androidworld import androidworld
from longtap.cli.evaluating.offline import offline
from longtap.cli.evaluating.online import online
from longtap.core.errors import InputError


class _Benchmarks(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        from longtap.evaluation.datasets import DATASETS
        from longtap.evaluation.online.suites import SUITES

        if cmd_name == "androidworld":
            return super().get_command(ctx, cmd_name)
        if cmd_name in DATASETS:
            return super().get_command(ctx, "offline")
        if cmd_name in SUITES or cmd_name.endswith(".py"):
            return super().get_command(ctx, "online")
        names = ", ".join([*DATASETS, *SUITES, "androidworld"])
        raise InputError(f'"{cmd_name}" is not a benchmark. Choose from: {names}, or FILE.py.')

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        from longtap.evaluation.datasets import DATASETS
        from longtap.evaluation.online.suites import SUITES

        with formatter.section("Recorded episodes (longtap eval NAME PATH, with --model or --predictions)"):
            formatter.write_text(", ".join(DATASETS))
        with formatter.section("Live tasks (longtap eval NAME, with --model or --oracle)"):
            formatter.write_text(f"{', '.join(SUITES)}, or a FILE.py of your own tasks")
        with formatter.section("On its own emulator (longtap eval NAME --model ...)"):
            formatter.write_text("androidworld")


app = typer.Typer(
    cls=_Benchmarks,
    help="Measure a model or a method on a benchmark.",
    epilog="longtap eval NAME --help lists its options.",
    no_args_is_help=True,
    subcommand_metavar="NAME [ARGS]...",
)
app.command()(offline)
app.command()(androidworld)
app.command(cls=android_option.Command)(online)
