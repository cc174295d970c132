"""What starting and resuming a run have in common: open the model and the device, run, and record the end."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import date
from typing import TypeAlias

import msgspec
from msgspec import Struct

from longtap.agent.reflection import reflect
from longtap.agent.runner import Runner
from longtap.agent.session import Session
from longtap.agent.settings import Settings
from longtap.api.devices import LOGIN_FILE, AnyDevice, DeviceSpec, Workplace, open_device
from longtap.api.results import Result, result_of
from longtap.core.errors import ContextTooLongError, DeviceError, LongtapError, ModelError, NoVisionError
from longtap.core.model import Model
from longtap.core.secrets import without_marks
from longtap.core.values import Value
from longtap.journal.events import Begun, Ended, Entry
from longtap.journal.log import JournalWriter
from longtap.journal.tally import Tally
from longtap.models import open_model
from longtap.program.functions import Functions

OnEvent: TypeAlias = Callable[[Entry], None]


class Setup(Struct, frozen=True):
    """What a resume needs to open the same things. An object that the user passed in is None here."""

    device: DeviceSpec | None
    model: str | None
    base_url: str | None
    secrets: tuple[str, ...]
    settings: Settings
    functions: tuple[str, ...] = ()


@asynccontextmanager
async def using_model(model: str | Model | None, base_url: str | None) -> AsyncIterator[Model | None]:
    """A model that the user opened stays the user's to close."""
    if not isinstance(model, str):
        yield model
        return
    opened = open_model(model, base_url)
    try:
        yield opened
    finally:
        await opened.close()


@asynccontextmanager
async def _grounding(session: Session) -> AsyncIterator[None]:
    async with using_model(session.settings.grounder, session.settings.grounder_url) as model:
        if model:
            session.ground_with(model)
        yield


@asynccontextmanager
async def _summarizing(session: Session) -> AsyncIterator[None]:
    async with using_model(session.settings.summarizer, session.settings.summarizer_url) as model:
        summarizer = model and session.summarize_with(model)
        try:
            yield
            if summarizer:
                # The job is over, and a summary that fails now does not undo it.
                with suppress(ModelError):
                    await summarizer.catch_up(leave=0)
        finally:
            if summarizer:
                await summarizer.cancel()


class Job:
    def __init__(self, journal: JournalWriter, on_event: OnEvent | None, functions: Functions) -> None:
        self.journal, self.functions = journal, functions
        self.tally = Tally()
        self.session: Session | None = None
        for entry in journal.entries():
            self.tally.absorb(entry)
        journal.listeners.append(self.tally.absorb)
        if on_event:
            journal.listeners.append(lambda entry: on_event(without_marks(entry) if journal.secrets else entry))

    def begin(self, task: str, name: str, today: date, setup: Setup) -> None:
        self.journal.add(Begun(task, name, today, msgspec.to_builtins(setup)))
        self.journal.commit()
        self.task, self.today, self.settings = task, today, setup.settings

    async def drive(
        self,
        device: AnyDevice,
        model: Model | None,
        load: Callable[[Session], Awaitable[None]],
        stop: asyncio.Event | None,
        location: str = "",
    ) -> None:
        """`load` gives the session its program, once the first screen is known."""
        journal = self.journal
        try:
            async with open_device(device, Workplace(journal.folder, journal.secrets, location)) as opened:
                self.session = Session(journal, opened, model, self.settings, self.task, self.today)
                self.session.offer(self.functions)
                async with _grounding(self.session), _summarizing(self.session):
                    await self.session.stage.look()
                    await load(self.session)
                    ended = await Runner(self.session, stop or asyncio.Event()).run()
                journal.add(ended)
                journal.commit()
            if self.tally.ended and self.tally.ended.status == "done":
                (journal.folder / LOGIN_FILE).unlink(missing_ok=True)
            await reflect(self.session, ended)
        except NoVisionError as error:
            hint = "With --no-vision, longtap sends the screen as text alone."
            journal.add(Ended("failed", reason=f"{error} {hint}", outage=True))
        except LongtapError as error:
            outage = isinstance(error, DeviceError | ModelError) and not isinstance(error, ContextTooLongError)
            journal.add(Ended("failed", reason=str(error), outage=outage))
        except (asyncio.CancelledError, KeyboardInterrupt):
            if self.tally.ended is None:
                journal.add(Ended("paused", reason="Interrupted."))
            raise

    def result(self, variables: dict[str, Value]) -> Result:
        """`variables` are for a run that never got as far as its program."""
        known = self.session.scope.visible() if self.session else {}
        return result_of(self.journal.folder, self.tally, self.journal.secrets.hide(known or variables))
