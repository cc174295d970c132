"""The commands that act: run, resume and demo."""

import sys
from typing import Annotated, Any, cast

from typer import Argument, Option

from longtap.cli import options as o
from longtap.cli.terminal import say


def run(
    task: Annotated[str, Argument(metavar="TASK", help="The task in words, or a .steps file.")],
    web: o.WebUrl = None,
    android: o.AndroidSerial = None,
    sandbox: o.UseSandbox = False,
    seed: o.Seed = None,
    faults: o.Faults = "",
    data: o.Data = None,
    var: o.Var = None,
    secret: o.Secret = None,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    no_vision: o.NoVision = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Run the plan without showing it first.")] = False,
    max_actions: o.MaxActions = None,
    history: o.History = "full",
    without: o.Without = None,
    memory: o.Memory = None,
    counter_call: o.CounterCall = False,
    summarizer: o.Summarizer = None,
    summarizer_url: o.SummarizerUrl = None,
    grounder: o.Grounder = None,
    grounder_url: o.GrounderUrl = None,
    grounder_form: o.GrounderForm = None,
    show: o.Show = False,
    profile: o.Profile = None,
    cdp: o.Cdp = None,
    viewport: o.Viewport = o.DEFAULT_VIEWPORT,
    as_json: o.Json = False,
) -> None:
    """Carry out a task in words, or a program."""
    import longtap
    from longtap.cli.watching import finish, watch

    device = o.required(o.chosen_device(web, android, sandbox, show, profile, cdp, viewport))
    device = o.seeded(device, seed, faults)
    settings = longtap.Settings(
        longtap.Limits(max_actions),
        vision=not no_vision,
        history=cast(Any, history),
        without=cast(Any, tuple(without or ())),
        memory=longtap.MemorySettings.of(o.pairs("--memory", memory)),
        counter_call=counter_call,
        summarizer=summarizer,
        summarizer_url=o.server_of(summarizer, summarizer_url, model, base_url),
        grounder=grounder,
        grounder_url=o.server_of(grounder, grounder_url, model or grounder, base_url),
        grounder_form=grounder_form,
    )
    result = watch(
        lambda progress, stop: longtap.arun(
            task,
            device=device,
            model=model,
            base_url=base_url,
            data=o.pairs("--data", data),
            variables=o.pairs("--var", var),
            secrets=secret or (),
            settings=settings,
            confirm=progress.confirm if sys.stdin and sys.stdin.isatty() and not yes else None,
            on_event=progress.absorb,
            stop=stop,
        )
    )
    finish(result, as_json)


def resume(
    run: o.RunId = None,
    redo: Annotated[bool, Option("--redo", help="Do the unfinished item again.")] = False,
    skip: Annotated[bool, Option("--skip", help="Go on without the unfinished item.")] = False,
    android: o.AndroidSerial = None,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    no_vision: o.NoVision = False,
    max_actions: o.MaxActions = None,
    as_json: o.Json = False,
) -> None:
    """Go on with a run that stopped."""
    from msgspec import structs

    import longtap
    from longtap.api.resuming import last_begun
    from longtap.cli.watching import finish, watch

    stored = last_begun(run)[1].settings
    settings = structs.replace(stored, limits=longtap.Limits(max_actions), vision=stored.vision and not no_vision)
    result = watch(
        lambda progress, stop: longtap.aresume(
            run,
            redo=redo,
            skip=skip,
            device=None if android is None else longtap.Android(android),
            model=model,
            base_url=base_url,
            settings=settings,
            on_event=progress.absorb,
            stop=stop,
        )
    )
    finish(result, as_json)


def demo(show: o.Show = False, as_json: o.Json = False) -> None:
    """Run a whole job on the bundled sandbox phone. It needs no key."""
    from pathlib import Path

    from msgspec import structs

    import longtap
    from longtap import sandbox
    from longtap.cli.watching import finish, watch

    say("This is the program. All of its steps are exact, so it uses no model.\n")
    say(sandbox.DEMO_PROGRAM.read_text("utf-8"))
    phone = longtap.Sandbox(show=show)
    result = watch(
        lambda progress, stop: longtap.arun(
            sandbox.DEMO_PROGRAM,
            device=phone,
            model="none",
            data=sandbox.DEMO_DATA,
            on_event=progress.absorb,
            stop=stop,
        )
    )
    if result.status == "done":
        if faults := sandbox.check_demo(sandbox.Sandbox(state_file=phone.state_file(Path(result.folder)))):
            result = structs.replace(result, status="failed", reason=" ".join(faults))
        else:
            say("The phone's stored state was checked, and is right.")
    finish(result, as_json)
