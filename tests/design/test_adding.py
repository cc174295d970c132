"""A device and a benchmark of each kind are added to a copy of the package, each as one file and one line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import longtap

ADDED = Path(__file__).with_name("added")
ADDITIONS = {
    "api/devices/desktop.py": ("__init__.py", "from longtap.api.devices.desktop import Desktop as Desktop"),
    "evaluation/datasets/darts.py": (
        "__init__.py",
        'DATASETS["darts"] = Dataset("darts:episode_of", ("darts:EXACT",))',
    ),
    "evaluation/online/errands.py": (
        "suites.py",
        'SUITES["errands"] = Suite("longtap.evaluation.online.errands:tasks", "Made up.")',
    ),
}


def test_one_file_and_one_line_add_a_device_or_a_benchmark(tmp_path):
    copy = shutil.copytree(Path(longtap.__file__).parent, tmp_path / "src/longtap")
    for path, (registry, line) in ADDITIONS.items():
        shutil.copy(ADDED / Path(path).name, copy / path)
        with (copy / path).with_name(registry).open("a") as file:
            print(line, file=file)
    environment = os.environ | {"PYTHONPATH": str(copy.parent)}
    used = subprocess.run([sys.executable, ADDED / "use.py"], cwd=tmp_path, env=environment, capture_output=True)
    assert used.returncode == 0, used.stderr.decode()
