"""The bundled practice phone."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date
from os.path import abspath
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from msgspec import structs

from longtap.api.devices.spec import SHOW, DeviceSpec, Flag
from longtap.api.lending import Workplace
from longtap.core.device import Device

if TYPE_CHECKING:
    from longtap.sandbox import PhoneState

FAULTS = Flag("--faults", "LIST", "Sandbox faults: popups, crashes, slow, reorder, layout, labels or all.")


class Sandbox(DeviceSpec, frozen=True):
    """The bundled practice phone. Its state is kept in the run's folder."""

    seed: int = 0
    show: bool = False
    faults: str | tuple[str, ...] = ()
    """Such as `"popups,crashes=0.1"`. docs/sandbox.md lists them."""
    start: str | None = None
    """A state file for the phone to start from, in place of the seed's state. It is not changed."""

    chosen_by = (Flag("--sandbox", "", "Use the bundled practice phone."),)
    tuned_by = (
        Flag("--seed", "N", "Decides the sandbox's contents and faults."),
        Flag("--start", "FILE", "A sandbox state to start from, in place of the seed's.", read=abspath),
        FAULTS,
        SHOW,
    )

    def __post_init__(self) -> None:
        from longtap.sandbox.faults import read_switches

        read_switches(self.faults)

    @classmethod
    def stored_state(cls, folder: str | Path) -> PhoneState:
        """The phone as the run in `folder` left it."""
        from longtap import sandbox

        return sandbox.load_state(cls.state_file(Path(folder)))

    def relocate(self, location: str) -> str:
        """The phone has another port each time that it is served."""
        return urlsplit(location)._replace(scheme="", netloc="").geturl()

    @staticmethod
    def state_file(folder: Path) -> Path:
        return folder / "sandbox.json"

    def today(self) -> date:
        from longtap import sandbox

        return sandbox.Sandbox.today

    @asynccontextmanager
    async def open(self, place: Workplace) -> AsyncIterator[Device]:
        from longtap import sandbox
        from longtap.api.devices.browser import browser_at
        from longtap.devices.web import WebOptions

        file = self.state_file(place.folder)
        start = sandbox.load_state(Path(self.start)) if self.start and not file.exists() else self.seed
        with sandbox.Sandbox(start, file, self.faults) as phone:
            options = WebOptions(
                url=phone.url,
                show=self.show,
                viewport=sandbox.VIEWPORT,
                phone=True,
                # With a name, the home screen is the same place to a later run.
                apps=phone.apps | {"Home": phone.url},
                downloads=place.folder / "downloads",
            )
            location = urljoin(phone.url, self.relocate(place.location))
            async with browser_at(structs.replace(place, location=location), options) as device:
                yield device
