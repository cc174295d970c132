"""The tests' shop behind a login, and a job that enters a table into it."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.shop import FORM, command, open_shop

from .contacts_site import write_table

PASSWORD = "open-sesame-42"
LOGIN = """<label>Password <input type=password id=key></label>
<button onclick="document.cookie = 'key=' + key.value; location = '/'">Log in</button>"""
PROGRAM = """\
type "{PASSWORD}" into "Password"
tap "Log in"
expect "Customers"
for each person in people:
    tap "Add"
    type "{person.name}" into "Name"
    type "{person.city}" into "City"
    tap "Save"
    expect new "{person.name}"
"""


class ShopJob:
    def __init__(self, shop, folder, rows):
        self.shop, self.home = shop, folder / "home"
        (program := folder / "job.steps").write_text(PROGRAM)
        table = write_table(folder / "people.csv", rows)
        self.run = ("run", program, "--web", f"{shop.url}/login", "--data", f"people={table}", "--secret", "PASSWORD")
        # A killed browser leaves its temporary profile behind.
        self._environment = os.environ | {"LONGTAP_HOME": str(self.home), "TMPDIR": str(folder), "PASSWORD": PASSWORD}
        self._log = folder / "progress.txt"

    def start(self, *arguments):
        with self._log.open("w") as log:
            return subprocess.Popen(
                command(*arguments),
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def said(self):
        """By the latest process."""
        return self._log.read_text()


@contextmanager
def shop_job(rows):
    with open_shop() as shop, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shop.pages["/login"] = LOGIN
        shop.pages["/new"] = lambda request: FORM if request.headers["Cookie"] == f"key={PASSWORD}" else "Log in first"
        yield ShopJob(shop, Path(folder), rows)
