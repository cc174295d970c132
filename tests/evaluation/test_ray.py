"""The same episodes on a Ray cluster."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.ray_cluster import ray_cluster


def test_a_worker_that_is_killed_midway_costs_no_episode(tmp_path):
    tasks, results = Path(__file__).with_name("notes_task.py"), tmp_path / "results"
    options = ["--task", "die_once", "--oracle", "--seeds", "0-1", "--workers", "2", "--output", results, "--json"]
    with ray_cluster() as address:
        assert address.startswith("127.0.0.1:")
        command = [sys.executable, "-m", "longtap", "eval", tasks, "--ray", address, *options]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr
    assert json.loads(finished.stdout)["variants"][0]["solved"] == 2
    assert (results / "episodes/killed").exists()
    assert len(list(results.glob("episodes/dieonce-1-*"))) == 2
    assert len((results / "episodes.jsonl").read_text().splitlines()) == 2
