"""Turning real uiautomator dumps into elements: the time, the tokens saved, and the controls lost.

The dumps are other people's, so give a folder of them. A control that is covered counts as lost, and is named.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from support.measure import count_tokens

from longtap.core.listing import list_screen
from longtap.devices.android.hierarchy import in_view, read_hierarchy
from tests.screens.dumps import labelled_controls, lost_controls


def measure(file, repeats):
    xml, seconds = file.read_text("utf-8"), []
    for _ in range(repeats):
        start = time.process_time()
        screen = read_hierarchy(xml)
        seconds.append(time.process_time() - start)
    return {
        "file": file.name,
        "milliseconds": round(1000 * statistics.median(seconds), 2),
        "xml_tokens": count_tokens(xml),
        "listing_tokens": count_tokens(list_screen(in_view(screen))),
        "controls": len(list(labelled_controls(xml, screen.size))),
        "lost": lost_controls(xml, screen),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the dumps, as *.xml")
    parser.add_argument("--repeats", type=int, default=20)
    given = parser.parse_args()
    dumps = [measure(file, given.repeats) for file in sorted(given.folder.glob("*.xml"))]
    if not dumps:
        parser.error(f"{given.folder} holds no *.xml")
    for dump in dumps:
        print(json.dumps(dump, ensure_ascii=False))
    total = {key: sum(dump[key] for dump in dumps) for key in ("xml_tokens", "listing_tokens", "controls")}
    figures = {
        "dumps": len(dumps),
        "slowest_milliseconds": max(dump["milliseconds"] for dump in dumps),
        "token_share": round(total["listing_tokens"] / total["xml_tokens"], 4),
        "worst_token_share": round(max(dump["listing_tokens"] / dump["xml_tokens"] for dump in dumps), 4),
        "labelled_controls": total["controls"],
        "lost": {dump["file"]: dump["lost"] for dump in dumps if dump["lost"]},
    }
    print(json.dumps(figures, ensure_ascii=False))


if __name__ == "__main__":
    main()
