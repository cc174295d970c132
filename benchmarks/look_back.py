"""Can a real small model read, from a frame that was looked back at, a code that the summary left out?

An alert on the sandbox phone shows a code and is dismissed. Later a scripted stand-in finds the alert's frame in the
summaries and looks back at it. SmolVLM-256M is given the retrieved screenshot and the question, and nothing else.
The control gives it the present screenshot in its place.
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

from support.measure import progress

import longtap
from longtap.evaluation.tasks.recall import TASKS
from longtap.models import open_model

CASES = {
    "RecallErrorCode": ("Notes could not sync", "What is the error code?"),
    "RecallPicture": ("Your parcel is ready", "What text is written in the picture?"),
}
COUNTS = ("trials", "code_in_prompt_text", "read_from_retrieved_frame", "read_from_present_frame")
PROGRAM = """\
for each app in apps:
    open "{app}"
    tap "OK"
open "Contacts"
answer the question {question} -> code
answer {code}
"""


class LookingBack:
    name = "scripted look-back, read by SmolVLM"

    def __init__(self, reader, clue, question):
        self.reader, self.clue, self.question = reader, clue, question
        self.texts, self.control = [], ""

    async def complete(self, request):
        self.texts.append(request.parts[0])
        *past, present = (part for part in request.parts if isinstance(part, longtap.Image))
        if not past:
            found = re.search(
                rf"^(?:frame )?(\d+)\b.*{self.clue}", request.parts[0].replace("\n  ", "\n"), re.MULTILINE
            )
            return longtap.Reply(f"look back at {found[1]}" if found else f'search history for "{self.clue}"')
        self.control = await self._read(present)
        return longtap.Reply(f"set code to {{{await self._read(past[0])!r}}}\ndone")

    async def _read(self, image):
        return (await self.reader.complete(longtap.Request("", (image, self.question), 24))).text.strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = range(parser.parse_args().seeds)
    reader, figures = (
        open_model("local:HuggingFaceTB/SmolVLM-256M-Instruct"),
        {name: Counter(dict.fromkeys(COUNTS, 0)) for name in CASES},
    )
    with tempfile.TemporaryDirectory() as home:
        os.environ["LONGTAP_HOME"] = home
        for task in (task for task in TASKS if task.name in CASES):
            for trial in map(task.trial, seeds):
                model = LookingBack(reader, *CASES[task.name])
                result = longtap.run(
                    longtap.parse(PROGRAM),
                    device=trial.device(Path(home)),
                    model=model,
                    variables={"apps": trial.data["apps"], "question": model.question},
                    settings=longtap.Settings(without=("memory", "skills")),
                )
                figures[task.name].update(
                    trials=1,
                    code_in_prompt_text=any(trial.answer in text for text in model.texts),
                    read_from_retrieved_frame=trial.answer in str(result.answer),
                    read_from_present_frame=trial.answer in model.control,
                )
                progress(f"{trial.answer}: {result.answer or result.reason}")
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
