"""`longtap doctor`: tries each thing that a run depends on."""

from collections.abc import Callable

import typer

from longtap.cli import device_options as d
from longtap.cli import options as o
from longtap.cli.terminal import output
from longtap.core.errors import LongtapError


def doctor(device: d.AnyDevice, model: o.ModelName = None, base_url: o.BaseUrl = None) -> None:
    """Check the set-up, and say how to mend it."""
    import asyncio

    from longtap.api.defaults import choose_model, config_file

    model, base_url = choose_model(model, base_url)
    probes: dict[str, Callable[[], str]] = {"storage": _storage, "browser": _browser}
    if device is not None:
        probes[type(device).__name__.lower()] = lambda: asyncio.run(device.check_up())
    if model:
        probes["model"] = lambda: _model(model, base_url)
    faults = 0
    for name, probe in probes.items():
        try:
            output(f"ok     {name}: {probe()}")
        except (LongtapError, OSError) as error:
            output(f"FAULT  {name}: {error}")
            faults += 1
    if device is None:
        output("       device: none was named. One such as --android or --web URL is tried too.")
    if not model:
        output(f"       model: none was given. Exact steps need none. Name one with --model, or in {config_file()}")
    raise typer.Exit(1 if faults else 0)


def _storage() -> str:
    import shutil
    import tempfile

    from longtap.journal.home import home_folder

    folder = home_folder("runs")
    with tempfile.TemporaryFile(dir=folder):
        return f"{folder.parent}, {shutil.disk_usage(folder).free / 2**30:.1f} GiB free"


def _browser() -> str:
    import longtap
    from longtap.devices.web import find_browser

    screen = longtap.look(longtap.Sandbox())
    return f"{find_browser() or 'the Chromium of Playwright'} showed a page with {len(screen.elements)} elements"


def _model(model: str, base_url: str | None) -> str:
    import asyncio
    import io

    from PIL import Image as Pillow

    from longtap.api.opening import using_model
    from longtap.core.model import Image, Request

    picture = io.BytesIO()
    Pillow.new("RGB", (64, 64), "red").save(picture, "PNG")

    async def ask() -> str:
        async with using_model(model, base_url) as opened:
            assert opened is not None
            request = Request("Answer in one word.", ("What colour is this?", Image(picture.getvalue())), 1024)
            return (await opened.complete(request)).text

    return f"{model} was shown a red square and said {asyncio.run(ask()).strip()[:60]!r}"
