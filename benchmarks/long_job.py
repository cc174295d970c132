"""Enter 2,000 rows in one run, and compare the cost of an item and Python's memory at the end with those at item 100.

A shared machine's speed drifts more than a run's does. So near its end the long job takes turns, item by item, with a
new job of the same kind, and its last 100 items are compared with the new one's items 51 to 150. The site holds each
job's save until the other has made its own. The processor time is of the Python process alone. Linux only.
"""

import argparse
import json
import os
import re
import statistics
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from support.shop_job import shop_job

from tests.support.shop import people

EARLY = 100
WINDOW = 100
TURNS = EARLY + WINDOW // 2
LONGEST_WAIT = 25


class Meter:
    """Runs one job, and notes the time from the answer to each save until the next save."""

    def __init__(self, job, rows):
        self.job, self.rows = job, rows
        self.seconds, self.processor, self.mib = [], [], []
        self.turn = threading.Semaphore(0)
        self._answered = time.monotonic()

    def start(self, after_save):
        def on_save(_):
            self.seconds.append(time.monotonic() - self._answered)
            ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
            self.processor.append(sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"))
            self.mib.append(
                int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024
            )
            after_save(len(self.seconds))
            self._answered = time.monotonic()

        self.job.shop.on_save = on_save
        self.process = process = self.job.start(*self.job.run)
        return process

    def require_done(self):
        if self.process.returncode or self.job.shop.saved != self.rows:
            raise SystemExit(f"The shop stored {len(self.job.shop.saved)} rows:\n{self.job.said[-2000:]}")

    def last_items(self):
        return {
            "seconds_per_item": round(statistics.median(self.seconds[-WINDOW:]), 4),
            "processor_seconds_per_item": round((self.processor[-1] - self.processor[-1 - WINDOW]) / WINDOW, 4),
        }


def take_turns(long, new):
    with ExitStack() as processes:

        def after_long(count):
            if (left := len(long.rows) - count) == TURNS:
                processes.enter_context(new.start(after_new))
            elif left < TURNS:
                new.turn.release()
            if 0 < left <= TURNS:
                long.turn.acquire(timeout=LONGEST_WAIT)

        def after_new(_):
            long.turn.release()
            new.turn.acquire(timeout=LONGEST_WAIT)

        long.start(after_long).wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=2000)
    items = parser.parse_args().items
    if items <= TURNS:
        parser.error(f"--items must be over {TURNS}")

    with shop_job(people(items)) as long_job, shop_job(people(TURNS)) as new_job:
        long, new = Meter(long_job, people(items)), Meter(new_job, people(TURNS))
        take_turns(long, new)
        long.require_done()
        new.require_done()
        stored_mib = round(sum(file.stat().st_size for file in long_job.home.rglob("*") if file.is_file()) / 2**20, 1)
    early = new.last_items() | {"python_mib": round(long.mib[EARLY - 1], 1)}
    end = long.last_items() | {"python_mib": round(long.mib[-1], 1)}
    ratios = {name: round(end[name] / early[name], 3) for name in early}
    print(json.dumps({"items": items, "at_100": early, "at_end": end, "ratio": ratios, "stored_mib": stored_mib}))


if __name__ == "__main__":
    main()
