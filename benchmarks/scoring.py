"""Time and memory of `longtap eval --predictions`, for many predictions and for records that carry large images.

The records are synthetic. Half of the predictions are right by construction, and the result is checked for that.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from support.measure import LONGTAP, run_process

from tests.evaluation.recordings import control_example, write_lines, write_tfrecord

STEPS = 5
TAP = {"action_type": "click", "x": 30, "y": 40}


def score(name, data, steps, metric):
    guesses = write_lines(data.with_name("guesses.jsonl"), ({"point": [30, 40 + n % 2 * 99]} for n in range(steps)))
    finished = run_process(LONGTAP, "eval", name, data, "--predictions", guesses, "--json")
    if (finished.result["steps"], finished.result[metric]) != (steps, 0.5):
        raise SystemExit(f"{name} was scored wrongly: {finished.result}")
    return {"steps": steps, "seconds": round(finished.seconds, 2), "peak_mib": round(finished.peak_mib)}


def screenspot(folder, count):
    record = {"bbox": [10, 20, 30, 40], "instruction": "close", "data_type": "icon", "data_source": "ios"}
    file = folder / "screenspot.json"
    file.write_text(json.dumps([record | {"img_filename": f"{n}.png"} for n in range(count)]))
    return score("screenspot", file, count, "accuracy")


def os_atlas(folder, count):
    turns = [{"value": "Long prompt. " * 200 + "\nTask: Go\nHistory:"}, {"value": "actions:\nCLICK [[130,10]]"}]
    rows = ({"image": f"episode_{n // STEPS}_screenshot_{n % STEPS}.png", "conversations": turns} for n in range(count))
    return score("androidcontrol-high", write_lines(folder / "atlas.jsonl", rows), count, "sr")


def with_images(folder, episodes):
    screenshot = os.urandom(200_000)
    examples = (control_example(n, [TAP] * STEPS, lambda shade: screenshot) for n in range(episodes))
    file = write_tfrecord(folder / "android_control", examples)
    return score("androidcontrol-high", file, episodes * STEPS, "sr") | {"file_mib": file.stat().st_size >> 20}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--predictions", type=int, default=100_000, help="an even number")
    count = parser.parse_args().predictions
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        figures = {
            "screenspot": screenspot(folder, count),
            "androidcontrol_json": os_atlas(folder, count),
            "tfrecord_small": with_images(folder, 40),
            "tfrecord_ten_times": with_images(folder, 400),
        }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
