"""Times every command, public function and MCP tool, at one size and at ten times that.

A command is timed as a whole process, and a function or a tool as one call. Each figure is a list of seconds: for the
small input and the large one, or one alone where there is no input. The parts, in `support/timed/`, say what their
inputs are at size N. Wherever a hosted model is asked, it is a scripted stand-in, and training uses the tests' tiny
random model. `not_timed` lists what the package offers and the chosen parts left out.
"""

import argparse
import json
import os
from functools import partial

from support.measure import progress
from support.timed import commands, evaluations, jobs, offered, training
from support.timed.bench import open_bench


def at_each_size(part, *benches):
    for bench in benches:
        part(bench)


PARTS = {
    "cli-job": partial(jobs.time_job, "cli"),
    "python-job": partial(jobs.time_job, "python"),
    "mcp-job": partial(jobs.time_job, "mcp"),
    "cli": partial(at_each_size, commands.inspecting),
    "python": partial(at_each_size, lambda bench: bench.call("python", "inspecting")),
    "mcp": partial(at_each_size, lambda bench: bench.call("mcp", "inspecting")),
    "memory": partial(at_each_size, commands.memory),
    "no-input": lambda small, large: commands.without_input(small),
    "recorded": partial(at_each_size, evaluations.recorded),
    "live": partial(at_each_size, evaluations.live),
    "androidworld": partial(at_each_size, evaluations.androidworld),
    "training": partial(at_each_size, training.train),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10, choices=range(2, 21), metavar="N", help="the smaller, up to 20")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()

    os.environ["LONGTAP_MODEL"] = "none"
    figures, ratios = {interface: {} for interface in offered.INTERFACES}, {}
    for part in given.parts:
        with open_bench(given.size, 1) as small, open_bench(given.size, 10) as large:
            if ratio := PARTS[part](small, large):
                ratios[part] = ratio
        for key in small.seconds:
            interface, name = key
            figures[interface][name] = [round(each.seconds[key], 2) for each in (small, large) if key in each.seconds]
            progress(f"{interface} {name}: {figures[interface][name]}")
    sizes = [given.size, 10 * given.size]
    print(json.dumps({"sizes": sizes, **figures, "ratios": ratios, "not_timed": offered.not_timed(figures)}))


if __name__ == "__main__":
    main()
