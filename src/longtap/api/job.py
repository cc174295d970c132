"""What starting and resuming a run have in common: open the model and the device, run, and record the end."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress
from datetime import date

from msgspec import structs

from longtap.agent.experience.reflection import reflect
from longtap.agent.runner import Runner
from longtap.agent.safety.permissions import Permissions
from longtap.agent.session import Session
from longtap.agent.settings import Settings
from longtap.agent.skills.book import Book
from longtap.api.asking import Person
from longtap.api.devices.given import open_device
from longtap.api.lending import LOGIN_FILE, Lender, Workplace
from longtap.api.opening import using_model
from longtap.api.output import Output
from longtap.api.results import Result, result_of
from longtap.api.setup import Setup
from longtap.core.errors import (
    ContextTooLongError,
    DeclinedError,
    DeviceError,
    InputError,
    LongtapError,
    ModelError,
    NoVisionError,
    PauseError,
)
from longtap.core.model import Model
from longtap.core.secrets import without_marks
from longtap.core.values import Value
from longtap.journal.events import Begun, Ended, Entry, Given
from longtap.journal.log import JournalWriter
from longtap.journal.tally import Tally
from longtap.memory.learned import LearnedStore
from longtap.program.functions import Functions
from longtap.program.syntax import Program

type OnEvent = Callable[[Entry], None]


def using_learned(settings: Settings) -> AbstractContextManager[LearnedStore | None]:
    return nullcontext() if "skills" in settings.without else LearnedStore()


def result_at(interruption: BaseException) -> Result | None:
    """How the run stood that this cancelled, if it had begun."""
    return getattr(interruption, "result", None)


@asynccontextmanager
async def _summarizing(session: Session) -> AsyncIterator[None]:
    async with using_model(session.settings.summarizer, session.settings.summarizer_url) as model:
        summarizer = model and session.summarize_with(model)
        try:
            yield
            if summarizer:
                # The job is over, and a summary that fails now does not undo it.
                with suppress(ModelError, PauseError):
                    await summarizer.catch_up(leave=0)
        finally:
            if summarizer:
                await summarizer.cancel()


def _ended_by(error: LongtapError, has_begun: bool) -> Ended:
    awaits_person = isinstance(error, PauseError) or (isinstance(error, DeviceError) and has_begun)
    is_about_request = isinstance(error, ContextTooLongError | DeclinedError)
    outage = isinstance(error, DeviceError | ModelError) and not is_about_request
    hint = " With --no-vision, longtap sends the screen as text alone." if isinstance(error, NoVisionError) else ""
    return Ended("paused" if awaits_person else "failed", reason=f"{error}{hint}", outage=outage)


class Job:
    def __init__(
        self, journal: JournalWriter, on_event: OnEvent | None, functions: Functions, given: Given, person: Person
    ) -> None:
        self.journal, self.functions, self.given, self.person = journal, functions, given, person
        self.tally = Tally()
        self.session: Session | None = None
        for entry in journal.entries():
            self.tally.absorb(entry)
        journal.listeners.append(self.tally.absorb)
        if on_event:
            journal.listeners.append(lambda entry: on_event(without_marks(entry) if journal.secrets else entry))

    def begin(self, task: str, name: str, today: date, setup: Setup, location: str = "") -> None:
        self.journal.add(Begun(task, name, today, setup.sealed(self.journal.secrets), location))
        if self.journal.count(Begun) == 0:
            self.journal.add(self.given)
        self.journal.commit()
        self.task, self.today, self.setup = task, today, setup

    async def drive(
        self,
        device: Lender,
        model: Model | None,
        learned: LearnedStore | None,
        work: Callable[[Runner], Awaitable[Ended]],
        stop: asyncio.Event | None,
        location: str = "",
    ) -> None:
        """`work` begins once the first screen is known. Raises `InputError` if the device is not to be had."""
        journal, setup = self.journal, self.setup
        permissions = Permissions(self.given, self.task, setup.allow, journal.secrets, journal.folder / "downloads")
        place = Workplace(journal.folder, journal.secrets, location, permissions.sites)
        is_over = False
        try:
            async with (
                using_model(setup.settings.grounder, setup.settings.grounder_url) as grounder,
                open_device(device, place) as opened,
            ):
                self.session = Session(journal, opened, model, setup.settings, self.task, self.today, permissions)
                self.session.person = self.person
                self.session.offer(self.functions)
                self.session.book = Book(self.session, learned) if learned else None
                if grounder:
                    self.session.ground_with(grounder)
                async with _summarizing(self.session):
                    await self.session.stage.look()
                    ended = self._with_failures(await work(Runner(self.session, stop or asyncio.Event())))
                journal.add(ended)
                journal.commit()
                is_over = True
            await reflect(self.session, ended)
        except LongtapError as error:
            # A device that is lost while it closes does not undo the run.
            if not is_over:
                journal.add(_ended_by(error, has_begun=self.session is not None))
            if isinstance(error, InputError) and self.session is None:
                raise
        except (asyncio.CancelledError, KeyboardInterrupt) as interruption:
            if self.tally.ended is None:
                journal.add(Ended("paused", reason="Interrupted."))
            # A subclass would do, but asyncio knows a cancellation by its exact type.
            vars(interruption)["result"] = self.result({}, setup.output)
            raise
        finally:
            if self.tally.ended and self.tally.ended.status == "done":
                (journal.folder / LOGIN_FILE).unlink(missing_ok=True)

    def _with_failures(self, ended: Ended) -> Ended:
        failed = sum(closed.outcome == "failed" for closed in self.tally.items.values())
        if ended.status != "done" or not failed:
            return ended
        return Ended("partly_done", ended.answer, f"{failed} {'item' if failed == 1 else 'items'} failed.")

    def result(self, variables: dict[str, Value], output: Output, program: Program | None = None) -> Result:
        """Also writes the output. `variables` and `program` are for a process that never got as far as running."""
        if self.session and hasattr(self.session, "program"):
            variables, program = self.session.scope.visible(), self.session.program
        result = result_of(self.journal.folder, self.tally, self.journal.secrets.hide(variables))
        try:
            if program:
                output.write(result, program)
        except InputError as error:
            reason = f"{result.reason} {error} The results are kept: resume with another --output."
            return structs.replace(result, status="failed", reason=reason.strip())
        return result
