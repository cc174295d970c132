"""`longtap train`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from longtap.cli import options as o
from longtap.cli.evaluating.shared import counting
from longtap.cli.terminal import output, output_json
from longtap.cli.training import shared as s
from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap.training.recipe import Method
    from longtap.training.scoring import StepOutcome

Data = Annotated[list[Path], Argument(metavar="DATA...", help="Folders that `longtap data` wrote, or their files.")]


def _trainer(method: Method, summary: str, presets: str) -> Callable[..., None]:
    def command(
        data: Data,
        model: s.BaseModel,
        folder: s.Folder,
        preset: Annotated[str, Option(metavar="NAME", help=presets)] = "lora",
        changes: s.Changes = None,
        as_json: o.Json = False,
    ) -> None:
        from longtap.training.recipe import recipe_of

        recipe = recipe_of(method, preset, o.pairs("--set", changes))
        with s.importing_extra():
            from longtap.training.training import CURVES_FILE, train
        with s.resumable():
            trained = train(method, model, data, recipe, folder, s.show_step)
        if trained and as_json:
            output_json(trained)
        elif trained:
            output(f"Trained for {trained.steps:,} steps on {trained.samples:,} samples.")
            output(f"Curves: {folder / CURVES_FILE}")
            output(f"Use it with: --model {trained.model} {trained.flags}".strip())

    command.__name__, command.__doc__ = method, summary
    return command


sft = _trainer("sft", "Teach a model the samples' replies.", "lora, pal-ui, se-ga or small.")
grpo = _trainer("grpo", "Reward a model's own replies for doing what the samples do.", "lora, se-ga or small.")


def score(
    data: Data,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    max_reply: Annotated[int, Option(min=1, metavar="N", help="The most tokens in a reply.")] = 512,
    as_json: o.Json = False,
) -> None:
    """Measure a model's step success on the held-out samples."""
    import asyncio

    from longtap.api.defaults import choose_model
    from longtap.api.opening import using_model
    from longtap.evaluation.markdown import percent, table
    from longtap.training.rows import TEST_FILE, read_examples
    from longtap.training.scoring import play_steps, successes

    examples = read_examples(data, TEST_FILE)

    async def play() -> list[StepOutcome]:
        async with using_model(*choose_model(model, base_url)) as opened:
            if opened is None:
                raise InputError("Say what to score: --model PROVIDER:NAME.")
            with counting("turns", len(examples)) as advance:
                return await play_steps(opened, examples, max_reply, advance)

    found = successes(asyncio.run(play()))
    rows = [
        [name.replace("_", "-"), f"{of.right} of {of.steps}", percent(of.rate, of.interval)]
        for name, of in found.items()
    ]
    output_json(found) if as_json else output(table([["Steps", "Right", "Success, % (95% interval)"], *rows]))


def merge(
    adapter: Annotated[Path, Argument(metavar="ADAPTER", help="The folder that a LoRA training wrote.")],
    folder: Annotated[Path, Option("--output", metavar="DIR", help="A new folder.")],
) -> None:
    """Fold an adapter into its base model, for a model server."""
    with s.importing_extra():
        from longtap.training import loading
    loading.merge(adapter, folder)
    output(f"The whole model is in {folder}")
