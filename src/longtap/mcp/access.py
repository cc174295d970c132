"""What the user allowed when starting the server. No argument of a tool adds to it."""

from pathlib import Path

from msgspec import Struct, field, structs

from longtap.agent.safety.guards import secret_misuse
from longtap.agent.settings import Settings
from longtap.api.devices.spec import DeviceSpec
from longtap.core.action import Action, Effect
from longtap.core.device import Device
from longtap.core.errors import InputError, StepError
from longtap.core.screen import Screen
from longtap.core.secrets import Secrets
from longtap.core.sites import Sites, refusal, sites_in
from longtap.program import parse
from longtap.program.syntax import Program


class Access(Struct, frozen=True):
    device: DeviceSpec
    secrets: Secrets = field(default_factory=Secrets)
    """One object for all runs, since it learns the forms in which fields show a secret."""
    folder: Path | None = None
    """Where tables and files to upload may come from."""
    model: str | None = None
    """None makes the calling agent the model."""
    base_url: str | None = None
    settings: Settings = Settings()
    allow: tuple[str, ...] = ()
    """Other sites than the device's first."""

    def __post_init__(self) -> None:
        # A run begins wherever the last one ended, and that must not decide where a secret may go.
        for name in self.secrets.values.keys() - self.secrets.places.keys():
            if not self.device.first_site:
                raise InputError(f"Name the site or app that the secret {name} is for: --secret {name}@PLACE")
            self.secrets.places[name] = [self.device.first_site]
        self.sites()

    def sites(self) -> Sites:
        sites = Sites(self.allow)
        sites.add(sites_in(" ".join(place for places in self.secrets.places.values() for place in places)))
        return sites

    @property
    def allowed(self) -> list[str]:
        """For a run's own guards, which know only the screen that the run began on."""
        return [*self.allow, *filter(None, [self.device.first_site, str(self.folder.resolve()) if self.folder else ""])]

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
        except ValueError, OSError, RuntimeError:
            raise InputError(f"Only files in {folder} may be used.") from None
        if any(part.startswith(".") for part in parts):
            raise InputError("Hidden files and folders may not be used.")
        return path


class Confined:
    """A run takes its program and data for the user's word. Here they are not, so the device itself refuses."""

    def __init__(self, device: Device, access: Access, sites: Sites) -> None:
        self._device, self._access, self._sites = device, access, sites

    async def act(self, action: Action) -> Effect:
        is_address = action.text.strip().lower().startswith(("http:", "https:"))
        if action.kind == "open" and is_address and not self._sites.allows(action.text):
            raise StepError(refusal(action.text))
        if action.kind == "upload":
            try:
                action = structs.replace(action, text=str(self._access.file(action.text)))
            except InputError as error:
                raise StepError(str(error)) from None
        return await self._device.act(action)

    async def observe(self) -> Screen:
        return await self._device.observe()

    async def survey(self) -> Screen:
        return await self._device.survey()

    async def wait_for_change(self, timeout: float) -> bool:
        return await self._device.wait_for_change(timeout)

    async def close(self) -> None:
        await self._device.close()
