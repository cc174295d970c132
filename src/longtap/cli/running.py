"""The commands that act: run, resume and demo."""

from functools import partial
from typing import Annotated, Any

from msgspec import structs
from typer import Argument, Option

from longtap.cli import device_options as d
from longtap.cli import options as o
from longtap.cli import settings_options as so
from longtap.cli.commands import From
from longtap.cli.terminal import say


def _reach(
    allow: Annotated[
        list[str] | None, Option(metavar="HOST", help="Another site to visit, or a ./folder to upload from.")
    ] = None,
    output: Annotated[
        str | None,
        Option(metavar="FILE", help="Write what was gathered, or else each item's outcome: CSV, JSON or xlsx."),
    ] = None,
    outcomes: Annotated[str | None, Option(metavar="FILE", help="Write each item's outcome.")] = None,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
) -> dict[str, Any]:
    return {"allow": allow or (), "output": output, "outcomes": outcomes, "model": model, "base_url": base_url}


Reach = Annotated[dict[str, Any], From(_reach)]
"""What a run may call, visit and write."""


def run(
    task: Annotated[str, Argument(metavar="TASK", help="The task in words, or a .steps file.")],
    device: d.Device,
    inputs: o.Inputs,
    reach: Reach,
    settings: so.Settings,
    yes: Annotated[bool, Option("--yes", "-y", help="Run the plan without showing it first.")] = False,
    as_json: o.Json = False,
) -> None:
    """Carry out a task in words, or a program."""
    import longtap
    from longtap.cli.watching import finish, watch

    start = partial(longtap.arun, task, device=device, settings=settings, **inputs, **reach)
    finish(watch(start, confirms=not yes), as_json)


def resume(
    *,
    run: o.RunId = None,
    redo: Annotated[bool, Option("--redo", help="Do the unfinished item again.")] = False,
    skip: Annotated[bool, Option("--skip", help="Go on without the unfinished item.")] = False,
    failed: Annotated[bool, Option("--failed", help="Try the items that --keep-going set aside.")] = False,
    item: Annotated[list[int] | None, Option("--item", metavar="N", help="Only this one of the failed items.")] = None,
    answer: Annotated[str | None, Option("--answer", metavar="TEXT", help="The reply to a waiting ask.")] = None,
    secret: o.Secret = None,
    reach: Reach,
    no_vision: so.NoVision = False,
    keep_going: so.KeepGoing = False,
    limits: so.Limits,
    show: d.Show = None,
    device: d.AnyDevice,
    as_json: o.Json = False,
) -> None:
    """Go on with a run that stopped. It keeps its device, unless one is named here."""
    import longtap
    from longtap.api.setup import last_begun
    from longtap.cli.watching import finish, watch

    setup = last_begun(run)[1]
    stored = setup.settings
    settings = structs.replace(
        stored, limits=limits, vision=stored.vision and not no_vision, keep_going=stored.keep_going or keep_going
    )
    start = partial(
        longtap.aresume,
        run,
        redo=redo,
        skip=skip,
        failed=failed,
        items=item or (),
        answer=answer,
        secrets=[*setup.secrets, *(secret or ())],
        show=bool(show),
        device=device,
        settings=settings,
        **reach,
    )
    finish(watch(start), as_json)


def demo(show: d.Show = None, as_json: o.Json = False) -> None:
    """Run a whole job on the bundled sandbox phone. It needs no key."""
    from pathlib import Path

    import longtap
    from longtap import sandbox
    from longtap.cli.watching import finish, watch

    say("This is the program. All of its steps are exact, so it uses no model.\n")
    say(sandbox.DEMO_PROGRAM.read_text("utf-8"))
    phone = longtap.Sandbox(show=bool(show))
    result = watch(partial(longtap.arun, sandbox.DEMO_PROGRAM, device=phone, model="none", data=sandbox.DEMO_DATA))
    if result.status == "done":
        if faults := sandbox.check_demo(sandbox.Sandbox(state_file=phone.state_file(Path(result.folder)))):
            result = structs.replace(result, status="failed", reason=" ".join(faults))
        else:
            say("The phone's stored state was checked, and is right.")
    finish(result, as_json)
