"""`python|mcp FOLDER URL`: uses longtap as a user of that interface would, and prints the seconds of each call."""

import asyncio
import json
import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path

seconds = {}


@contextmanager
def timed(name):
    started = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - started


def through_python(folder, url):
    with timed("import"):
        from longtap import export, look, resume, run, search, write_report
    with timed("look"):
        look(f"{url}/all")
    with timed("run"):
        run(folder / "exact.steps", device=url, data={"rows": folder / "rows.csv"})
    with timed("resume"):
        status = resume(answer="yes").status
    with timed("search"):
        search("Counted A-00007")
    with timed("export"):
        export()
    with timed("report"):
        write_report(output=folder / "python.html")
    return status


async def through_mcp(folder, url):
    from mcp import Client, StdioServerParameters

    async def call(tool, **given):
        with timed(tool):
            answer = await client.call_tool(tool, given)
        if answer.is_error:
            sys.exit(answer.content[0].text)
        return answer.content[0].text

    arguments = ["-m", "longtap", "mcp", "--web", url, "--files", str(folder)]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        program, table = (folder / "exact.steps").read_text(), str(folder / "rows.csv")
        await call("run", program=program, data={"rows": table}, wait=3600)
        status = json.loads(await call("resume", answer="yes"))["status"]
        await call("recall", words="Counted A-00007")
        await client.call_tool("run", {"program": 'open "/all"'})
        await call("look")
    return status


if __name__ == "__main__":
    interface, folder, url = sys.argv[1:]
    status = asyncio.run(through_mcp(Path(folder), url)) if interface == "mcp" else through_python(Path(folder), url)
    print(json.dumps(seconds))
    sys.exit(status != "done")
