"""What the package offers, found by asking it, so that a new command, function or tool shows up as not timed."""

import asyncio
import inspect
import tempfile
from pathlib import Path

from typer.main import get_command

import longtap
from longtap.cli import app
from longtap.evaluation.datasets import DATASETS
from longtap.evaluation.folder import using_home
from longtap.evaluation.online.suites import SUITES

# One command stands behind many names.
ALIASES = {"eval offline": DATASETS, "eval online": SUITES}


def commands(group=None, prefix=""):
    for name, command in (group or get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield from (prefix + each for each in ALIASES.get(prefix + name, [name]))


def functions():
    return [name for name in longtap.__all__ if inspect.isfunction(getattr(longtap, name))]


def tools():
    from longtap.mcp.access import Access
    from longtap.mcp.server import create_server

    with tempfile.TemporaryDirectory() as home, using_home(Path(home)):
        return [tool.name for tool in asyncio.run(create_server(Access(longtap.Sandbox())).list_tools())]


INTERFACES = {"cli": commands, "python": functions, "mcp": tools}


def not_timed(figures):
    return {
        interface: [
            name for name in names() if not any(f"{timed} ".startswith(f"{name} ") for timed in figures[interface])
        ]
        for interface, names in INTERFACES.items()
    }
