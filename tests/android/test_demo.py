"""The demo's program, unchanged, through --android. benchmarks/android.py runs it on its whole table."""

import json

from longtap.sandbox import DEMO_DATA, DEMO_PROGRAM, check_demo
from tests.support.shop import cli


def test_the_demo_program_passes_on_a_phone(sandbox, plug_in, tmp_path, monkeypatch):
    header, *people = DEMO_DATA["people"].read_text("utf-8").splitlines()
    table = tmp_path / "people.csv"
    table.write_text("\n".join([header, people[-1]]), "utf-8")
    monkeypatch.setitem(DEMO_DATA, "people", table)
    plug_in(sandbox.url, sandbox.apps)
    assert check_demo(sandbox)

    done = cli("run", "--android", DEMO_PROGRAM, "--data", f"people={table}", "--json")

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["model_calls"] == 0
    assert check_demo(sandbox) == []
