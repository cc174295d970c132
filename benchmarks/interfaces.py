"""Times the commands, the Python API and the MCP tools, at one size and at ten times that.

At size N a job has N items, a page 60 N rows, a phone's dump 10 N rows, a workbook 500 N rows, a program 20 N lines,
memory 100 N rules and the home 10 N runs. A command is timed as a whole process, and a function or a tool as one call.
A job counts only if the site stored every item. The command line's has an open step, with a scripted stand-in.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from support import ChatServer, stock_job
from support.contacts_site import write_table
from support.measure import LONGTAP, progress, run_process

from longtap.memory import exchange
from longtap.memory.catalog import Kept
from longtap.memory.entries import Rule
from longtap.tables import write_records

CALLERS = Path(__file__).with_name("support") / "callers.py"
PAUSED = 3
ROW = '<node class="android.widget.TextView" package="a.b" text="{1}" clickable="true" bounds="[0,{0}0][900,{0}9]"/>'


def write_inputs(folder, size):
    write_table(folder / "rows.csv", stock_job.to_count(size))
    write_records(folder / "many.xlsx", stock_job.articles(500 * size))
    rows = "".join(ROW.format(top, each["remark"]) for top, each in enumerate(stock_job.articles(10 * size), 1))
    frame = f'<node class="android.widget.ListView" package="a.b" bounds="[0,0][900,{100 * size + 10}]">{rows}</node>'
    rules = [Rule(f"Count {each['remark']} first", each["code"], app="a.b") for each in stock_job.articles(100 * size)]
    for name, text in {
        "job.steps": stock_job.PROGRAM,
        "exact.steps": stock_job.EXACT_PROGRAM,
        "long.steps": stock_job.EXACT_PROGRAM * (20 * size // 8),
        "read.steps": "read table -> stock\nanswer {stock}",
        "dump.xml": f"<hierarchy>{frame}</hierarchy>",
        "rules.json": exchange.export(Kept(number, rule, 0) for number, rule in enumerate(rules)).decode(),
    }.items():
        (folder / name).write_text(text)


def through_commands(folder, url, size):
    seconds = {}

    def time(name, line, status=0):
        seconds[name] = run_process(LONGTAP, *line.split(), status=status, LONGTAP_HOME=str(folder / "cli")).seconds

    with ChatServer(stock_job.reply) as server:
        model = f"--model openai:scripted --base-url {server.base_url}"
        time("--help", "--help")
        time("check", "check long.steps --data rows=many.xlsx")
        time("plan", f"plan count --web {url} --data rows=many.xlsx {model}")
        time("look", f"look --web {url}/all")
        time("look --file", "look --file dump.xml")
        time("read table", f"run read.steps --web {url}/all --output stock.xlsx")
        time("run", f"run job.steps --web {url} --data rows=rows.csv {model}", PAUSED)
        time("resume", "resume --answer yes")
    time("search", "search A-00007")
    time("export", "export")
    time("report", "report --output report.html")
    time("data", "data runs --output samples")
    time("memory import", "memory import rules.json")
    time("memory list", "memory list")
    time("memory export", "memory export out.json")
    latest = max((folder / "cli" / "runs").iterdir())
    for number in range(10 * size):
        shutil.copytree(latest, f"{latest}{number}", copy_function=os.link, ignore=shutil.ignore_patterns("files"))
    time("runs", "runs")
    return seconds


def sample(interface, size):
    with stock_job.stock_site(60 * size) as site, tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_inputs(folder := Path(scratch), size)
        if interface == "cli":
            seconds = through_commands(folder, site.url, size)
        else:
            seconds = run_process(sys.executable, CALLERS, interface, folder, site.url, LONGTAP_HOME=scratch).result
        if site.saved != stock_job.to_count(size):
            raise SystemExit(f"Through {interface}, the site stored {site.saved}")
    progress(f"{interface}, size {size}: " + ", ".join(f"{name} {each:.2f}" for name, each in seconds.items()))
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=15, help="the smaller of the two, up to 30")
    parser.add_argument("--interfaces", nargs="+", choices=["cli", "python", "mcp"], default=["cli", "python", "mcp"])
    given = parser.parse_args()

    os.environ["LONGTAP_MODEL"] = "none"
    figures = {}
    for interface in given.interfaces:
        small, large = sample(interface, given.size), sample(interface, 10 * given.size)
        figures[interface] = {name: [round(small[name], 2), round(large[name], 2)] for name in small}
    print(json.dumps({"sizes": [given.size, 10 * given.size], **figures}))


if __name__ == "__main__":
    main()
