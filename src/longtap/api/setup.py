"""What a run stores of how it was started."""

from typing import Any

from msgspec import Struct, convert, to_builtins

from longtap.agent.settings import Settings
from longtap.api.devices.spec import DeviceSpec
from longtap.api.lending import Lender
from longtap.api.output import Output
from longtap.core.errors import InputError
from longtap.core.secrets import Secrets
from longtap.journal.events import Begun
from longtap.journal.home import find_run
from longtap.journal.log import Journal


class Setup(Struct, frozen=True):
    """What a resume needs to open the same things. An object that the user passed in is None here."""

    device: dict[str, Any] | None
    model: str | None
    base_url: str | None
    secrets: tuple[str, ...]
    settings: Settings
    functions: tuple[str, ...] = ()
    places: dict[str, list[str]] = {}
    """Where each secret may be typed."""
    allow: tuple[str, ...] = ()
    output: Output = Output()
    retrying: bool = False
    """Whether this process tries the failed items again."""

    def sealed(self, secrets: Secrets) -> dict[str, Any]:
        """A device's fields and a server's address may carry a token. The rest is read before the secrets are known."""
        stored: dict[str, Any] = to_builtins(self)
        for part in (stored, stored["settings"]):
            part |= {key: secrets.seal(value) for key, value in part.items() if key.endswith("url")}
        if device := stored["device"]:
            device |= {key: secrets.seal(value) for key, value in device.items() if key != "type"}
        return stored


def stored_form(device: Lender) -> dict[str, Any] | None:
    return to_builtins(device) if isinstance(device, DeviceSpec) else None


def last_begun(run: str | None) -> tuple[Begun, Setup]:
    with Journal(find_run(run)) as journal:
        starts = [entry.event for entry in journal.entries(Begun) if isinstance(entry.event, Begun)]
    if not starts:
        raise InputError(f"Run {journal.id} stopped before it began. Start it again with `longtap run`.")
    return starts[-1], convert(starts[-1].setup, Setup)
