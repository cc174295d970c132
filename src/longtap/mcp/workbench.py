"""The server's one device. It stays open between calls, so that the next call finds the screen as it was left."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import date
from pathlib import Path
from typing import cast

import msgspec

from longtap.api.devices import LOGIN_FILE, Workplace
from longtap.api.lending import Lender
from longtap.api.results import run_info
from longtap.core.action import Action, Effect
from longtap.core.device import Device
from longtap.core.errors import DeviceError, InputError, StepError
from longtap.core.screen import Screen
from longtap.core.sites import Sites
from longtap.journal.home import home_folder, run_folders
from longtap.journal.redaction import redact
from longtap.mcp.access import Access


class _WithFilesConfined:
    def __init__(self, device: Device, access: Access) -> None:
        self._device, self._access = device, access

    def __getattr__(self, name: str) -> object:
        return getattr(self._device, name)

    async def act(self, action: Action) -> Effect:
        if action.kind == "upload":
            try:
                action = msgspec.structs.replace(action, text=str(self._access.file(action.text)))
            except InputError as error:
                raise StepError(str(error)) from None
        return await self._device.act(action)


class Workbench(Lender):
    def __init__(self, access: Access) -> None:
        self._access = access
        name = hashlib.sha256(msgspec.json.encode(access.device)).hexdigest()[:16]
        self.folder = home_folder(f"mcp/{name}")
        """The device's own state, where a later server for the same device finds it."""
        self._mark = f"mcp-{name}"
        """A file of this name is in the folder of each run that was made here."""
        self.borrower = Path()
        """The folder of the run that has the device, or last had it."""
        self._device: Device | None = None
        self._resources = AsyncExitStack()
        self._in_use = asyncio.Lock()

    def today(self) -> date:
        return self._access.device.today()

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        (place.folder / self._mark).touch(0o600)
        self.borrower = place.folder
        async with self._holding(place.location) as device:
            yield cast(Device, _WithFilesConfined(device, self._access))

    async def look(self) -> Screen:
        async with self._holding() as device:
            return redact(await device.observe(), self._access.secrets)

    def find_run(self, run: str | None) -> Path:
        """The user's other runs are none of the calling agent's business."""
        matches = [folder for folder in self._runs() if run is None or run == folder.name]
        if not matches:
            raise InputError(f'No run "{run}" was started through this server.' if run else "There are no runs yet.")
        return matches[-1]

    async def close(self) -> None:
        await self._resources.aclose()
        if all(info and info.status == "done" for info in map(run_info, self._runs()[-1:])):
            (self.folder / LOGIN_FILE).unlink(missing_ok=True)

    def _runs(self) -> list[Path]:
        return [folder for folder in run_folders() if (folder / self._mark).exists()]

    @asynccontextmanager
    async def _holding(self, location: str = "") -> AsyncIterator[Device]:
        async with self._in_use:
            # A resume counts on a page that was opened afresh, with no input left in it.
            if location:
                await self._release()
            try:
                if self._device is None:
                    place = Workplace(self.folder, self._access.secrets, location, Sites(self._access.allow))
                    self._device = await self._resources.enter_async_context(self._access.device.open(place))
                yield self._device
            except DeviceError:
                await self._release()
                raise

    async def _release(self) -> None:
        self._device = None
        await self._resources.aclose()
