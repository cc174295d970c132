"""Kill a job with SIGKILL at random moments, and resume it each time.

Four kills in five come while items are being entered, and the rest while the process starts. Half take Playwright's
driver with them. When a resume asks, the script answers as a person would: it looks whether the shop has the record.
It fails unless the journal opens after each kill and the shop ends with every record exactly once.
"""

import argparse
import json
import os
import random
import re
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress

from support.measure import progress
from support.shop_job import shop_job

from longtap.journal.log import Journal
from tests.support.shop import people

KILLS_PER_JOB = 20
ROWS_PER_KILL = 3


class Soak:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counts = Counter()
        self.start_seconds, self.item_seconds = 1.0, 0.5

    def job(self, kills):
        rows = people(ROWS_PER_KILL * kills + 1)
        with shop_job(rows) as job:
            arguments, wanted = job.run, self.counts["kills"] + kills
            while True:
                with job.start(*arguments) as process:
                    if self.counts["kills"] < wanted:
                        self.kill_at_random(process, job.shop)
                if process.returncode == 0:
                    break
                arguments = self.next_command(job, process.returncode, arguments, rows)
            if job.shop.saved != rows:
                raise SystemExit(f"The shop should hold each of {len(rows)} rows once, and holds {job.shop.saved}")
            self.counts["records"] += len(rows)

    def kill_at_random(self, process, shop):
        if at_work := self.random.random() < 0.8:
            # The moment is spread evenly over the item after the first one that this process saves.
            began, saved = time.monotonic(), len(shop.saved)
            while process.poll() is None and len(shop.saved) == saved:
                time.sleep(0.002)
            first = time.monotonic()
            if process.poll() is None:
                self.start_seconds = first - began - self.item_seconds
            if self.counts["kills_at_work"] % 5 == 0:
                while process.poll() is None and len(shop.saved) == saved + 1:
                    time.sleep(0.002)
                self.item_seconds = time.monotonic() - first if process.poll() is None else self.item_seconds
        time.sleep(self.random.uniform(0, self.item_seconds if at_work else max(0.1, self.start_seconds)))
        if process.poll() is None:
            with suppress(ProcessLookupError):
                self.random.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
            self.counts.update(kills=1, kills_at_work=at_work)

    def next_command(self, job, status, arguments, rows):
        if status == -signal.SIGKILL:
            began = [require_sound(file.parent) for file in job.home.glob("runs/*/journal.db")]
            # A verdict that was not yet taken is asked for again.
            return ("resume",) if any(began) else job.run
        if status != 3 or "--redo" not in job.said:
            raise SystemExit(f"longtap {arguments[0]} ended with status {status}:\n{job.said}")
        item = re.search(r"during item (\d+)", job.said)
        is_stored = item and rows[int(item[1]) - 1] in job.shop.saved
        self.counts["questions"] += 1
        progress(f"after {self.counts['kills']} kills, {'stored' if is_stored else 'not stored'}: {job.said[:150]}")
        return "resume", "--skip" if is_stored else "--redo"


def require_sound(folder):
    """Whether the run got as far as storing anything."""
    with closing(sqlite3.connect(folder / "journal.db")) as store:
        if (verdict := store.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
            raise SystemExit(f"The journal is damaged: {verdict}")
    with Journal(folder) as journal:
        return bool(list(journal.entries()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    soak = Soak(options.seed)
    while left := options.kills - soak.counts["kills"]:
        soak.job(min(left, KILLS_PER_JOB))
    counts = {name: soak.counts[name] for name in ("kills", "kills_at_work", "questions", "records")}
    # The second share lays every question at the door of the kills at work.
    shares = {
        "resumed_with_no_person": round(1 - counts["questions"] / counts["kills"], 3),
        "of_kills_at_work": round(1 - counts["questions"] / max(1, counts["kills_at_work"]), 3),
    }
    print(json.dumps({"seed": options.seed, **counts, **shares}))


if __name__ == "__main__":
    main()
