"""Tries everything that a run needs of a phone, and changes nothing on it."""

from longtap.core.errors import DeviceError
from longtap.devices.android.automator import Automator
from longtap.devices.android.device import AndroidDevice

OLDEST_API = 26
"""Android 8, the first whose dumps tell a field's hint from its text."""
_KEY_WITH_NO_MEANING = 0


async def check_up(serial: str) -> str:
    """What was found. Raises an error that says how to mend the first fault."""
    link = await Automator.connect(serial)
    try:
        names = ("ro.product.model", "ro.build.version.release", "ro.build.version.sdk")
        model, version, api = [await link.shell("getprop", name) for name in names]
        if api.isdecimal() and int(api) < OLDEST_API:
            raise DeviceError(f"{model} runs Android {version}, and longtap needs Android 8 or later.")
        screen = await AndroidDevice(link).observe()
        await link.press(_KEY_WITH_NO_MEANING)
    finally:
        await link.close()
    shown = f"{screen.app} with {len(screen.elements)} elements" + "".join(f" ({note})" for note in screen.notes)
    return f"{model}, Android {version}, {screen.size[0]}x{screen.size[1]}, takes input and showed {shown}"
