"""A folder of inputs, a home and a site, all of one size, and the seconds that were measured on them."""

import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from longtap.tables import write_records

from .. import ChatServer, stock_job
from ..contacts_site import write_table
from ..measure import LONGTAP, run_process

ROW = '<node class="android.widget.TextView" package="a.b" text="{1}" clickable="true" bounds="[0,{0}0][900,{0}9]"/>'


class Bench:
    def __init__(self, folder, site, size, scale):
        self.folder, self.site, self.size = folder, site, size
        self.scale = scale
        """1 or 10, for what is too slow to do `size` times."""
        self.seconds = {}

    def start(self, *command, status=0, **environment):
        return run_process(*command, status=status, cwd=self.folder, LONGTAP_HOME=self.folder / "home", **environment)

    def time(self, name, arguments="", status=0):
        """Run `longtap NAME ARGUMENTS`. A remark in brackets after the name only tells two timings apart."""
        finished = self.start(LONGTAP, *name.partition("(")[0].split(), *arguments.split(), status=status)
        self.seconds["cli", name] = finished.seconds
        return finished

    def call(self, interface, stage):
        """Run a function of `python_caller.py` or `mcp_caller.py`, in a process of its own."""
        if stage == "inspecting":
            self.write_long_inputs()
        with stand_in(stock_job.reply) as server:
            caller = Path(__file__).with_name(f"{interface}_caller.py")
            finished = self.start(sys.executable, caller, stage, self.site.url, str(self.size), server.base_url)
        self.seconds |= {(interface, name): seconds for name, seconds in finished.result.items()}

    def write_job(self):
        write_table(self.folder / "rows.csv", stock_job.to_count(self.size))
        (self.folder / "job.steps").write_text(stock_job.PROGRAM)
        (self.folder / "exact.steps").write_text(stock_job.EXACT_PROGRAM)

    def write_long_inputs(self):
        """A workbook of 500 N rows, a program of 32 N lines and a phone's dump of 15 N rows."""
        write_records(self.folder / "many.xlsx", stock_job.articles(500 * self.size))
        (self.folder / "long.steps").write_text(stock_job.EXACT_PROGRAM * 4 * self.size)
        (self.folder / "read.steps").write_text('read table -> stock\nask "Keep it?"\nanswer {stock}')
        listed = enumerate(stock_job.articles(15 * self.size), 1)
        rows = "".join(ROW.format(top, each["remark"]) for top, each in listed)
        frame = f'<node class="android.widget.ListView" package="a.b" bounds="[0,0][900,{150 * self.size + 10}]">'
        (self.folder / "dump.xml").write_text(f"<hierarchy>{frame}{rows}</node></hierarchy>")

    def copy_latest_run(self, count):
        latest = max((self.folder / "home" / "runs").iterdir())
        for number in range(count):
            shutil.copytree(latest, f"{latest}{number}", copy_function=os.link, ignore=shutil.ignore_patterns("files"))


@contextmanager
def open_bench(size, scale):
    """The site's page `/all` has 90 N rows."""
    with stock_job.stock_site(90 * size * scale) as site, tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), site, size * scale, scale)
        bench.write_job()
        yield bench


@contextmanager
def stand_in(reply):
    with ChatServer(reply) as server:
        server.options = f"--model openai:scripted --base-url {server.base_url}"
        yield server


def require(found, wanted, what):
    if found != wanted:
        sys.exit(f"{what}: {found}, and not {wanted}")
