"""The same job through the command line, Python and MCP, at one size and at ten times that.

Each sample is a whole process, from start to exit, and counts only if the site stored every contact. The program has
exact steps only. Over MCP the process is the SDK's client, which starts the server, and `returned_characters` is
all the text that the calling agent would have to read.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from support import contacts_job
from support.contacts_site import contacts_site, people, require_stored, write_table
from support.measure import LONGTAP, medians, progress, run_process

CALLERS = Path(__file__).with_name("support") / "callers.py"
INTERFACES = ("cli", "python", "mcp")


def sample(interface, rows):
    with contacts_site() as site, tempfile.TemporaryDirectory() as scratch:
        table, program = write_table(Path(scratch, "people.csv"), rows), contacts_job.PROGRAM
        if interface == "cli":
            command = (LONGTAP, "run", program, "--web", site.url, "--data", f"people={table}", "--json")
        else:
            command = (sys.executable, CALLERS, interface, program, site.url, table)
        finished = run_process(*command, LONGTAP_HOME=scratch, LONGTAP_MODEL="none")
        require_stored(site, rows)
    progress(f"{interface}, {len(rows)} contacts: {finished.seconds:.1f} s")
    wanted = ("actions", "tool_calls", "progress_reports", "returned_characters")
    return {"seconds": finished.seconds, **{name: finished.result[name] for name in wanted if name in finished.result}}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contacts", type=int, default=20, help="the size of the small job")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    sizes = {"small": options.contacts, "large": 10 * options.contacts}
    rounds = [
        {
            (interface, size): sample(interface, people(count))
            for size, count in sizes.items()
            for interface in INTERFACES
        }
        for _ in range(options.repeats)
    ]
    figures = {}
    for interface in INTERFACES:
        small, large = (medians([samples[interface, size] for samples in rounds]) for size in sizes)
        each = (large["seconds"] - small["seconds"]) / (sizes["large"] - sizes["small"])
        figures[interface] = {"small": small, "large": large, "seconds_per_further_item": round(each, 3)}
    print(json.dumps({**vars(options), **figures}))


if __name__ == "__main__":
    main()
