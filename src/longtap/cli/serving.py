"""`longtap mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from longtap.cli import device_options as d
from longtap.cli import options as o
from longtap.cli import settings_options as so
from longtap.core.errors import MissingExtraError

Files = Annotated[
    Path | None,
    Option(metavar="FOLDER", exists=True, file_okay=False, help="Where tables and files to upload may come from."),
]


def mcp(
    *,
    device: d.Device,
    secret: o.Secret = None,
    allow: Annotated[list[str] | None, Option(metavar="HOST", help="Another site to visit.")] = None,
    files: Files = None,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    no_vision: so.NoVision = False,
    limits: so.Limits,
) -> None:
    """Serve a device to another agent, over MCP on standard input and output."""
    if not find_spec("mcp"):
        raise MissingExtraError("The MCP server", "mcp")
    import longtap
    from longtap.api.defaults import choose_model
    from longtap.api.inputs import read_secrets
    from longtap.mcp.access import Access
    from longtap.mcp.server import create_server

    settings = longtap.Settings(limits, vision=not no_vision)
    secrets, allowed = read_secrets(secret or ()), tuple(allow or ())
    create_server(Access(device, secrets, files, *choose_model(model, base_url), settings, allowed)).run()
