"""The link to a phone through uiautomator2's server."""

import asyncio
import atexit
import base64
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import Any, Self

import uiautomator2
from adbutils import AdbDevice, AdbError
from uiautomator2 import core, exceptions

from longtap.core.errors import DeviceError, SentError
from longtap.core.screen import Point
from longtap.devices.android.attaching import CALL_LIMIT, attach, explain_loss
from longtap.devices.android.emoji import WITH_EMOJI, may_have_lost_emoji, restore_emoji

_LONG_PRESS_MS = 1000
_SWIPE_STEPS = 12
_DRAG_STEPS = 40
_JPEG_QUALITY = 70
# With `instance`, the server sets the text without tapping the field first.
_FOCUSED_FIELD = uiautomator2.Selector(
    focused=True, classNameMatches=".*(EditText|AutoComplete|AutoCompleteTextView)", instance=0
)
_NO_INPUT = (
    "The phone lets no computer tap it. Under Developer options, switch on "
    '"USB debugging (Security settings)" or "Disable permission monitoring".'
)
_OTHER_TOOL = "Another automation tool, such as Appium or Maestro, is using the phone. Stop it, or restart the phone."
# adbutils asserts on, or unpacks, an answer that a pulled cable has cut short.
_BROKEN = (AdbError, exceptions.DeviceError, OSError, HTTPException, ValueError, AssertionError, struct.error)


class _CallError(DeviceError):
    """The phone is there, but one call failed on it."""


class _UnreachedError(DeviceError):
    """No connection to the server could be made, so nothing was sent."""


class Automator:
    _server: uiautomator2.Device

    def __init__(self, phone: AdbDevice) -> None:
        self._phone = phone

    @classmethod
    async def connect(cls, serial: str) -> Self:
        link = cls(await asyncio.to_thread(attach, serial))
        link._server = await link._do(partial(uiautomator2.connect, link._phone))
        await link._ask("wakeUp")
        return link

    async def close(self) -> None:
        atexit.unregister(self._server.stop_uiautomator)
        await asyncio.to_thread(self._server.stop_uiautomator, wait=False)

    async def dump(self) -> str:
        try:
            # Compose and web pages nest far deeper than the default of 50.
            return await self._ask("dumpWindowHierarchy", False, 190) or ""
        except _CallError as error:
            return str(error)

    async def mend(self, xml: str) -> str:
        for attribute, (matcher, key) in WITH_EMOJI.items():
            if may_have_lost_emoji(xml, attribute):
                with suppress(_CallError):
                    found = await self._ask("objInfoOfAllInstances", uiautomator2.Selector(**matcher))
                    xml = restore_emoji(xml, attribute, [(view[key], view["visibleBounds"]) for view in found if view])
        return xml

    async def screenshot(self) -> bytes | None:
        with suppress(_CallError):
            if encoded := await self._ask("takeScreenshot", 1, _JPEG_QUALITY):
                return base64.b64decode(encoded)
        picture: bytes = await self._do(partial(self._phone.shell, ["screencap", "-p"], encoding=None))
        return picture if picture.startswith(b"\x89PNG") else None

    async def take_toast(self) -> str | None:
        toast: str | None = await self._ask("getLastToast")
        if toast is not None:
            await self._ask("clearLastToast")
        return toast

    async def await_event(self, seconds: float) -> bool:
        return bool(await self._ask("waitForWindowUpdate", None, max(1, round(seconds * 1000))))

    async def tap(self, place: Point) -> None:
        await self._send("click", *place)

    async def double_tap(self, place: Point) -> None:
        await self.tap(place)
        # Android takes a second touch within 40 ms for a bounce.
        await asyncio.sleep(0.04)
        await self.tap(place)

    async def long_press(self, place: Point) -> None:
        await self._send("click", *place, _LONG_PRESS_MS)

    async def swipe(self, start: Point, end: Point) -> None:
        # The finger rests at the end, or the list would fly on past rows that were never seen.
        await self._send("swipePoints", [*start, *end, *end, *end], _SWIPE_STEPS)

    async def drag(self, *places: Point) -> None:
        path = [number for place in places for number in place]
        await (self._send("swipePoints", path, _SWIPE_STEPS) if places[2:] else self._send("drag", *path, _DRAG_STEPS))

    async def press(self, code: int, meta: int = 0) -> None:
        await self._send("pressKeyCode", code, meta)

    async def fill(self, text: str, *, in_tree: bool) -> None:
        if in_tree:
            # If the field is gone, reading it back says so.
            with suppress(_CallError):
                await self._send("setText", _FOCUSED_FIELD, text)
        else:
            await self._paste(text)

    async def _paste(self, text: str) -> None:
        kept = await self._ask("getClipboard")
        await self._ask("setClipboard", None, text)
        try:
            await self._send("clearInputText")
            await self._send("pasteClipboard")
            await self.await_event(0.5)
        finally:
            await self._ask("setClipboard", None, kept or "")

    async def shell(self, *words: str) -> str:
        return str(await self._do(partial(self._phone.shell, list(words), timeout=CALL_LIMIT)))

    async def push(self, file: Path, destination: str) -> None:
        await self._do(partial(self._phone.sync.push, file, destination, 0o644))

    async def _ask(self, method: str, *parameters: object) -> Any:
        """A call that is safe to repeat. If the server has died, the second try starts it again."""
        call = partial(self._server.jsonrpc_call, method, parameters or {})
        with suppress(DeviceError):
            return await self._do(call)
        return await self._do(call)

    async def _send(self, method: str, *parameters: object) -> None:
        """An input, which must reach the phone at most once."""
        try:
            await self._do(partial(self._call_once, method, parameters or {}))
        except _UnreachedError:
            await self._do(self._server.reset_uiautomator)
            await self._do(partial(self._call_once, method, parameters or {}))

    def _call_once(self, method: str, parameters: object) -> None:
        """After either error below, the public `jsonrpc_call` would restart the server and send the call again."""
        try:
            core._jsonrpc_call(self._phone, core.DEFAULT_SERVER_PORT, method, parameters, CALL_LIMIT, False)
        except (exceptions.HTTPError, exceptions.UiAutomationNotConnectedError) as error:
            if isinstance(error.__cause__, AdbError):
                raise _UnreachedError(explain_loss(self._phone.serial, error)) from error
            raise SentError(f"The phone's automation failed during the input, which may have acted: {error}") from error

    async def _do[T](self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.to_thread(work)
        except exceptions.AccessibilityServiceAlreadyRegisteredError as error:
            raise DeviceError(_OTHER_TOOL) from error
        except exceptions.LaunchUiAutomationError as error:
            said = " ".join(str(error.args[-1]).split())[-300:]
            raise DeviceError(f"uiautomator2's server did not start on the phone. It said: {said}") from error
        except exceptions.RPCError as error:
            # The error's other arguments hold the call's parameters, and so whatever was typed.
            if "SecurityException" in str(error.args[0]) and "INJECT_EVENTS" in str(error.args[-1]):
                raise DeviceError(_NO_INPUT) from None
            raise _CallError(f"A call failed on the phone: {error.args[0]}") from None
        except _BROKEN as error:
            raise DeviceError(await asyncio.to_thread(explain_loss, self._phone.serial, error)) from error
