"""Finding a phone through adb, and saying what is wrong when there is none to use."""

import os
import re
import socket
from contextlib import suppress
from subprocess import SubprocessError
from typing import Any

from adbutils import AdbClient, AdbDevice, AdbDeviceInfo, AdbError

from longtap.core.errors import DeviceError, InputError

CALL_LIMIT = 60.0
_NETWORK_ADDRESS = re.compile(r"(?:[\w.-]+|\[[0-9a-f:.%\w]+\]):\d{1,5}", re.IGNORECASE)
_HOW_TO_ATTACH = (
    "Plug it in with a data cable and switch on USB debugging under Developer options, start an emulator, "
    "or give a Wi-Fi address as --android HOST:PORT."
)
_UNAUTHORIZED = 'has not authorised this computer. Unlock it and accept "Allow USB debugging?".'
_FAULTS = {
    "unauthorized": _UNAUTHORIZED,
    "authorizing": _UNAUTHORIZED,
    "offline": "is offline. Plug it in again, or check its Wi-Fi. An emulator may still be starting.",
    "connecting": "is offline, and adb is trying to reach it again.",
    # The first word of "no permissions (...)".
    "no": "cannot be opened by this user. Install Android's udev rules, join the plugdev group and plug it in again.",
}


class _Device(AdbDevice):  # type: ignore[misc]
    def create_connection(self, *arguments: Any) -> socket.socket:
        """uiautomator2 drops its own time limit, and sends each request in two pieces that TCP would hold back."""
        connection: socket.socket = super().create_connection(*arguments)
        connection.settimeout(CALL_LIMIT)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection


def _client() -> AdbClient:
    return AdbClient(socket_timeout=CALL_LIMIT)


def _attached() -> dict[str, AdbDeviceInfo]:
    try:
        return {found.serial: found for found in _client().list(extended=True)}
    except (AdbError, OSError, SubprocessError, ValueError) as error:
        raise DeviceError(f"The adb server could not be started or reached: {error}") from error


def sole_serial() -> str:
    """The phone that is meant when none is named."""
    if named := os.environ.get("ANDROID_SERIAL"):
        return named
    attached = _attached()
    if not attached:
        raise DeviceError(f"No Android phone is attached. {_HOW_TO_ATTACH}")
    if len(attached) > 1:
        raise InputError(f"Several Android phones are attached: {_names(attached)}. Name one with --android SERIAL.")
    return next(iter(attached))


def attach(serial: str) -> AdbDevice:
    """A phone on the network is connected first, if adb has not done so or has lost it."""
    serial = serial or sole_serial()
    attached = _attached()
    if _NETWORK_ADDRESS.fullmatch(serial) and _fault(serial, attached):
        said = _connect(serial)
        if serial not in (attached := _attached()):
            raise DeviceError(
                f"No phone answers at {serial} ({said}). Check the address under Wireless debugging, "
                "whose port changes, and pair the phone once with `adb pair`."
            )
    if fault := _fault(serial, attached):
        raise DeviceError(fault)
    # With the number of the transport, adbutils saves a request to the server and a pause on each call.
    return _Device(_client(), serial, attached[serial].tags.get("transport_id"))


def _connect(address: str) -> str:
    try:
        _client().disconnect(address)
        return str(_client().connect(address))
    except AdbError as error:
        return str(error)


def explain_loss(serial: str, error: Exception) -> str:
    """Why a phone that was in use has failed to answer."""
    with suppress(DeviceError):
        attached = _attached()
        if serial not in attached:
            return f"The phone {serial} was disconnected. Plug it in again."
        if fault := _fault(serial, attached):
            return fault
    return f"The connection to the phone {serial} broke: {str(error) or type(error).__name__}"


def _fault(serial: str, attached: dict[str, AdbDeviceInfo]) -> str | None:
    if serial not in attached:
        others = f"These are: {_names(attached)}." if attached else _HOW_TO_ATTACH
        return f"The phone {serial} is not attached. {others}"
    state = attached[serial].state
    if state == "device":
        return None
    return f"The phone {serial} {_FAULTS.get(state, f'is in {state} mode. Start Android on it.')}"


def _names(attached: dict[str, AdbDeviceInfo]) -> str:
    return ", ".join(f"{serial} ({found.tags.get('model', found.state)})" for serial, found in attached.items())
