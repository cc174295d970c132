"""For the callers, which are started as `STAGE SITE SIZE MODEL_SERVER` and print the seconds of each call."""

import sys
import time
from contextlib import contextmanager

seconds = {}


@contextmanager
def timed(name):
    started = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - started


def expect(found, wanted):
    if found != wanted:
        sys.exit(f"A call gave {found}, and not {wanted}")
