"""The sandbox's tasks, in a browser here or in the browser of an Android phone."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from datetime import date
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from longtap.api.devices import Android
from longtap.api.lending import Lender, Workplace
from longtap.api.results import Result
from longtap.core.action import Action, Effect
from longtap.core.device import Device
from longtap.core.errors import DeviceError, StepError
from longtap.evaluation import tasks
from longtap.evaluation.online.attempt import Attempt, Conditions, Task
from longtap.evaluation.tasks.weathering import relabelled, weather
from longtap.sandbox import Sandbox


def _suite(name: str) -> dict[str, Task]:
    return {task.name: partial(_attempt, task) for task in tasks.SUITES[name]}


long_tasks = partial(_suite, "aw-extend")
recall_tasks = partial(_suite, "recall")
short_tasks = partial(_suite, "short")


def _attempt(task: tasks.Task, given: Conditions) -> Iterator[Attempt]:
    trial = task.trial(given.seed, given.size if len(task.sizes) > 1 else None)
    oracle = relabelled(trial.oracle, trial.start, given.faults)
    if given.android is None:
        phone = trial.device(given.folder, given.faults)

        def reached(run: Result[Any]) -> str:
            return tasks.short.reached(trial.start, phone.stored_state(run.folder))

        yield Attempt(trial.goal, phone, trial.check_run, oracle, trial.data, reached, weather)
        return
    with Sandbox(trial.start, faults=given.faults) as sandbox:
        device = _OnAndroid(given.android, sandbox)
        yield Attempt(trial.goal, device, lambda run: trial.check(sandbox.state, run.answer), oracle, trial.data)


class _OnAndroid(Lender):
    """The phone reaches the sandbox through `adb reverse`, and is driven like any other."""

    def __init__(self, serial: str, sandbox: Sandbox) -> None:
        self._serial, self._sandbox = serial, sandbox

    def today(self) -> date:
        return self._sandbox.today

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        from adbutils import AdbError

        from longtap.devices.android.attaching import attach

        phone, port = attach(self._serial), f"tcp:{urlsplit(self._sandbox.url).port}"
        try:
            phone.reverse(port, port)
            try:
                async with Android(self._serial).open(place) as android:
                    device = _SandboxApps(android, self._sandbox)
                    await device.act(Action("home"))
                    yield device
            finally:
                phone.reverse_remove(port)
        except (AdbError, StepError) as error:
            raise DeviceError(f"The phone could not show the sandbox: {error}") from error


class _SandboxApps:
    """`open "Contacts"` must mean the sandbox's app, and never the one with the owner's real contacts."""

    def __init__(self, device: Device, sandbox: Sandbox) -> None:
        self._device, self._home = device, sandbox.url
        self._apps = {name.casefold(): url for name, url in sandbox.apps.items()}
        self.observe, self.survey = device.observe, device.survey
        self.wait_for_change, self.close = device.wait_for_change, device.close

    async def act(self, action: Action) -> Effect:
        if action.kind == "home":
            action = Action("open", text=self._home)
        elif action.kind == "open":
            if not (url := self._apps.get(action.text.strip().casefold())):
                raise StepError(f'There is no app "{action.text}". The apps: {", ".join(map(str.title, self._apps))}.')
            action = Action("open", text=url)
        return await self._device.act(action)
