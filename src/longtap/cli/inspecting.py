"""The commands that change nothing: plan, check, look, runs and search."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from longtap.cli import device_options as d
from longtap.cli import options as o
from longtap.cli import settings_options as so
from longtap.cli.terminal import output, output_json, say
from longtap.core.errors import InputError


def plan(
    task: Annotated[str, Argument(metavar="TASK", help="The task in words.")],
    device: d.AnyDevice,
    inputs: o.Inputs,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    no_vision: so.NoVision = False,
) -> None:
    """Print the program for a task, to read, edit and keep."""
    import longtap

    program = longtap.plan(task, model=model, base_url=base_url, device=device, vision=not no_vision, **inputs)
    output(program.rstrip())


def check(file: Annotated[Path, Argument(metavar="FILE.steps")], inputs: o.Inputs) -> None:
    """Check a program's syntax and variables, and name the lines that need a model."""
    from longtap.api.inputs import read_program, read_variables, require_sound
    from longtap.core.secrets import Secrets
    from longtap.program import needs_model

    program = read_program(file)
    variables = read_variables(inputs["data"], inputs["variables"], Secrets())
    require_sound(program, variables | {name.partition("@")[0]: "" for name in inputs["secrets"]})
    steps = needs_model(program)
    output(f"{file} is sound. " + ("These lines need a model:" if steps else "It needs no model."))
    for step in steps:
        output(f"  line {step.line}: {step.source}")


def look(
    device: d.AnyDevice,
    file: Annotated[
        Path | None, Option(metavar="DUMP.xml|SHOT.png", help="A saved Android dump or screenshot.")
    ] = None,
    screenshot: Annotated[Path | None, Option(metavar="FILE.jpg", help="Also save the screenshot.")] = None,
    as_json: o.Json = False,
) -> None:
    """List the elements that the agent sees."""
    import longtap
    from longtap.core.listing import list_screen

    if file and device:
        raise InputError("Look at a file or at a device, not at both.")
    screen = longtap.look_at_file(file) if file else longtap.look(d.required(device))
    if screenshot:
        if not screen.image:
            raise InputError("This screen has no screenshot to save.")
        try:
            screenshot.write_bytes(screen.image)
        except OSError as error:
            raise InputError(f"Cannot write {screenshot}: {error.strerror}.") from error
    if not as_json:
        output(list_screen(screen))
        return
    elements = [
        {"role": e.role, "label": e.label, "box": list(e.box), "value": e.value, "states": sorted(e.states)}
        for e in screen.elements
    ]
    output_json({"app": screen.app, "location": screen.location, "title": screen.title, "elements": elements})


def runs(
    most: Annotated[int, Option("--last", min=1, metavar="N", help="How many to list.")] = 20,
    delete: Annotated[list[str] | None, Option("--delete", metavar="RUN", help="Delete this run.")] = None,
    prune: Annotated[
        float | None, Option("--prune", min=0, metavar="DAYS", help="Delete the done runs older than this.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """List the stored runs, latest first, or delete some."""
    from longtap.api import results

    if delete or prune is not None:
        deleted = results.delete(*(delete or ())) + ([] if prune is None else results.prune(prune))
        if as_json:
            output_json({"deleted": deleted})
        say("\n".join(f"Deleted {run}" for run in deleted) or "No done run is that old.")
        return
    found = results.runs(most)
    if as_json:
        output_json({"runs": found})
    elif not found:
        say("There are no runs yet. Try: longtap demo")
    else:
        output(f"{'RUN':<24}{'STARTED':<18}{'STATUS':<13}{'ITEMS':>5}{'CALLS':>7}  TASK")
        for run in found:
            started = f"{run.started.astimezone():%Y-%m-%d %H:%M}"
            counts = f"{run.items_done:>5}{run.model_calls:>7}"
            output(f"{run.run:<24}{started:<18}{run.status:<13}{counts}  {run.name[:60]}")


def search(
    arguments: Annotated[list[str], Argument(metavar='[RUN] "WORDS"', help="RUN is the latest by default.")],
    most: Annotated[int, Option("--top", min=1, metavar="N", help="How many to list.")] = 8,
    as_json: o.Json = False,
) -> None:
    """Find the frames of a run that showed these words."""
    from longtap.api import results

    *run, words = arguments
    if len(run) > 1:
        raise InputError('Put the words in quotes, as in: longtap search "error code"')
    hits = results.search(words, run[0] if run else None, most)
    if as_json:
        output_json({"hits": hits})
        return
    for hit in hits:
        output(f"frame {hit.frame:<6}{hit.page}: {' / '.join(hit.text.splitlines())}")
    if not hits:
        say("No frame has these words.")
