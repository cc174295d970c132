"""What the user allowed when starting the server. No argument of a tool adds to it."""

from pathlib import Path

from msgspec import Struct, field

from longtap.agent.guards import secret_misuse
from longtap.agent.settings import Settings
from longtap.api.devices import DeviceSpec
from longtap.core.errors import InputError
from longtap.core.secrets import Secrets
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
