"""What the user allowed when starting the server. No argument of a tool adds to it."""

from pathlib import Path

from msgspec import Struct, field

from longtap.agent.guards import secret_misuse
from longtap.agent.settings import Settings
from longtap.api.devices import DeviceSpec, Web
from longtap.core.errors import InputError
from longtap.core.secrets import Secrets
from longtap.core.sites import site_named
from longtap.program import parse
from longtap.program.syntax import Program


class Access(Struct, frozen=True):
    device: DeviceSpec
    secrets: Secrets = field(default_factory=Secrets)
    folder: Path | None = None
    """Where tables and files to upload may come from."""
    model: str | None = None
    """None makes the calling agent the model."""
    base_url: str | None = None
    settings: Settings = Settings()
    allow: tuple[str, ...] = ()
    """Other sites than the device's first."""

    @property
    def placed_secrets(self) -> dict[str, str]:
        """A run begins wherever the last one ended, and that must not decide where a secret may go."""
        places, first = self.secrets.places, [self._first_site]
        return {
            f"{name}@{place}": value for name, value in self.secrets.values.items() for place in places.get(name, first)
        }

    @property
    def allowed(self) -> list[str]:
        return [*self.allow, *filter(None, [self._first_site, str(self.folder.resolve()) if self.folder else ""])]

    @property
    def _first_site(self) -> str:
        return site_named(self.device.url) if isinstance(self.device, Web) else ""

    def program(self, source: str) -> Program:
        """The calling agent is a model, so its program is held to the rules for a model's."""
        program = parse(source)
        for step in program.walk():
            if misuse := secret_misuse(step, self.secrets):
                raise InputError(f"line {step.line}: {misuse}")
        return program

    def file(self, name: str) -> Path:
        if self.folder is None:
            raise InputError("No file may be used: the user started this server without --files FOLDER.")
        folder = self.folder.resolve()
        try:
            parts = (path := (folder / name).resolve()).relative_to(folder).parts
        except (ValueError, OSError, RuntimeError):
            raise InputError(f"Only files in {folder} may be used.") from None
        if any(part.startswith(".") for part in parts):
            raise InputError("Hidden files and folders may not be used.")
        return path
