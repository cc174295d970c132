"""What the training commands have in common."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from longtap.cli.terminal import say
from longtap.core.errors import LongtapError, MissingExtraError

Folder = Annotated[
    Path, Option("--output", metavar="DIR", help="A new folder, or that of a stopped try to go on with.")
]
BaseModel = Annotated[
    str,
    Option("--model", metavar="NAME", help="The model to start from: a hub name, a folder, or an adapter's folder."),
]
Changes = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting, such as lr=1e-4.")]
Verifier = Annotated[
    str | None,
    Option(
        "--verifier", metavar="PROVIDER:NAME", help="Names and checks what a failed run reached, if no checker did."
    ),
]
LookBackShare = Annotated[
    float, Option("--look-back-share", metavar="SHARE", help="Of the training steps. 0 writes no look-backs.")
]


@contextmanager
def importing_extra() -> Iterator[None]:
    """These imports make very many objects that last, and searching them for garbage would take over a second."""
    if not all(map(find_spec, ("accelerate", "matplotlib", "peft", "torch", "transformers"))):
        raise MissingExtraError("Training", "train")
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def resumable() -> Iterator[None]:
    import torch

    try:
        yield
    except KeyboardInterrupt:
        say("Interrupted. The same command goes on from the last checkpoint.")
        raise Exit(3) from None
    except torch.OutOfMemoryError as error:
        raise LongtapError("The accelerator's memory is full. Lower max_pixels or group, or train a LoRA.") from error


def show_step(figures: dict[str, float], steps: int) -> None:
    shown = "".join(f", {name} {figures[name]:.3f}" for name in ("loss", "reward", "right", "kl") if name in figures)
    minutes = figures["seconds"] * (steps - figures["step"]) / 60
    say(f"step {figures['step']:.0f} of {steps}{shown}, about {minutes:.0f} min left")
