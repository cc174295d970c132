"""Any device, with the text of its canvases among its elements."""

import asyncio
from time import monotonic

from msgspec.structs import replace

from longtap.core.action import Action, Effect
from longtap.core.device import Device
from longtap.core.errors import StepError
from longtap.core.screen import Screen
from longtap.core.wording import name_element
from longtap.devices.ocr.elements import Patch, Reading, is_read, patches_of, read_patches, with_reading
from longtap.devices.ocr.engine import is_installed

_GLANCE = 0.1
"""Seconds between two looks at a canvas, which changes with no event to wait for."""
_LONGEST_SETTLING = 1.0


class ReadingDevice:
    """Where the tree says all, it adds no work."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._reading: Reading | None = {}
        self._looks: object = None
        """How the screen last looked, if a part of it is only pixels."""

    async def observe(self) -> Screen:
        screen = await self._device.observe()
        patches = patches_of(screen)
        self._looks = _looks(screen, patches) if patches and is_installed() else None
        self._reading = await asyncio.to_thread(read_patches, screen, patches) if patches else {}
        return with_reading(screen, self._reading)

    async def survey(self) -> Screen:
        return with_reading(await self._device.survey(), self._reading)

    async def act(self, action: Action) -> Effect:
        if (text := action.element) and is_read(text):
            point = action.point or text.box.center
            # Reading takes long enough for a drawing to move on.
            now = (await self.observe()).elements
            if not any(other.label == text.label and other.box.holds(point) for other in now):
                raise StepError(f"The {name_element(text)} is no longer there.")
            action = replace(action, element=None, point=point)
        if action.group and is_read(action.group):
            action = replace(action, group=None)
        effect = await self._device.act(action)
        if self._looks is not None:
            await self._settle()
        return effect

    async def wait_for_change(self, timeout: float) -> bool:
        if self._looks is None:
            return await self._device.wait_for_change(timeout)
        deadline = monotonic() + timeout
        while await self._glance() == self._looks:
            if (left := deadline - monotonic()) <= 0:
                return False
            await asyncio.sleep(min(_GLANCE, left))
        return True

    async def close(self) -> None:
        await self._device.close()

    async def _settle(self) -> None:
        deadline = monotonic() + _LONGEST_SETTLING
        before, now = None, await self._glance()
        while now != before and monotonic() < deadline:
            await asyncio.sleep(_GLANCE)
            before, now = now, await self._glance()

    async def _glance(self) -> object:
        screen = await self._device.observe()
        return _looks(screen, patches_of(screen))


def _looks(screen: Screen, patches: list[Patch]) -> object:
    return screen.location, screen.elements, [hash(patch.picture.tobytes()) for patch in patches]
