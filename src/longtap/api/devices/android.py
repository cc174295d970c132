"""A phone."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from longtap.api.devices.spec import DeviceSpec, Flag
from longtap.api.lending import Workplace
from longtap.core.device import Device
from longtap.core.errors import DeviceError, InputError


class Android(DeviceSpec, frozen=True):
    """A phone or an emulator that adb reaches."""

    serial: str = ""
    """As `adb devices` lists it, or HOST:PORT for Wi-Fi. By default, the only phone that is attached."""

    chosen_by = (Flag("--android", "[SERIAL]", "Use a phone: the only one, or a serial or HOST:PORT.", field="serial"),)

    def __post_init__(self) -> None:
        if re.search(r"[\s\0]", self.serial):
            raise InputError(f'"{self.serial}" is not the serial of a phone. `adb devices` lists them.')

    def pinned(self) -> Self:
        """If there is no phone, opening says why."""
        from longtap.devices.android.attaching import sole_serial

        try:
            return type(self)(self.serial or sole_serial())
        except DeviceError:
            return self

    async def check_up(self) -> str:
        from longtap.devices.android.checkup import check_up

        return await check_up(self.serial)

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        from longtap.devices.android.automator import Automator
        from longtap.devices.android.device import AndroidDevice
        from longtap.journal.home import holding_device

        with holding_device(f"the phone {self.pinned().serial}"):
            device = AndroidDevice(await Automator.connect(self.serial))
            try:
                yield device
            finally:
                await device.close()
