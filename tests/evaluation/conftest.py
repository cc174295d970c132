import json
import os
import sys
from pathlib import Path

import pytest

from longtap.cli import main


@pytest.fixture
def evaluate(monkeypatch, capsys):
    """Runs `longtap eval`. It returns the JSON result, or with another `status` than 0 the error."""

    def run(*arguments, status=0, as_json=True):
        monkeypatch.setattr(sys, "argv", ["longtap", "eval", *map(str, arguments), *["--json"] * as_json])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert ended.value.code == status, err
        return err if status else json.loads(out) if as_json else out

    return run


@pytest.fixture
def real_data():
    if not (folder := os.environ.get("LONGTAP_REAL_DATA")):
        pytest.skip("LONGTAP_REAL_DATA is not set")
    return Path(folder)
