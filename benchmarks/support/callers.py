"""`python|mcp PROGRAM URL TABLE`: runs a job as a user of that interface would, and prints what came back."""

import asyncio
import json
import os
import sys
from pathlib import Path


def through_python(program, url, table):
    import longtap

    result = longtap.run(program, device=url, data={"people": table})
    return {"status": result.status, "actions": result.actions}


async def through_mcp(program, url, table):
    from mcp import Client, StdioServerParameters

    arguments = ["-m", "longtap", "mcp", "--web", url, "--files", str(Path(table).parent)]
    tool, given = "run", {"program": Path(program).read_text(), "data": {"people": table}}
    counts = {"tool_calls": 0, "progress_reports": 0, "returned_characters": 0}

    async def on_progress(*_):
        counts["progress_reports"] += 1

    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        while True:
            blocks = (await client.call_tool(tool, given, progress_callback=on_progress)).content
            counts["tool_calls"] += 1
            counts["returned_characters"] += sum(len(block.text) for block in blocks)
            if (result := json.loads(blocks[0].text))["status"] != "running":
                return result | counts
            tool, given = "resume", {}


if __name__ == "__main__":
    interface, *job = sys.argv[1:]
    outcome = asyncio.run(through_mcp(*job)) if interface == "mcp" else through_python(*job)
    print(json.dumps(outcome))
    sys.exit(outcome["status"] != "done")
