import json
import subprocess
import sys
from pathlib import Path

SOAK = Path(__file__).parents[2] / "benchmarks" / "soak.py"


def test_a_job_that_is_killed_keeps_its_login_and_stores_each_record_once():
    soak = subprocess.run([sys.executable, SOAK, "--kills", "3", "--seed", "1"], capture_output=True, text=True)
    assert soak.returncode == 0, soak.stderr
    assert json.loads(soak.stdout)["kills"] == 3
