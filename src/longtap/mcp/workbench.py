"""The server's one device. It stays open between calls, so that the next call finds the screen as it was left."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import date
from pathlib import Path

import msgspec

from longtap.agent.safety.masking import Masked
from longtap.api.lending import LOGIN_FILE, Lender, Workplace
from longtap.api.results import run_info
from longtap.core.device import Device
from longtap.core.errors import DeviceError, InputError
from longtap.core.screen import Screen
from longtap.devices.ocr import ReadingDevice
from longtap.journal.home import home_folder, run_folders
from longtap.journal.redaction import redact
from longtap.mcp.access import Access, Confined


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

    def relocate(self, location: str) -> str:
        return self._access.device.relocate(location)

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        (place.folder / self._mark).touch(0o600)
        self.borrower = place.folder
        async with self._holding(place.location) as device:
            yield device

    async def look(self) -> Screen:
        secrets = self._access.secrets
        async with self._holding() as device:
            return redact(await Masked(ReadingDevice(device), secrets).observe(), secrets)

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
                    place = Workplace(self.folder, self._access.secrets, location, self._access.sites())
                    opened = await self._resources.enter_async_context(self._access.device.open(place))
                    self._device = Confined(opened, self._access, place.sites)
                yield self._device
            except DeviceError:
                await self._release()
                raise

    async def _release(self) -> None:
        self._device = None
        await self._resources.aclose()
