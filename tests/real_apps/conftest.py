import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")
LONGTAP = Path(sys.executable).with_name("longtap")


@pytest.fixture
def run_job(tmp_path, home):
    """Run a program from `programs/`, or a task in words, as a user would. Keywords are tables for `--data`."""

    def run(job, app, *options, **tables):
        command = [LONGTAP, "run", PROGRAMS / job if job.endswith(".steps") else job, "--web", app.url, "--json"]
        for name, rows in tables.items():
            with (path := tmp_path / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
            command += ["--data", f"{name}={path}"]
        secrets = {"PASSWORD": app.password} if hasattr(app, "password") else {}
        command += [f"--secret={name}" for name in secrets]

        done = subprocess.run([*command, *options], env=os.environ | secrets, capture_output=True, text=True)

        assert done.returncode == 0, done.stderr[-3000:]
        kept = [
            (done.stdout + done.stderr).encode(),
            *(path.read_bytes() for path in home.rglob("*") if path.is_file()),
        ]
        assert not any(secret.encode() in content for secret in secrets.values() for content in kept)
        return json.loads(done.stdout)

    return run
