"""Starts a run."""

import asyncio
from collections.abc import Callable, Iterable

from longtap.agent.settings import Settings
from longtap.api.answers import AnswerType
from longtap.api.asking import Ask, Person
from longtap.api.blocking import blocking
from longtap.api.defaults import choose_model, with_defaults
from longtap.api.devices.given import DeviceGiven, lender_of
from longtap.api.functions import FunctionsGiven, read_functions, require_plain
from longtap.api.inputs import (
    Data,
    SecretsGiven,
    Task,
    read_allowed,
    read_secrets,
    read_task,
    read_variables,
    require_sound,
)
from longtap.api.job import Job, OnEvent, using_learned
from longtap.api.opening import using_model
from longtap.api.output import Output, OutputPath
from longtap.api.planning import start, why_steps_need_a_model, why_words_need_a_model
from longtap.api.results import Result
from longtap.api.setup import Setup, stored_form
from longtap.core.errors import InputError
from longtap.core.model import Model
from longtap.core.values import Value
from longtap.journal.events import Given
from longtap.journal.home import delete_run, new_run_folder
from longtap.journal.log import JournalWriter
from longtap.program.syntax import Program


async def arun[Answer = Value](
    task: Task,
    *,
    device: DeviceGiven,
    model: str | Model | None = None,
    base_url: str | None = None,
    data: Data | None = None,
    variables: Data | None = None,
    secrets: SecretsGiven = (),
    allow: Iterable[str] = (),
    output: OutputPath = None,
    outcomes: OutputPath = None,
    ask: Ask | None = None,
    functions: FunctionsGiven = (),
    answer_type: type[Answer] | None = None,
    settings: Settings | None = None,
    confirm: Callable[[str], bool] | None = None,
    on_event: OnEvent | None = None,
    stop: asyncio.Event | None = None,
) -> Result[Answer]:
    """Carry out a task in words, a `.steps` file or a parsed program.

    `device` may be a URL. `data` maps names to tables, as files or as lists of records. `confirm` is shown a planned
    program before its first action. Once `stop` is set, the run pauses before its next item. The program's
    expressions may call `functions`, and its answer is held to `answer_type`, which is any type that pydantic takes.
    `allow` adds sites and folders, `output` and `outcomes` name files to write, and `ask` answers the `ask` steps.

    Bad input raises `InputError` before any action. Whatever goes wrong later is in the result.
    """
    name, given = read_task(task)
    hidden, device = read_secrets(secrets), lender_of(device)
    values = read_variables(data, variables, hidden)
    callables, answer = read_functions(functions), AnswerType(answer_type)
    require_plain(on_event=on_event, confirm=confirm, ask=ask)
    settings = with_defaults(settings or Settings(), model, base_url)
    model, base_url = choose_model(model, base_url)
    words = given + answer.request if isinstance(given, str) else ""
    if isinstance(given, Program):
        require_sound(given, values, callables)

    setup = Setup(
        stored_form(device),
        model if isinstance(model, str) else None,
        base_url,
        tuple(hidden.values),
        settings,
        tuple(callables),
        hidden.places,
        read_allowed(allow),
        Output.beside((data or {}).values()).changed_to(output, outcomes),
    )
    inputs = Given(given.source if isinstance(given, Program) else "", values)
    with using_learned(settings) as learned:
        if isinstance(given, Program):
            need = why_steps_need_a_model(given, learned)
        else:
            need = why_words_need_a_model(words, values, callables, settings, learned)
        if need and model is None:
            raise InputError(need)
        async with using_model(model, base_url, is_needed=bool(need)) as opened:
            folder = new_run_folder()
            try:
                with JournalWriter(folder, hidden) as journal:
                    job = Job(journal, on_event, callables, inputs, Person(ask))
                    job.begin(words, name, device.today(), setup)
                    await job.drive(device, opened, learned, lambda runner: start(runner, inputs, confirm), stop)
            except InputError:
                # A run that was refused its device must not become the latest one.
                if job.session is None:
                    delete_run(folder)
                raise
    return answer.hold(job.result(values, setup.output))


run = blocking(arun)
