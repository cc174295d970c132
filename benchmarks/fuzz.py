"""Feed damaged programs and replies to their readers. Each must be read, or refused with a clear error, and quickly.

The inputs are the project's own programs and a model's reply, cut, spliced, and with pieces repeated up to the limits.
"""

import argparse
import json
import random
import time
from collections import Counter
from contextlib import suppress
from datetime import date

from support import REPOSITORY

from longtap.agent.reply import UnreadableReplyError, read_counter, read_turn
from longtap.core.errors import StepError
from longtap.core.model import Reply
from longtap.program import Finished, Interpreter, Judge, Perform, ProgramError, Scope, check, parse

REPLY = """<think>A form.</think>
saw: The form.
belief: form = open; row = 3
do:
```
type "{people[0].name}" into second field near "Name"
tap [12]
tap (30, 40)
read table near "Orders" -> rows: list of (name, total: number)
append {len(rows) + 1} to counts
expect "Save" is not enabled
```
give up "why"
"""
PIECES = [
    *"\"'“”{}[]():,.#\\\t\n\r\0\ud800\u2028`*-=;<> 9٣²İ",
    *["```", "<think>", "</a>", "do:", "\n    ", "->", " near ", "not ", "list of ", "**", "1e999", "lambda:", "- "],
]
VARIABLES = {name: [{"name": "Ana", "title": "7"}] for name in ("people", "users", "notes", "rows")}


def damage(text, other, chance):
    for _ in range(chance.randint(1, 3)):
        at, start = chance.randrange(len(text) + 1), chance.randrange(len(other))
        piece = chance.choice([chance.choice(PIECES), other[start : start + chance.randint(1, 30)], ""])
        times = chance.choices([1, 2, 60, 1900, 90_000 // max(1, len(piece))], [80, 10, 6, 3, 1])[0]
        text = text[:at] + piece * times + text[at + chance.choice([0, 0, 1, 5, 40]) :]
    return text


def read_program(text):
    """What passes the checker is also run for a while, with no device."""
    program = parse(text)
    if check(program, VARIABLES):
        return
    interpreter = Interpreter(program, Scope(VARIABLES, date(2030, 1, 1)))
    with suppress(StepError):
        for _ in range(50):
            match interpreter.next():
                case Perform():
                    interpreter.complete("7")
                case Judge():
                    interpreter.decide(True)
                case Finished():
                    return


def read_reply(text):
    read_counter(Reply(text))
    read_turn(Reply(text))


def fuzz(read, refusal, samples, cases, chance):
    counts, slowest = Counter(), (0, "")
    for _ in range(cases):
        text, began = damage(chance.choice(samples), chance.choice(samples), chance), time.process_time()
        try:
            read(text)
            counts["read"] += 1
        except refusal as error:
            counts["refused" if str(error) else "refused_without_a_reason"] += 1
        except Exception as error:
            error.add_note(f"The input: {text[:3000]!a}")
            raise
        slowest = max(slowest, (time.process_time() - began, f"{len(text)} characters"))
    return {**counts, "slowest_seconds": round(slowest[0], 3), "slowest_input": slowest[1]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    files = (file for folder in ("examples", "src", "tests") for file in sorted((REPOSITORY / folder).rglob("*.steps")))
    programs, chance = [file.read_text("utf-8") for file in files], random.Random(options.seed)
    figures = {
        "programs": fuzz(read_program, ProgramError, programs, options.cases, chance),
        "replies": fuzz(read_reply, UnreadableReplyError, [REPLY], options.cases, chance),
    }
    print(json.dumps(vars(options) | figures))


if __name__ == "__main__":
    main()
