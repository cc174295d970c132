"""`longtap data`, `longtap train` and `longtap evolve`."""

import typer

from longtap.cli.training import fitting
from longtap.cli.training.data import data
from longtap.cli.training.evolve import evolve

app = typer.Typer(name="train", help="Train a model on samples, score it, or merge it.", no_args_is_help=True)
for command in (fitting.sft, fitting.grpo, fitting.score, fitting.merge):
    app.command()(command)

__all__ = ["app", "data", "evolve"]
