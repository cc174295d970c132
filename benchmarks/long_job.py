"""Enter 2,000 rows in one run, and compare the cost of an item and Python's memory at the end with those at item 100.

Times are over the 100 items around item 100, and over the last 100. The processor time is of the Python process alone,
and depends less on what else the machine is doing. Linux only.
"""

import argparse
import json
import os
import re
import statistics
import time
from itertools import pairwise
from pathlib import Path

from support.shop_job import shop_job

from tests.support.shop import people

EARLY = 100
HALF_WINDOW = 50


def sample(pid):
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    resident = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return time.monotonic(), sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(resident[1]) / 1024


def figures(window, at):
    return {
        "seconds_per_item": round(statistics.median(later[0] - earlier[0] for earlier, later in pairwise(window)), 4),
        "processor_seconds_per_item": round((window[-1][1] - window[0][1]) / (len(window) - 1), 4),
        "python_mib": round(at[2], 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=2000)
    items = parser.parse_args().items
    if items < EARLY + HALF_WINDOW:
        parser.error(f"--items must be at least {EARLY + HALF_WINDOW}")

    rows, samples = people(items), []
    with shop_job(rows) as job:
        with job.start(*job.run) as process:
            job.shop.on_save = lambda record: samples.append(sample(process.pid))
        if process.returncode or job.shop.saved != rows:
            raise SystemExit(f"The shop stored {len(job.shop.saved)} of {items} rows:\n{job.said[-2000:]}")
        stored = sum(file.stat().st_size for file in job.home.rglob("*") if file.is_file())
    early = figures(samples[EARLY - HALF_WINDOW : EARLY + HALF_WINDOW], samples[EARLY - 1])
    end = figures(samples[-2 * HALF_WINDOW :], samples[-1])
    ratios = {name: round(end[name] / early[name], 3) for name in early}
    stored_mib = round(stored / 2**20, 1)
    print(json.dumps({"items": items, "at_100": early, "at_end": end, "ratio": ratios, "stored_mib": stored_mib}))


if __name__ == "__main__":
    main()
