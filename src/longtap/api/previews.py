"""Looks and plans without acting, and without storing a run."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from longtap.agent.experience.advice import Adviser
from longtap.agent.planner import Planner
from longtap.agent.settings import Settings
from longtap.api.blocking import blocking
from longtap.api.defaults import choose_model
from longtap.api.devices.given import DeviceGiven, lender_of, open_device
from longtap.api.functions import FunctionsGiven, read_functions
from longtap.api.inputs import Data, SecretsGiven, read_secrets, read_variables, read_words
from longtap.api.lending import Workplace
from longtap.api.opening import using_model
from longtap.core.errors import InputError
from longtap.core.model import Model, Reply, Request
from longtap.core.picture import picture_of
from longtap.core.screen import Screen
from longtap.core.secrets import Secrets
from longtap.core.sites import ANYWHERE, Sites
from longtap.journal.redaction import redact


async def alook(device: DeviceGiven) -> Screen:
    """What the agent would see first on this device."""
    with TemporaryDirectory(prefix="longtap-") as folder:
        place = Workplace(Path(folder), Secrets(), sites=Sites([ANYWHERE]))
        async with open_device(lender_of(device), place) as opened:
            return await opened.observe()


async def aplan(
    task: str,
    *,
    model: str | Model | None = None,
    base_url: str | None = None,
    device: DeviceGiven | None = None,
    data: Data | None = None,
    variables: Data | None = None,
    secrets: SecretsGiven = (),
    functions: FunctionsGiven = (),
    vision: bool = True,
) -> str:
    """The text of a checked program for a task in words. With a device, the planner sees its first screen."""
    task, hidden = read_words(task), read_secrets(secrets)
    values = read_variables(data, variables, hidden)
    callables = read_functions(functions)
    model, base_url = choose_model(model, base_url)
    if model is None:
        raise InputError("Planning needs a model. Give one with --model.")
    async with using_model(model, base_url, is_needed=True) as opened:

        async def ask(_purpose: str, request: Request) -> Reply:
            assert opened is not None
            return await opened.complete(hidden.hide(request))

        screen = redact(await alook(device), hidden) if device else None
        images = (picture,) if vision and screen and (picture := picture_of(screen)) else ()
        today = lender_of(device).today() if device else date.today()
        adviser = Adviser(Settings(), hidden.hide(task))
        return (await Planner(ask, task, values, hidden, today, screen, images, callables, adviser).plan()).source


look = blocking(alook)
plan = blocking(aplan)
