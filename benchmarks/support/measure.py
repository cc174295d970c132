"""Time, memory and tokens."""

import json
import os
import re
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

LONGTAP = Path(sys.executable).with_name("longtap")


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_mib: float
    """Of the process alone, without the browser and the other processes that it started."""
    stdout: str

    @property
    def result(self):
        return json.loads(self.stdout.splitlines()[-1])


def run_process(*command, status=0, cwd=None, **environment):
    """Run a command that must end with `status`, from its start to its exit."""
    peak_kib, ended = 0, threading.Event()

    # getrusage() would give the largest of the process, its children and the parent it was forked from.
    def watch_memory(status):
        nonlocal peak_kib
        while not ended.wait(0.05):
            with suppress(OSError):
                if mark := re.search(r"VmHWM:\s*(\d+)", status.read_text()):
                    peak_kib = int(mark[1])

    start = time.perf_counter()
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        threading.Thread(target=watch_memory, args=[Path(f"/proc/{process.pid}/status")], daemon=True).start()
        stdout, stderr = process.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    if process.returncode != status:
        sys.exit(f"{command} ended with status {process.returncode}:\n{stdout[-3000:]}{stderr[-3000:]}")
    return Finished(seconds, peak_kib / 1024, stdout)


@cache
def _gpt2():
    from tokenizers import Tokenizer

    return Tokenizer.from_pretrained("openai-community/gpt2")


def count_tokens(text):
    return len(_gpt2().encode(text))


def input_tokens(request):
    """GPT-2 tokens of a chat request's text and of the schema that its reply must follow. Images are not counted."""
    schema = request.body.get("response_format", {}).get("json_schema", {}).get("schema")
    schema_text = json.dumps(schema, separators=(",", ":")) if schema else ""
    return sum(map(count_tokens, (request.system, request.text, schema_text)))


def medians(samples):
    return {key: round(statistics.median(sample[key] for sample in samples), 3) for key in samples[0]}


def progress(message):
    print(message, file=sys.stderr, flush=True)
