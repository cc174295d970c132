"""Serve one real app until interrupted."""

import argparse
import signal
from contextlib import suppress
from functools import partial

from . import TODOMVC_FLAVOURS, django_admin, roundup, tiddlywiki, todomvc

APPS = {
    "django": django_admin,
    "roundup": roundup,
    "tiddlywiki": tiddlywiki,
    "todomvc": todomvc,
    **{f"todomvc-{flavour}": partial(todomvc, flavour) for flavour in TODOMVC_FLAVOURS},
}

parser = argparse.ArgumentParser(prog="python -m tests.support.real_apps", description=__doc__)
parser.add_argument("name", choices=APPS)
name = parser.parse_args().name

# Being terminated must stop the app's own process too.
signal.signal(signal.SIGTERM, signal.default_int_handler)
with suppress(KeyboardInterrupt), APPS[name]() as app:
    print(app, flush=True)
    signal.pause()
