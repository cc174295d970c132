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
    start: o.Start = None,
    faults: o.Faults = "",
    data: o.Data = None,
    var: o.Var = None,
    secret: o.Secret = None,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    no_vision: o.NoVision = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Run the plan without showing it first.")] = False,
    allow: o.Allow = None,
    keep_going: o.KeepGoing = False,
    output: o.Output = None,
    outcomes: o.Outcomes = None,
    max_actions: o.MaxActions = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_minutes: o.MaxMinutes = None,
    max_passes: o.MaxPasses = None,
    max_failures: o.MaxFailures = None,
    history: o.History = "full",
    without: o.Without = None,
    memory: o.Memory = None,
    compact: o.Compact = False,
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
    device = o.seeded(device, seed, faults, start)
    settings = longtap.Settings(
        o.limits(max_actions, max_calls, max_tokens, max_minutes, max_passes, max_failures),
        keep_going=keep_going,
        vision=not no_vision,
        history=cast(Any, history),
        without=cast(Any, tuple(without or ())),
        memory=longtap.MemorySettings.of(o.pairs("--memory", memory)),
        compact=compact,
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
            allow=allow or (),
            output=output,
            outcomes=outcomes,
            ask=progress.ask if _has_keyboard() else None,
            confirm=progress.confirm if _has_keyboard() and not yes else None,
            on_event=progress.absorb,
            stop=stop,
        )
    )
    finish(result, as_json)


def resume(
    run: o.RunId = None,
    redo: Annotated[bool, Option("--redo", help="Do the unfinished item again.")] = False,
    skip: Annotated[bool, Option("--skip", help="Go on without the unfinished item.")] = False,
    failed: Annotated[bool, Option("--failed", help="Try the items that --keep-going set aside.")] = False,
    item: Annotated[list[int] | None, Option("--item", metavar="N", help="Only this one of the failed items.")] = None,
    answer: Annotated[str | None, Option("--answer", metavar="TEXT", help="The reply to a waiting ask.")] = None,
    secret: o.Secret = None,
    show: o.Show = False,
    android: o.AndroidSerial = None,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    no_vision: o.NoVision = False,
    allow: o.Allow = None,
    keep_going: o.KeepGoing = False,
    output: o.Output = None,
    outcomes: o.Outcomes = None,
    max_actions: o.MaxActions = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_minutes: o.MaxMinutes = None,
    max_passes: o.MaxPasses = None,
    max_failures: o.MaxFailures = None,
    as_json: o.Json = False,
) -> None:
    """Go on with a run that stopped."""
    from msgspec import structs

    import longtap
    from longtap.api.resuming import last_begun
    from longtap.cli.watching import finish, watch

    setup = last_begun(run)[1]
    stored = setup.settings
    settings = structs.replace(
        stored,
        limits=o.limits(max_actions, max_calls, max_tokens, max_minutes, max_passes, max_failures),
        vision=stored.vision and not no_vision,
        keep_going=stored.keep_going or keep_going,
    )
    result = watch(
        lambda progress, stop: longtap.aresume(
            run,
            redo=redo,
            skip=skip,
            failed=failed,
            items=item or (),
            answer=answer,
            secrets=[*setup.secrets, *(secret or ())],
            show=show,
            confirm=progress.confirm if _has_keyboard() else None,
            device=None if android is None else longtap.Android(android),
            model=model,
            base_url=base_url,
            settings=settings,
            allow=allow or (),
            output=output,
            outcomes=outcomes,
            ask=progress.ask if _has_keyboard() else None,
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


def _has_keyboard() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())
