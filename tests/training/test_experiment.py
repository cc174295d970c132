"""The learning experiment at its smallest, on a tiny random model. It shows that the parts fit, and no success."""

import json
import runpy
import sys
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def test_the_experiment_runs_and_resumes(smolvlm, tmp_path, monkeypatch, capsys):
    def run(*arms):
        arguments = ["--size", "1", "--steps", "6", "--model", smolvlm, "--folder", str(tmp_path), "--arms", *arms]
        monkeypatch.setattr(sys, "argv", ["learning.py", *arguments])
        runpy.run_path(str(BENCHMARKS / "learning.py"), run_name="__main__")
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    monkeypatch.syspath_prepend(BENCHMARKS)
    result = run("sft")
    assert [result["sft"][part]["steps"] for part in ("all", "plain", "look_back")] == [24, 23, 2]
    sources = json.loads((tmp_path / "data/sft/result.json").read_text())["sources"]
    assert sources["hindsight"] == 17 and sources["success"] == 24
    losses = [json.loads(line)["loss"] for line in (tmp_path / "steps-6/models/sft/log.jsonl").read_text().splitlines()]
    assert losses[-1] < losses[0]
    (tmp_path / "steps-6/models").rename(tmp_path / "moved")
    assert run("sft") == result and not (tmp_path / "steps-6/models").exists()
