"""scripts/check-installs does the slow half: it installs the wheel and a git URL, and runs the demo from each."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def test_the_wheel_holds_the_whole_package_and_nothing_else(unpacked):
    assert files_in(unpacked / "longtap") == files_in(ROOT / "src/longtap") >= {Path("py.typed")}
    metadata, package = sorted(unpacked.iterdir(), key=lambda path: path.name == "longtap")
    assert "longtap = longtap.cli:main" in (metadata / "entry_points.txt").read_text()
    assert (metadata / "licenses/LICENSE").is_file() and package.is_dir()


@pytest.mark.parametrize(
    ("origin", "command"),
    [
        ({"url": "file:///x/longtap.whl", "archive_info": {}}, '"longtap[mcp] @ file:///x/longtap.whl"'),
        (
            {"url": "file:///x", "vcs_info": {"vcs": "git", "commit_id": "1f"}},
            '"longtap[mcp] @ git+file://localhost/x@1f"',
        ),
        ({"url": "file:///x", "dir_info": {}}, '".[mcp]"'),
    ],
)
def test_a_missing_extra_names_the_command_for_this_install(unpacked, origin, command):
    (next(unpacked.glob("*.dist-info")) / "direct_url.json").write_text(json.dumps(origin))
    without_mcp = "import sys; sys.modules['mcp'] = None; from longtap.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", without_mcp, "mcp", "--sandbox"], cwd=unpacked, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert done.stderr.endswith(f"pip install {command}\n")
