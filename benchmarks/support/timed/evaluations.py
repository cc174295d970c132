"""`eval`, and `data` from the same sources."""

import re
import sys
from pathlib import Path

from longtap.evaluation.datasets import DATASETS

from .. import REPOSITORY
from .bench import require, stand_in
from .recordings import SPOT, STEPS, write_data_set, write_predictions


def recorded(bench):
    """Predictions for 10 N episodes of each data set. A model is asked, and samples are written, for 2 N episodes."""
    guesses = write_predictions(bench.folder, 10 * bench.size)
    for name in DATASETS:
        if file := write_data_set(bench.folder, name, 10 * bench.size):
            report = bench.time(f"eval {name}", f"{file} --predictions {guesses} --json").result
            require(report["steps"], 10 * bench.size * STEPS, f"Steps of {name}")
    file = write_data_set(bench.folder, "androidcontrol-high", 2 * bench.size)
    with stand_in(lambda request: f"do:\ntap {tuple(SPOT)}") as server:
        report = bench.time("eval androidcontrol-high (a model)", f"{file} {server.options} --json").result
    require((report["model_calls"], report["unreadable"]), (2 * bench.size * STEPS, 0), "Calls, and unreadable ones")
    bench.time("data androidcontrol-high", f"{file} --output samples")


def live(bench):
    """One episode and ten, or one of 2 items or 10 steps and one ten times as long. The kiosk has N episodes."""
    scale, seeds = bench.scale, f"--seeds 1-{bench.scale}"

    def evaluate(name, arguments):
        [row] = bench.time(name, f"{arguments} --json").result["variants"]
        require(row["solved"], row["episodes"], f"Solved in {name}")

    evaluate("eval short", f"--oracle --task DeleteNote {seeds}")
    evaluate("eval sandbox", f"--oracle --task ExpenseDeleteMultipleLong2 --size {2 * scale}")
    evaluate("eval recall", f"--oracle --task RecallErrorCode --size {10 * scale}")
    with stand_in(_plan_entering_text) as server:
        evaluate("eval miniwob", f"--task enter-text --without memory {seeds} {server.options}")
    write_own_tasks(bench.folder)
    evaluate("eval tasks.py", f"--oracle --task save --seeds 1-{bench.size}")
    bench.time("data tasks.py", f"--task note --seeds 1-{bench.size} --output samples")


def androidworld(bench):
    """One episode and ten, on the tests' mock of the benchmark and their stand-in phone, which start in the process."""
    with stand_in(_plan_adding_contact) as server:
        script, options = Path(__file__).with_name("on_mock_world.py"), f"--without memory --json {server.options}"
        finished = bench.start(sys.executable, script, str(bench.scale), *options.split())
    require((len(finished.result["episodes"]), finished.result["success_rate"]), (bench.scale, 1), "Episodes, and rate")
    bench.seconds["cli", "eval androidworld (mock)"] = finished.seconds


def _plan_adding_contact(request):
    name = re.search(r"Add (Guest \d+)", request.text)[1]
    return f'open "Contacts"\ntap "Add contact"\ntype "{name}" into "Name"\ntap "Save"\nexpect new "{name}"'


def write_own_tasks(folder):
    """The tests' kiosk, which is a device in memory."""
    lines = f"import sys\nsys.path.append({str(REPOSITORY)!r})\nfrom tests.training.kiosk import TASKS"
    (folder / "tasks.py").write_text(lines)


def _plan_entering_text(request):
    word = re.search(r'Enter "(\w+)"', request.text)[1]
    return f'type "{word}" into field\ntap "Submit"\nexpect "over"'
