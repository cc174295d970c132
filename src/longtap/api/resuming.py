"""Takes up a run that stopped."""

import asyncio
import json

import msgspec
from msgspec import structs

from longtap.agent.restart import Restart, find_restart
from longtap.agent.runner import item_name
from longtap.agent.session import Session
from longtap.agent.settings import Settings
from longtap.api.answers import AnswerType
from longtap.api.blocking import blocking
from longtap.api.defaults import choose_model, with_default_limits
from longtap.api.devices import DeviceGiven, DeviceSpec, device_of
from longtap.api.functions import FunctionsGiven, read_functions, require_plain
from longtap.api.inputs import SecretsGiven, read_secrets, require_model
from longtap.api.job import Job, OnEvent, Setup, using_model
from longtap.api.results import Answer, Result
from longtap.core.errors import InputError
from longtap.core.listing import clip, name_of
from longtap.core.model import Model
from longtap.journal.events import Begun, Ended, ItemClosed
from longtap.journal.home import find_run
from longtap.journal.log import Journal, JournalWriter
from longtap.program import Scope, parse


async def aresume(
    run: str | None = None,
    *,
    redo: bool = False,
    skip: bool = False,
    device: "DeviceGiven | None" = None,
    model: str | Model | None = None,
    base_url: str | None = None,
    secrets: SecretsGiven | None = None,
    functions: FunctionsGiven = (),
    answer_type: type[Answer] | None = None,
    settings: Settings | None = None,
    on_event: OnEvent | None = None,
    stop: asyncio.Event | None = None,
) -> Result[Answer]:
    """Go on with a run, by default the latest. What is not given here is as the run had it.

    If the unfinished item may already have been submitted, the run stays paused until `redo` or `skip` settles it.
    """
    if redo and skip:
        raise InputError("Give --redo or --skip, not both.")
    folder = find_run(run)
    begun, stored = last_begun(folder.name)
    hidden = read_secrets(stored.secrets if secrets is None else secrets)
    if missing := set(stored.secrets) - set(hidden.values):
        raise InputError(f"This run also needs these secrets: {', '.join(sorted(missing))}.")
    require_plain(on_event=on_event)
    callables, answer = read_functions(functions), AnswerType(answer_type)
    begun, stored = hidden.unseal((begun, stored))
    device = device_of(device) if device else stored.device
    if device is None:
        raise InputError("This run drove a device that a Python program opened. Pass it to longtap.resume again.")
    model, base_url = choose_model(model, base_url) if model else (stored.model, base_url or stored.base_url)
    setup = structs.replace(
        stored,
        device=device if isinstance(device, DeviceSpec) else None,
        model=model if isinstance(model, str) else None,
        base_url=base_url,
        settings=with_default_limits(settings or stored.settings),
    )

    with JournalWriter(folder, hidden) as journal:
        job = Job(journal, on_event, callables)
        restart = find_restart(map(hidden.unseal, journal.entries()))
        if restart is None:
            raise InputError(f"Run {folder.name} stopped before its first step. Start it again with `longtap run`.")
        if job.tally.ended and job.tally.ended.status == "done":
            return answer.hold(job.result(Scope(restart.variables_at_end, begun.today).visible()))
        if missing := set(stored.functions) - set(callables):
            raise InputError(f"Pass this run's functions to longtap.resume again: {', '.join(sorted(missing))}.")
        if skip and restart.item is None:
            raise InputError("The run stopped between items, so there is none to skip.")
        mark = restart.item_start if skip else restart.mark
        program, variables = parse(restart.source), mark.variables

        async def load(session: Session) -> None:
            session.load(program, variables, mark.cursor)
            if skip and restart.item:
                session.interpreter.skip_item()
                session.save()
                journal.add(ItemClosed(restart.item, "skipped"))

        async with using_model(model, base_url) as opened:
            require_model(program, opened is not None)
            job.begin(begun.task, begun.name, begun.today, setup)
            if restart.sent and not (redo or skip):
                journal.add(Ended("paused", reason=_question(restart)))
            else:
                await job.drive(device, opened, load, stop, mark.location)
        return answer.hold(job.result(Scope(variables, begun.today).visible()))


def last_begun(run: str | None) -> tuple[Begun, Setup]:
    with Journal(find_run(run)) as journal:
        starts = [entry.event for entry in journal.entries(Begun) if isinstance(entry.event, Begun)]
    if not starts:
        raise InputError(f"Run {journal.id} stopped before it began. Start it again with `longtap run`.")
    return starts[-1], msgspec.convert(starts[-1].setup, Setup)


def _question(restart: Restart) -> str:
    item, action = restart.item, restart.sent
    assert action is not None
    data = f" ({clip(json.dumps(item.value, ensure_ascii=False), 600)})" if item and item.value is not None else ""
    what = f"{action.kind} on {name_of(action.element)}" if action.element else action.kind
    return (
        f"The run stopped during {item_name(item) if item else 'a step'}{data}, after a {what} that may have "
        "submitted it. Look in the app, then resume with --redo to do it again or with --skip to go on without it."
    )


resume = blocking(aresume)
