"""What every kind of device is. `longtap --help` reads the kinds, so each imports its driver only when it opens."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from msgspec import Struct, ValidationError, convert

from longtap.api.lending import Lender, Workplace
from longtap.core.errors import InputError
from longtap.core.secrets import Secrets


class Flag(NamedTuple):
    """An option of the command line. It sets the field of its own name, if the kind has one."""

    name: str
    value: str
    """How the help shows its value. Without one it is a switch, and one in [brackets] may be left out."""
    help: str
    field: str = ""
    """Another field to set."""
    read: Callable[[Any], object] | None = None
    """From its text to the field's value. Numbers need none."""


SHOW = Flag("--show", "", "Show the window, which is otherwise hidden.")


class DeviceSpec(Struct, Lender, frozen=True, tag=True, omit_defaults=True):
    """A plain description of a device. It is stored with a run, under its class's name, so a resume opens the same."""

    chosen_by: ClassVar[tuple[Flag, ...]] = ()
    tuned_by: ClassVar[tuple[Flag, ...]] = ()

    @property
    def first_site(self) -> str:
        """The site that the user named by naming this device."""
        return ""

    def pinned(self) -> Self:
        """With whatever was left open filled in, so that a lock and a resume mean the same device."""
        return self

    async def check_up(self) -> str:
        """What `longtap doctor` reports. A fault is raised."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="longtap-") as folder:
            async with self.open(Workplace(Path(folder), Secrets())) as device:
                screen = await device.observe()
        return f"showed {screen.app} with {len(screen.elements)} elements"


def kinds() -> dict[str, type[DeviceSpec]]:
    return {kind.__name__: kind for kind in DeviceSpec.__subclasses__()}


def spec_from(fields: Mapping[str, Any]) -> DeviceSpec:
    """From the stored form, in which `type` names the kind. Numbers may be text."""
    if (kind := kinds().get(fields["type"])) is None:
        raise InputError(f"This longtap has no device called {fields['type']}.")
    try:
        return convert(fields, kind, strict=False)
    except ValidationError as error:
        raise InputError(f"A setting of the {kind.__name__} device is wrong: {error}.") from error
