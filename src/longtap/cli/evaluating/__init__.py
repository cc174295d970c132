"""`longtap eval NAME`. The name decides whether the options are those of a data set or of a suite of live tasks."""

from typing import Any

import typer
from typer.core import TyperGroup

from longtap.cli.commands import add_commands
from longtap.cli.evaluating.androidworld import androidworld
from longtap.cli.evaluating.offline import offline
from longtap.cli.evaluating.online import online
from longtap.core.errors import InputError


class _Benchmarks(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        from longtap.evaluation.datasets import DATASETS
        from longtap.evaluation.online.suites import SUITES

        if cmd_name in self._own_commands():
            return super().get_command(ctx, cmd_name)
        if cmd_name in DATASETS:
            return super().get_command(ctx, "offline")
        if cmd_name in SUITES or cmd_name.endswith(".py"):
            return super().get_command(ctx, "online")
        names = ", ".join([*DATASETS, *SUITES, *self._own_commands()])
        raise InputError(f'"{cmd_name}" is not a benchmark. Choose from: {names}, or FILE.py.')

    def _own_commands(self) -> list[str]:
        return [name for name in self.commands if name not in ("offline", "online")]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        from longtap.evaluation.datasets import DATASETS
        from longtap.evaluation.online.suites import SUITES

        with formatter.section("Recorded episodes (longtap eval NAME PATH, with --model or --predictions)"):
            formatter.write_text(", ".join(DATASETS))
        with formatter.section("Live tasks (longtap eval NAME, with --model or --oracle)"):
            formatter.write_text(f"{', '.join(SUITES)}, or a FILE.py of your own tasks")
        with formatter.section("With a harness of its own (longtap eval NAME --model ...)"):
            formatter.write_text(", ".join(self._own_commands()))


app = typer.Typer(
    cls=_Benchmarks,
    help="Measure a model or a method on a benchmark.",
    epilog="longtap eval NAME --help lists its options.",
    no_args_is_help=True,
    subcommand_metavar="NAME [ARGS]...",
)
add_commands(app, offline, online, androidworld)
