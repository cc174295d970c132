"""Uses longtap as an MCP client would."""

import asyncio
import json
import os
import sys
from pathlib import Path

from calls import expect, seconds, timed
from mcp import Client, StdioServerParameters

STAGE, URL, SIZE, _ = sys.argv[1:]


async def job(call):
    program = Path("exact.steps").read_text()
    expect((await call("run", program=program, data={"rows": "rows.csv"}, wait=3600))["status"], "paused")


async def after_job(call):
    expect((await call("resume", answer="yes"))["status"], "done")
    expect(bool((await call("recall", words="Counted"))["hits"]), True)


async def inspecting(call):
    """All on the long page."""
    await call("run (open a page)", program='open "/all"')
    await call("look")
    turn = await call("run (to a turn)", program="find the first code -> code\nfind the last code -> last")
    expect((await call("reply", turn=turn["turn"], text='do:\ncode = "A-00000"\ndone'))["status"], "turn")
    expect((await call("stop"))["status"], "paused")


async def main():
    async def call(name, **given):
        with timed(name):
            answer = await client.call_tool(name.split()[0], given)
        if answer.is_error:
            sys.exit(answer.content[0].text)
        return json.loads(answer.content[0].text)

    arguments = ["-m", "longtap", "mcp", "--web", URL, "--files", "."]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        await globals()[STAGE](call)


asyncio.run(main())
print(json.dumps(seconds))
