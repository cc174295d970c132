"""What gives a run its device, and takes it back afterwards."""

from abc import abstractmethod
from contextlib import AbstractAsyncContextManager
from datetime import date
from pathlib import Path

from msgspec import Struct, field

from longtap.core.device import Device
from longtap.core.secrets import Secrets
from longtap.core.sites import Sites

LOGIN_FILE = "login.json"
"""In a workplace's folder. It is removed once the run is done."""


class Workplace(Struct, frozen=True):
    """What a device may use of the run that opens it."""

    folder: Path
    secrets: Secrets
    location: str = ""
    """Where a resumed run left off."""
    sites: Sites = field(default_factory=Sites)
    """Where a browser may go, besides its start page."""


class Lender:
    __slots__ = ()

    def today(self) -> date:
        return date.today()

    def relocate(self, location: str) -> str:
        """Where an address that an earlier opening showed is now."""
        return location

    @abstractmethod
    def open(self, place: Workplace) -> AbstractAsyncContextManager[Device]: ...
