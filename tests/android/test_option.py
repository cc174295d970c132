"""`--android` with and without its serial, wherever it stands."""

import pytest
from typer.main import get_command

from longtap.cli import app
from longtap.journal.home import JOURNAL_FILE


@pytest.mark.parametrize(
    ("line", "serial", "argument"),
    [
        (["run", "job.steps", "--android"], "", "job.steps"),
        (["run", "--android", "job.steps"], "", "job.steps"),
        (["run", "--android", "--yes", "job.steps"], "", "job.steps"),
        (["run", "--android", "add Ana to Contacts", "--model", "openai:x"], "", "add Ana to Contacts"),
        (["plan", "--model", "openai:x", "--android", "tidy"], "", "tidy"),
        (["run", "--android", "emulator-5554", "tidy"], "emulator-5554", "tidy"),
        (["run", "job.steps", "--android", "192.0.2.7:5555", "--json"], "192.0.2.7:5555", "job.steps"),
        (["run", "--android=R5CT1", "job.steps"], "R5CT1", "job.steps"),
        (["run", "job.steps", "--sandbox"], None, "job.steps"),
        (["look", "--android", "adb-R5CT1-x._adb-tls-connect._tcp"], "adb-R5CT1-x._adb-tls-connect._tcp", None),
        (["resume", "--android", "20260312-093000"], "", "20260312-093000"),
        (["resume", "--android", "R5CT1"], "R5CT1", None),
        (["resume", "--android", "R5CT1", "20260312"], "R5CT1", "20260312"),
    ],
)
def test_the_serial_is_told_from_the_next_argument(home, line, serial, argument):
    (run := home / "runs/20260312-093000-000001").mkdir(parents=True)
    (run / JOURNAL_FILE).touch()
    given = get_command(app).commands[line[0]].make_context(line[0], line[1:]).params
    assert (given["android"], given.get("task") or given.get("run")) == (serial, argument)
