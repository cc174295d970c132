"""Blanks the secrets that a screenshot shows but its elements do not list: those behind a dialog or an overlay."""

from msgspec import structs

from longtap.core.action import Action, Effect
from longtap.core.device import Device
from longtap.core.screen import Box, Screen
from longtap.core.secrets import Secrets
from longtap.journal.redaction import blank, showing_secrets


class Masked:
    def __init__(self, device: Device, secrets: Secrets) -> None:
        self._device, self._secrets = device, secrets
        self._survey: Screen | None = None
        self._last: tuple[bytes | None, list[Box]] = None, []

    async def observe(self) -> Screen:
        screen = await self._device.observe()
        self._survey = None if screen.whole or screen.image is None else await self._device.survey()
        listed = [e for e in (self._survey or screen).elements if e.place in ("visible", "covered")]
        showing = showing_secrets(listed, self._secrets)
        # While a native dialog is open, the device repeats its last screenshot.
        earlier = self._last[1] if screen.image == self._last[0] else []
        self._last = screen.image, list(dict.fromkeys([*earlier, *(element.box for element in showing)]))
        return structs.replace(screen, image=blank(screen, self._last[1]))

    async def survey(self) -> Screen:
        survey, self._survey = self._survey, None
        return survey or await self._device.survey()

    async def act(self, action: Action) -> Effect:
        self._survey = None
        return await self._device.act(action)

    async def wait_for_change(self, timeout: float) -> bool:
        return await self._device.wait_for_change(timeout)

    async def close(self) -> None:
        await self._device.close()
