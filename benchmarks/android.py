"""Round trips and host time for each action on a phone, and the whole demo through the Android path.

The phone is the tests' stand-in, behind a real adb server and the unmodified client libraries. For host time it gives
the largest real dump in $LONGTAP_REAL_DATA/uiautomator, changed by each tap so that nothing is cached, and a real
screenshot. Host time is the CPU time of longtap and those libraries. The stand-in's own is taken off.
"""

import argparse
import asyncio
import base64
import io
import json
import os
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import support  # noqa: F401 - puts the tests on the path
from PIL import Image

import longtap
from longtap.core.matching import describe
from longtap.devices.android.hierarchy import read_hierarchy
from longtap.journal.events import Intended
from longtap.sandbox import DEMO_DATA, DEMO_PROGRAM, Sandbox, check_demo
from tests.support.android import Rig


def show_real_screen(phone, folder):
    """Gives the dump's name and a step that taps one of its controls."""
    dump = max(folder.glob("*.xml"), key=lambda file: file.stat().st_size)
    xml, picture = dump.read_text("utf-8"), io.BytesIO()
    screen = read_hierarchy(xml)
    shot = Image.open(max(folder.glob("*.png"), key=lambda file: file.stat().st_size))
    shot.convert("RGB").resize(screen.size).save(picture, "JPEG", quality=70)
    encoded = base64.encodebytes(picture.getvalue()).decode()
    phone.display.natural_size = screen.size
    phone.dumps = iter(lambda: xml + " " * phone.calls.count("click"), None)
    phone.automator.takeScreenshot = lambda *_: asyncio.sleep(0, encoded)
    phone.automator.click = lambda *_: asyncio.sleep(0, True)
    targets = (describe(screen, e) for e in screen.elements if e.is_control and e.place == "visible" and e.label)
    target = next(target for target in targets if target and not target.near and not target.role)
    return dump, f"tap {json.dumps(target.label.text)}"


def host_time(rig, folder, taps):
    async def own_time():
        return time.thread_time()

    with Sandbox() as sandbox, rig.phone(sandbox.url, sandbox.apps) as phone:
        dump, step = show_real_screen(phone, folder)
        marks = []

        def mark(entry):
            if isinstance(entry.event, Intended):
                marks.append(time.process_time() - phone.run(own_time()))

        program = longtap.parse(f"repeat {taps + 1} times:\n    {step}")
        result = longtap.run(program, device=longtap.Android(phone.serial), model="none", on_event=mark)
    if (result.status, result.actions) != ("done", taps + 1):
        raise SystemExit(f"The taps did not all work: {result.reason}")
    median = statistics.median(later - earlier for earlier, later in pairwise(marks))
    return {"dump": dump.name, "dump_bytes": dump.stat().st_size, "host_ms_per_tap": round(1000 * median, 1)}


def demo(rig):
    with Sandbox() as sandbox, rig.phone(sandbox.url, sandbox.apps) as phone:
        marks = []

        def mark(entry):
            if isinstance(entry.event, Intended):
                marks.append((entry.event.action.kind, len(phone.calls) + len(phone.commands), time.perf_counter()))

        device = longtap.Android(phone.serial)
        result = longtap.run(DEMO_PROGRAM, device=device, model="none", data=DEMO_DATA, on_event=mark)
        if faults := check_demo(sandbox) or result.status != "done":
            raise SystemExit(f"The demo went wrong: {result.reason} {faults}")
    trips, seconds = defaultdict(list), defaultdict(list)
    for (kind, count, began), (_, next_count, ended) in pairwise(marks):
        trips[kind].append(next_count - count)
        seconds[kind].append(ended - began)
    return {
        "demo_actions": result.actions,
        "demo_seconds": round(result.seconds, 1),
        "round_trips_per_action": {kind: statistics.median(counts) for kind, counts in trips.items()},
        "ms_per_action": {kind: round(1000 * statistics.median(each)) for kind, each in seconds.items()},
        "demo_calls": Counter(phone.calls),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=40)
    parser.add_argument("--no-demo", action="store_true")
    options = parser.parse_args()
    real = os.environ.get("LONGTAP_REAL_DATA")
    with tempfile.TemporaryDirectory() as home, Rig() as rig:
        os.environ["LONGTAP_HOME"] = home
        figures = host_time(rig, Path(real, "uiautomator"), options.taps) if real else {"host_ms_per_tap": None}
        figures |= {} if options.no_demo else demo(rig)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
