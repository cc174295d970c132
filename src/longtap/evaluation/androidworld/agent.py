"""A longtap run, cut into AndroidWorld's steps."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from datetime import date
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from android_world.agents.base_agent import AgentInteractionResult, EnvironmentInteractingAgent
from android_world.env import device_constants

from longtap.agent.settings import Settings
from longtap.api.lending import Lender, Workplace
from longtap.api.results import Result
from longtap.api.running import arun
from longtap.core.action import Action, Effect
from longtap.core.device import Device
from longtap.core.errors import LongtapError
from longtap.devices.android.device import AndroidDevice
from longtap.evaluation.androidworld.link import EmulatorLink, package_named
from longtap.evaluation.folder import using_home
from longtap.journal.events import Ended, Entry
from longtap.program import show

type Pause = Callable[[], Awaitable[None]]


class LongtapAgent(EnvironmentInteractingAgent):  # type: ignore[misc]
    """One step is one action on the phone, with all the thinking before it. Saying "done" takes a step too.

    With `free_steps`, a whole task is one step, which lifts the benchmark's limit. With `homes`, each task runs in a
    new home under that folder, and so learns nothing from the others.
    """

    def __init__(
        self,
        env: Any,
        model: str | None = None,
        base_url: str | None = None,
        settings: Settings | None = None,
        *,
        free_steps: bool = False,
        homes: Path | None = None,
    ) -> None:
        super().__init__(env, "longtap", transition_pause=None)
        self._options: dict[str, Any] = {"model": model, "base_url": base_url, "settings": settings}
        self._free_steps, self._homes = free_steps, homes
        self._held = ExitStack()
        self._run: asyncio.Task[Result[Any]] | None = None

    def reset(self, go_home: bool = False) -> None:
        self.close()
        super().reset(go_home)
        self.env.hide_automation_ui()

    def close(self) -> None:
        """End a run that has used up its steps."""
        self._held.close()
        self._run = None

    def step(self, goal: str) -> AgentInteractionResult:
        run = self._run = self._run or self._begin(goal)
        self._loop.run(self._advance(run))
        if not run.done():
            return AgentInteractionResult(False, {"run": "", "status": "running", "reason": ""})
        self.close()
        result = run.result()
        if self._is_outage:
            # The benchmark runs a task again, when it is resumed, only if the agent raised.
            raise LongtapError(result.reason)
        # Its `answer` action would do the same, and also put the text in a shell command as it stands.
        parts = result.answer if isinstance(result.answer, list) else [result.answer]
        self.env.interaction_cache = "" if result.answer is None else ", ".join(map(show, parts))
        return AgentInteractionResult(True, {"run": result.folder, "status": result.status, "reason": result.reason})

    def _begin(self, goal: str) -> asyncio.Task[Result[Any]]:
        if self._homes:
            self._homes.mkdir(parents=True, exist_ok=True)
            self._held.enter_context(using_home(Path(mkdtemp(dir=self._homes))))
        self._loop = self._held.enter_context(asyncio.Runner())
        self._is_outage, self._go = False, asyncio.Event()
        run = arun(goal, device=_Emulator(self.env, self._pause), on_event=self._note, **self._options)
        return self._loop.get_loop().create_task(run)

    async def _advance(self, run: asyncio.Task[Result[Any]]) -> None:
        self._paused: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._go.set()
        await asyncio.wait([run, self._paused], return_when=asyncio.FIRST_COMPLETED)

    async def _pause(self) -> None:
        if not self._free_steps:
            self._go.clear()
            self._paused.set_result(None)
            await self._go.wait()

    def _note(self, entry: Entry) -> None:
        if isinstance(entry.event, Ended):
            self._is_outage = entry.event.outage


class _Emulator(Lender):
    def __init__(self, env: Any, pause: Pause) -> None:
        self._env, self._pause = env, pause

    def today(self) -> date:
        """The benchmark sets the emulator's clock to this day."""
        day: date = device_constants.DT.date()
        return day

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        yield _PausingDevice(self._env, self._pause)


class _PausingDevice(AndroidDevice):
    def __init__(self, env: Any, pause: Pause) -> None:
        super().__init__(EmulatorLink(env), package_named)
        self._pause = pause

    async def act(self, action: Action) -> Effect:
        effect = await super().act(action)
        await self._pause()
        return effect
