"""Writes to the terminal. Results go to standard output, and all else to standard error."""

import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """A page's text must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def output(text: str) -> None:
    print(harmless(text))


def output_json(value: object) -> None:
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(value)))
