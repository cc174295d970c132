"""The browser behind the web and the sandbox."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from msgspec import json, structs

from longtap.api.lending import LOGIN_FILE, Workplace
from longtap.core.device import Device
from longtap.core.errors import DeviceError, StorageError
from longtap.devices.web import WebDevice, WebOptions
from longtap.journal.home import write_private


@asynccontextmanager
async def browser_at(place: Workplace, options: WebOptions) -> AsyncIterator[Device]:
    """Its cookies and local storage are kept in the run's folder, for a resume."""
    file = place.folder / LOGIN_FILE
    storage = place.secrets.unseal(json.decode(file.read_bytes())) if file.exists() else {}
    kept = storage

    def keep(session: dict[str, Any]) -> None:
        nonlocal kept
        if (session := session | {"url": ""}) != kept:
            write_private(file, json.encode(place.secrets.seal(session)))
            kept = session

    start = storage | {"url": place.location}
    device = await WebDevice.launch(structs.replace(options, storage=start, keep_session=keep, sites=place.sites))
    try:
        yield device
    finally:
        try:
            with suppress(DeviceError, StorageError):
                keep(await device.save_session())
        finally:
            # A page may still be sending the last item, so one Ctrl-C does not cut the wait for that short.
            closing = asyncio.create_task(device.close())
            try:
                await asyncio.shield(closing)
            finally:
                await closing
