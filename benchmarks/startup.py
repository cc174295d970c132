"""How long the commands that need no device take to answer, as whole processes, beside a bare Python."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from support.contacts_job import PROGRAM
from support.contacts_site import people, write_table
from support.measure import LONGTAP, medians, run_process


def sample(table):
    return {
        "bare_python_seconds": run_process(sys.executable, "-c", "").seconds,
        "help_seconds": run_process(LONGTAP, "--help").seconds,
        "check_seconds": run_process(LONGTAP, "check", PROGRAM, "--data", f"people={table}").seconds,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=11)
    repeats = parser.parse_args().repeats

    with tempfile.TemporaryDirectory() as scratch:
        table = write_table(Path(scratch, "people.csv"), people(20))
        print(json.dumps({"repeats": repeats, **medians([sample(table) for _ in range(repeats)])}))


if __name__ == "__main__":
    main()
