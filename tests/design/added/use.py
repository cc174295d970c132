"""Uses the additions in every way that a user can. It runs on the copy, in a folder of its own."""

import asyncio
import json
from pathlib import Path

from mcp import Client
from mcp.server.mcpserver import MCPServer
from typer.testing import CliRunner

import longtap
from longtap.cli import app

PROGRAM = 'for each note in {["a", "b"]}:\n    type "{note}" into "Note"\n    tap "Store"'
Path("job.steps").write_text(PROGRAM)


def cli(line, status=0):
    result = CliRunner().invoke(app, line, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def notes(name):
    return Path(name).read_text().splitlines()


assert "--desktop DISPLAY" in cli("run --help")
assert json.loads(cli("look --desktop cli.txt --scale 3 --json"))["elements"][0]["box"] == [0, 0, 300, 20]
cli("run job.steps --desktop cli.txt --scale 2 --max-actions 1", status=3)
assert notes("cli.txt") == ["a at 2"]
cli("resume")
assert notes("cli.txt") == ["a at 2", "b at 2"]

assert "Desktop" in longtap.__all__
assert longtap.run("job.steps", device=longtap.Desktop("python.txt")).status == "done"
assert notes("python.txt") == ["a at 1", "b at 1"]


async def call(server):
    async with Client(server) as client:
        await client.call_tool("run", {"program": PROGRAM})


MCPServer.run = lambda server: asyncio.run(call(server))
cli("mcp --desktop mcp.txt")
assert notes("mcp.txt") == ["a at 1", "b at 1"]

assert {"darts", "errands"} <= set(cli("eval --help").replace(",", " ").split())
Path("darts.jsonl").write_text("".join(json.dumps({"image": n, "words": "Aim", "at": [5, 5]}) + "\n" for n in "ab"))
Path("thrown.jsonl").write_text('{"point": [5, 5]}\n{"point": [5, 6]}\n')
assert json.loads(cli("eval darts darts.jsonl --predictions thrown.jsonl --json"))["bullseye"] == 0.5
assert json.loads(cli("eval errands --oracle --json"))["variants"][0]["solved"] == 1
