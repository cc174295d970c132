"""Takes an oracle through the sandbox's faults with no model, as a person who can look in the app would."""

import re

from longtap.api.devices import Sandbox
from longtap.api.results import Result
from longtap.api.resuming import aresume
from longtap.sandbox import PhoneState
from longtap.sandbox.faults import Faults, read_switches
from longtap.sandbox.storage import Storage

_FAILED_CHECK = re.compile(r"line \d+ \(expect new ")


def relabelled(oracle: str, start: PhoneState, faults: str) -> str:
    """The program, with the labels that this phone's apps have."""
    label = Faults(read_switches(faults), Storage(start, None)).label
    return re.sub(r'(?<=")[\w ]+(?=")', lambda quoted: label(quoted[0]), oracle)


async def weather(result: Result) -> Result:
    """Resumes a run for as long as a new pop-up or crash explains its failure.

    An item of an oracle saves once, with its last action, and then checks with `expect new`. What must be done
    together outside a loop stands under `repeat 1 times:`, which makes it one item.
    """
    explained = 0
    while result.status == "failed":
        struck = [each.kind for each in Sandbox.stored_state(result.folder).incidents if each.kind != "slow save"]
        if len(struck) == explained:
            break
        is_stored = bool(_FAILED_CHECK.search(result.reason)) and struck[-1] != "crash before save"
        explained, result = len(struck), await aresume(result.run, redo=not is_stored, skip=is_stored)
    return result
