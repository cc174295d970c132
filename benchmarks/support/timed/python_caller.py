"""Uses longtap as a Python program would."""

import asyncio
import json
import sys
from pathlib import Path

from calls import expect, seconds, timed

STAGE, URL, SIZE, MODEL_SERVER = sys.argv[1:]

with timed("import"):
    import longtap

    dir(longtap)


def call(name, *arguments, **options):
    with timed(name):
        result = getattr(longtap, name)(*arguments, **options)
        return asyncio.run(result) if asyncio.iscoroutine(result) else result


def job():
    expect(call("run", "exact.steps", device=URL, data={"rows": "rows.csv"}).status, "paused")


def after_job():
    expect(call("resume", answer="yes").status, "done")
    expect(bool(call("search", "Counted")), True)
    call("export")
    call("write_report", output=Path("report.html"))


def many_runs():
    expect(len(call("runs")), 15 * int(SIZE) + 1)


def inspecting():
    """`arun` reads the long page's table, and `aplan` is given the program's table, not the workbook."""
    model = {"model": "openai:scripted", "base_url": MODEL_SERVER}
    call("parse", Path("long.steps").read_text())
    call("look_at_file", Path("dump.xml"))
    call("look", f"{URL}/all")
    call("alook", f"{URL}/all")
    call("plan", "count", data={"rows": "many.xlsx"}, **model)
    call("aplan", "count", data={"rows": "rows.csv"}, **model)
    expect(call("arun", "read.steps", device=f"{URL}/all").status, "paused")
    expect(len(call("aresume", answer="yes").answer), 90 * int(SIZE))


globals()[STAGE]()
print(json.dumps(seconds))
