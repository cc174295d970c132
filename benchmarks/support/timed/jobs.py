"""A job of N items through each interface, and what is then done with its run.

A machine's speed drifts, so the small job is run three times in the course of the large one: the site holds the save in
the middle of each third until a whole small job has ended, and that wait is taken off the large job's time.
A job counts only if the site stored every item. The command line's has an open step.
"""

import time
from itertools import pairwise
from statistics import fmean

from .. import stock_job
from .bench import open_bench, require, stand_in

PAUSED = 3
SMALL_RUNS = 3


def time_job(interface, small, large):
    """`items` compares an item in each third of the large job with one of the small job that ran in that third."""
    key, clock, samples = (interface, "run"), ItemClock(), []
    third = large.size // SMALL_RUNS
    middles = range(third // 2, SMALL_RUNS * third, third)

    def run_small(bench):
        bench.site.on_save = (its_clock := ItemClock()).tick
        run(interface, bench)
        samples.append((bench.seconds[key], fmean(its_clock.items)))

    def on_save(record):
        clock.tick(record)
        if (count := len(large.site.saved)) in middles:
            began = time.perf_counter()
            if count == middles[0]:
                run_small(small)
            else:
                with open_bench(small.size, 1) as another:
                    run_small(another)
            clock.held += time.perf_counter() - began

    large.site.on_save = on_save
    run(interface, large)
    require(len(samples), SMALL_RUNS, "Small jobs that were done")
    large.seconds[key] -= clock.held
    small.seconds[key] = fmean(whole for whole, _ in samples)
    for bench in (small, large):
        go_on(interface, bench)
    items = [fmean(clock.items[at * third :][:third]) / item for at, (_, item) in enumerate(samples)]
    return {"run": round(large.seconds[key] / small.seconds[key], 2), "items": [round(each, 2) for each in items]}


class ItemClock:
    """The seconds from each save to the next, without those for which a save was held."""

    def __init__(self):
        self._saves, self.held = [], 0.0

    def tick(self, record):
        self._saves.append(time.perf_counter() - self.held)

    @property
    def items(self):
        return [later - earlier for earlier, later in pairwise(self._saves)]


def run(interface, bench):
    if interface == "cli":
        with stand_in(stock_job.reply) as server:
            bench.time("run", f"job.steps --web {bench.site.url} --data rows=rows.csv {server.options}", PAUSED)
    else:
        bench.call(interface, "job")
    require(bench.site.saved, stock_job.to_count(bench.size), f"Stored through {interface}")


def go_on(interface, bench):
    """The list of runs is timed with 15 N of them in the home."""
    if interface != "cli":
        bench.call(interface, "after_job")
    else:
        bench.time("resume", "--answer yes --model none")
        bench.time("search", stock_job.to_count(1)[0]["code"])
        bench.time("export")
        bench.time("report", "--output report.html")
        bench.time("data runs", "--output samples")
    bench.copy_latest_run(15 * bench.size)
    if interface == "cli":
        bench.time("runs")
        pruned = bench.time("runs --prune", "0 --json").result["deleted"]
        require(len(pruned), 15 * bench.size + 1, "Pruned runs")
    elif interface == "python":
        bench.call(interface, "many_runs")
