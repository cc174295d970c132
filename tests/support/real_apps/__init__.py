"""Real third-party web apps on loopback, each with seeding and a reader of what it has stored.

Each is a context manager here and a fixture of the same name in `fixtures.py`. To serve one by hand:

    python -m tests.support.real_apps django
"""

import os

from .django_admin import django_admin
from .roundup_tracker import roundup
from .tiddlywiki import tiddlywiki
from .todomvc import TODOMVC_FLAVOURS, todomvc

ITEMS = int(os.environ.get("LONGTAP_TEST_ITEMS", "5"))
"""How many rows a test's job has, from 5 to 20."""

__all__ = ["ITEMS", "TODOMVC_FLAVOURS", "django_admin", "roundup", "tiddlywiki", "todomvc"]
