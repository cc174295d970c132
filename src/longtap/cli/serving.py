"""`longtap mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from longtap.cli import options as o
from longtap.core.errors import MissingExtraError

Files = Annotated[
    Path | None,
    Option(metavar="FOLDER", exists=True, file_okay=False, help="Where tables and files to upload may come from."),
]


def mcp(
    web: o.WebUrl = None,
    android: o.AndroidSerial = None,
    sandbox: o.UseSandbox = False,
    secret: o.Secret = None,
    allow: Annotated[list[str] | None, Option(metavar="HOST", help="Another site to visit.")] = None,
    files: Files = None,
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    no_vision: o.NoVision = False,
    max_actions: o.MaxActions = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_minutes: o.MaxMinutes = None,
    max_passes: o.MaxPasses = None,
    max_failures: o.MaxFailures = None,
    show: o.Show = False,
    profile: o.Profile = None,
    cdp: o.Cdp = None,
    viewport: o.Viewport = o.DEFAULT_VIEWPORT,
) -> None:
    """Serve a device to another agent, over MCP on standard input and output."""
    if not find_spec("mcp"):
        raise MissingExtraError("The MCP server", "mcp")
    import longtap
    from longtap.api.defaults import choose_model
    from longtap.api.inputs import read_secrets
    from longtap.mcp.access import Access
    from longtap.mcp.server import create_server

    device = o.required(o.chosen_device(web, android, sandbox, show, profile, cdp, viewport))
    limits = o.limits(max_actions, max_calls, max_tokens, max_minutes, max_passes, max_failures)
    settings = longtap.Settings(limits, vision=not no_vision)
    secrets, allowed = read_secrets(secret or ()), tuple(allow or ())
    create_server(Access(device, secrets, files, *choose_model(model, base_url), settings, allowed)).run()
