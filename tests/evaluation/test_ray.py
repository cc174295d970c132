"""The same episodes on a Ray cluster."""

import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock, patch

import pytest

from longtap.core.errors import DeviceError, InputError
from longtap.evaluation.online.workers import run_orders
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


def test_a_cluster_that_cannot_be_joined_is_named():
    ray = Mock(__spec__=Mock(), init=Mock(side_effect=RuntimeError("Version mismatch")))
    ray.exceptions.RayError = type("RayError", (Exception,), {})
    with patch.dict(sys.modules, ray=ray), patch.dict(os.environ):
        with pytest.raises(DeviceError, match=r"Cannot join.*Version mismatch"):
            next(run_orders([], 1, "127.0.0.1:6379"))
        with pytest.raises(InputError, match="HOST:PORT"):
            next(run_orders([], 1, "ray://127.0.0.1:10001"))
    ray.shutdown.assert_not_called()
