"""The ablation grid from the scripted stand-in, through `longtap eval`. It measures no model.

The stand-in reads screenshots by OCR, so this needs the ocr extra. Seconds include that, as they would a model's time.
The part `across-tasks` shares skills and memory between episodes.
"""

import argparse
import json
import subprocess
import sys

from support import ChatServer, stand_in
from support.measure import LONGTAP

from longtap.evaluation.online.variants import GRID

COLUMNS = ("solved", "episodes", "false_done", "model_calls", "fixed_tokens", "dynamic_tokens", "seconds")


def evaluate(server, *arguments):
    command = [LONGTAP, "eval", *arguments, "--model", "openai:scripted-stand-in", "--base-url", server.base_url]
    finished = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, check=False)
    if finished.returncode:
        sys.exit(finished.returncode)
    result = json.loads(finished.stdout)
    rows = {row["variant"]: {name: round(row[name], 1) for name in COLUMNS} for row in result["variants"]}
    return {"rows": rows, "folder": result["folder"]}


def repeated(option, values):
    return [word for value in values for word in (option, value)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `longtap eval`.")
    parser.add_argument("part", choices=["ablations", "across-tasks"], nargs="?", default="ablations")
    parser.add_argument("--port", type=int, default=0, help="of the stand-in; with a fixed one, a stopped run resumes")
    given, others = parser.parse_known_args()
    recall = ["recall", *repeated("--task", stand_in.TASKS), "--size", "25"]
    forgetful = ["without=skills", "without=memory"]
    arguments = {
        # With no program there is no procedure for a script to follow.
        "ablations": [*recall, *repeated("--variant", [row for row in GRID if row != "without=program"])],
        "across-tasks": [*recall, "--shared-memory", *repeated("--variant", [*forgetful, ",".join(forgetful)])],
    }[given.part]

    def reply(request):
        server.requests.clear()
        return stand_in.reply(request)

    with ChatServer(reply, given.port) as server:
        print(json.dumps({"model": "scripted stand-in", **evaluate(server, *arguments, *others)}))


if __name__ == "__main__":
    main()
