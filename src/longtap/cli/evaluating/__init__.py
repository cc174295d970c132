"""`longtap eval NAME`. The name decides whether the options are those of a data set or of a suite of live tasks."""

from typing import Any

import typer
from typer.core import TyperGroup

from longtap.cli.evaluating.offline import offline


class _Benchmarks(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        from longtap.evaluation.datasets import DATASETS

        return super().get_command(ctx, "offline") if cmd_name in DATASETS else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        from longtap.evaluation.datasets import DATASETS

        with formatter.section("Recorded episodes (longtap eval NAME PATH --model ... or --predictions FILE)"):
            formatter.write_text(", ".join(DATASETS))


app = typer.Typer(
    cls=_Benchmarks,
    help="Measure a model or a method on a benchmark.",
    no_args_is_help=True,
    subcommand_metavar="NAME [ARGS]...",
    suggest_commands=False,
)
app.command()(offline)
