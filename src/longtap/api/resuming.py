"""Takes up a run that stopped."""

import asyncio
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from msgspec import structs

from longtap.agent.resuming.restart import Restart
from longtap.agent.resuming.resumption import GoingOn, TryingAgain, Verdict
from longtap.agent.settings import Settings
from longtap.api.answers import AnswerType
from longtap.api.asking import Ask, Person
from longtap.api.blocking import blocking
from longtap.api.defaults import NO_MODEL, choose_model_again, with_defaults
from longtap.api.devices.given import DeviceGiven, lender_of
from longtap.api.devices.spec import DeviceSpec, spec_from
from longtap.api.functions import FunctionsGiven, read_functions, require_plain
from longtap.api.inputs import SecretsGiven, read_allowed, read_secrets
from longtap.api.job import Job, OnEvent, using_learned
from longtap.api.lending import Lender
from longtap.api.opening import using_model
from longtap.api.output import OutputPath
from longtap.api.planning import start, why_steps_need_a_model
from longtap.api.results import Result
from longtap.api.setup import last_begun, stored_form
from longtap.core.errors import InputError
from longtap.core.model import Model
from longtap.core.values import Value
from longtap.journal.events import Ended
from longtap.journal.home import find_run
from longtap.journal.log import JournalWriter
from longtap.program import Scope, parse


async def aresume[Answer = Value](
    run: str | None = None,
    *,
    redo: bool = False,
    skip: bool = False,
    failed: bool = False,
    items: Iterable[int] = (),
    answer: str | None = None,
    allow: Iterable[str] = (),
    output: OutputPath = None,
    outcomes: OutputPath = None,
    ask: Ask | None = None,
    show: bool = False,
    device: DeviceGiven | None = None,
    model: str | Model | None = None,
    base_url: str | None = None,
    secrets: SecretsGiven | None = None,
    functions: FunctionsGiven = (),
    answer_type: type[Answer] | None = None,
    settings: Settings | None = None,
    confirm: Callable[[str], bool] | None = None,
    on_event: OnEvent | None = None,
    stop: asyncio.Event | None = None,
) -> Result[Answer]:
    """Go on with a run, by default the latest. What is not given here is as the run had it.

    If the unfinished item may already have been submitted, the run stays paused until `redo` or `skip` settles it.
    `failed` tries the items that were set aside, or the `items` among them. `answer` is for a waiting `ask`.
    """
    if redo and skip:
        raise InputError("Give --redo or --skip, not both.")
    folder = find_run(run)
    begun, stored = last_begun(folder.name)
    hidden = read_secrets(stored.secrets if secrets is None else secrets, stored.places)
    if missing := set(stored.secrets) - set(hidden.values):
        raise InputError(f"This run also needs these secrets: {', '.join(sorted(missing))}.")
    require_plain(on_event=on_event, confirm=confirm, ask=ask)
    callables, typed = read_functions(functions), AnswerType(answer_type)
    begun, stored, settings = hidden.unseal((begun, stored, settings))
    model, base_url = choose_model_again(model, base_url, stored.model, stored.base_url)
    setup = structs.replace(
        stored,
        model=model if isinstance(model, str) else None,
        base_url=base_url,
        places=hidden.places,
        allow=(*stored.allow, *read_allowed(allow)),
        output=stored.output.changed_to(output, outcomes),
        settings=with_defaults(settings or stored.settings, model or NO_MODEL, base_url),
    )

    verdict: Verdict = "redo" if redo else "skip" if skip else None

    with JournalWriter(folder, hidden) as journal, using_learned(setup.settings) as learned:
        restart = Restart(map(hidden.unseal, journal.entries()))
        job = Job(journal, on_event, callables, restart.given, Person(ask, answer))
        status = job.tally.ended and job.tally.ended.status
        variables = Scope(
            restart.latest.variables if restart.source else restart.given.variables, begun.today
        ).visible()
        # A question about failed items stands until it is answered.
        retrying = bool(
            failed or items or (stored.retrying and status != "partly_done") or (verdict and status == "partly_done")
        )
        if status == "done" or (status == "partly_done" and not retrying):
            return typed.hold(job.result(variables, setup.output, parse(restart.source)))
        if missing := set(stored.functions) - set(callables):
            raise InputError(f"Pass this run's functions to longtap.resume again: {', '.join(sorted(missing))}.")
        device = _device_again(device, stored.device)
        way = _way_on(restart, verdict, begun.today, device, set(items) if retrying else None)
        setup = structs.replace(setup, device=stored_form(device), retrying=isinstance(way, TryingAgain))
        if show and isinstance(device, DeviceSpec) and hasattr(device, "show"):
            device = structs.replace(device, show=True)

        async with using_model(model, base_url) as opened:
            if opened is None and way and (need := why_steps_need_a_model(way.program, learned)):
                raise InputError(need)
            if opened is None and not way and not restart.given.program:
                raise InputError("A task in words needs a model. Give one with --model.")
            job.begin(begun.task, begun.name, begun.today, setup, way.location if way else "")
            if way is None:
                await job.drive(device, opened, learned, lambda runner: start(runner, restart.given, confirm), stop)
            elif way.question:
                journal.add(Ended("paused", reason=way.question))
            else:
                await job.drive(device, opened, learned, way.run, stop, way.location)
    return typed.hold(job.result(variables, setup.output, way.program if way else None))


def _way_on(
    restart: Restart, verdict: Verdict, today: date, device: Lender, retried: set[int] | None
) -> GoingOn | TryingAgain | None:
    """None if the run stopped before its first step."""
    if not restart.source:
        return None
    if retried is None or not restart.failed:
        return GoingOn(restart, verdict, today)
    if not (restart.latest.cursor and restart.latest.cursor.finished):
        raise InputError("The run has not reached its end. Finish it with `longtap resume`, then try the failed items.")
    return TryingAgain(restart, verdict, retried, device.relocate)


def _device_again(given: DeviceGiven | None, stored: dict[str, Any] | None) -> Lender:
    if not given:
        if stored is None:
            raise InputError("This run borrowed its device. Pass that to longtap.resume again, or resume it over MCP.")
        return spec_from(stored)
    device = lender_of(given)
    if stored and isinstance(device, DeviceSpec) and type(device).__name__ != stored["type"]:
        raise InputError(f"This run was made on {stored['type']}, and cannot move to {type(device).__name__}.")
    return device


resume = blocking(aresume)
