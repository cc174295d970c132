"""Runs one episode. This is all that a worker does, in a process here or on another machine."""

import asyncio
import inspect
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from msgspec import Struct, structs

from longtap.agent.settings import Settings
from longtap.api.defaults import NO_MODEL
from longtap.api.results import Result
from longtap.api.running import arun
from longtap.core.errors import DeviceError, InputError, LongtapError
from longtap.core.model import estimate_tokens
from longtap.evaluation.folder import using_home
from longtap.evaluation.online.attempt import Attempt, Conditions
from longtap.evaluation.online.suites import tasks_of
from longtap.journal.events import Called, Ended
from longtap.journal.log import Journal
from longtap.program import parse

MOST_FAULTS = 5


class Player(Struct, frozen=True):
    model: str | None = None
    base_url: str | None = None
    oracle: bool = False
    """Run each task's own program. A model then only mends the steps that fail."""


class Order(Struct, frozen=True):
    suite: str
    task: str
    variant: str
    conditions: Conditions
    """Its folder is the evaluation's."""
    player: Player
    settings: Settings
    shared_home: str = ""
    """The name of a home that other episodes use too. Without one, nothing is carried between episodes."""


class Outcome(Struct, frozen=True):
    variant: str
    task: str
    seed: int
    success: bool = False
    false_done: bool = False
    """The run said that it was done, and the check says otherwise."""
    outage: bool = False
    """The model's server or the device failed, so the episode says nothing of the method."""
    status: str = "failed"
    reason: str = ""
    faults: tuple[str, ...] = ()
    actions: int = 0
    model_calls: int = 0
    fixed_tokens: int = 0
    dynamic_tokens: int = 0
    output_tokens: int = 0
    tokens_estimated: bool = False
    seconds: float = 0
    folder: str = ""
    goal: str = ""
    reached: str = ""
    """Another goal, which a failed run did meet."""

    @property
    def key(self) -> tuple[str, str, int]:
        return self.variant, self.task, self.seed


def try_task(order: Order) -> Outcome:
    (episodes := order.conditions.folder / "episodes").mkdir(parents=True, exist_ok=True)
    # A new folder each time, so that an episode that is run again gains nothing from its first try.
    name = "".join(filter(str.isalnum, order.task))[:60]
    folder = Path(mkdtemp(prefix=f"{name}-{order.conditions.seed}-", dir=episodes))
    with using_home(episodes / order.shared_home if order.shared_home else folder):
        try:
            return asyncio.run(_try(order, structs.replace(order.conditions, folder=folder)))
        except DeviceError as error:
            return Outcome(order.variant, order.task, order.conditions.seed, outage=True, reason=str(error))
        except LongtapError as error:
            # Plain, so that it comes back whole from another process.
            raise InputError(f"{order.task}: {error}") from None
        except Exception as error:
            error.add_note(f"In the task {order.task}, with the seed {order.conditions.seed}.")
            raise


async def _try(order: Order, conditions: Conditions) -> Outcome:
    player = order.player
    async with _set_up(order, conditions) as attempt:
        if player.oracle and not attempt.oracle:
            raise InputError("it has no oracle.")
        result: Result[Any] = await arun(
            parse(attempt.oracle) if player.oracle else attempt.goal,
            device=attempt.device,
            model=player.model or NO_MODEL,
            base_url=player.base_url,
            variables=attempt.oracle_data if player.oracle else None,
            settings=order.settings,
        )
        if player.oracle and attempt.weather and not player.model:
            result = await attempt.weather(result)
        fixed, outage = _read_journal(Path(result.folder))
        faults = [] if outage else _faults(attempt.check(result))
        reached = attempt.reached(result) if faults else ""
    return Outcome(
        order.variant,
        order.task,
        conditions.seed,
        success=not (faults or outage),
        false_done=bool(faults) and result.status == "done",
        outage=outage,
        status=result.status,
        reason=result.reason,
        faults=tuple(faults[:MOST_FAULTS]),
        actions=result.actions,
        model_calls=result.model_calls,
        fixed_tokens=fixed,
        dynamic_tokens=result.usage.input_tokens - fixed,
        output_tokens=result.usage.output_tokens,
        tokens_estimated=result.usage.estimated,
        seconds=result.seconds,
        folder=result.folder,
        goal=attempt.goal,
        reached=reached,
    )


@asynccontextmanager
async def _set_up(order: Order, conditions: Conditions) -> AsyncIterator[Attempt]:
    task: Any = tasks_of(order.suite)[order.task]
    if inspect.isasyncgenfunction(task):
        async with asynccontextmanager(task)(conditions) as attempt:
            yield attempt
    else:
        with contextmanager(task)(conditions) as attempt:
            yield attempt


def _faults(verdict: object) -> list[str]:
    if isinstance(verdict, bool):
        return [] if verdict else ["The check failed."]
    if not isinstance(verdict, list):
        raise InputError(f"its check gave {verdict!r}. It must give True, False or a list of what is wrong.")
    return list(map(str, verdict))


def _read_journal(folder: Path) -> tuple[int, bool]:
    """The tokens of the system prompts, which servers do not count apart, and whether an outage ended the run."""
    fixed, outage = 0, False
    with Journal(folder) as journal:
        for entry in journal.entries(Called, Ended):
            match entry.event:
                case Called(system=system, usage=usage):
                    fixed += min(usage.input_tokens, estimate_tokens(journal.file(system).decode()))
                case Ended() as ended:
                    outage = ended.outage
    return fixed, outage
