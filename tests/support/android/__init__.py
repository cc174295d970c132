"""A stand-in for an Android phone. It shows web pages, such as the sandbox, and is reached through a real adb server.

    with Sandbox() as sandbox, Rig() as rig, rig.phone(sandbox.url, sandbox.apps) as phone:
        longtap.run(program, device=longtap.Android(phone.serial))

One `Rig` serves any number of phones. Tests get one from the `rig` fixture. While it is open, the environment points
this process and its children at its adb server.
"""

from tests.support.android.phone import StandInPhone
from tests.support.android.rig import Rig

__all__ = ["Rig", "StandInPhone"]
