"""Lets go of old requests. Playwright keeps its last 10,000, at 16 KB each, and has no public way to drop them.

This uses Playwright's private parts, which is why pyproject.toml admits only versions that it was tested with.
"""

from typing import Any

from playwright.async_api import Page

EVERY = 40
"""Actions. A request is dropped at the second sweep after it was sent."""


class Sweeper:
    def __init__(self, page: Page) -> None:
        self._by_id: dict[str, Any] = page._impl_obj._connection._objects
        self._actions = 0
        self._old: list[Any] = []
        self._stand_ins: dict[str, Any] = {}

    def count_action(self) -> None:
        self._actions += 1
        if self._actions % EVERY:
            return
        # A response that came since the last sweep goes with its request.
        dropped = [each for old in self._old for each in (old, *old._objects.values())]
        for each in self._old:
            each._dispose("gc")
        # Playwright's driver may name the id again, and an unknown one would end the connection.
        self._by_id.update({each._guid: self._stand_ins.setdefault(each._type, each) for each in dropped})
        kept = (each for each in self._by_id.values() if each._type in ("Request", "Response"))
        self._old = [each for each in kept if each is not self._stand_ins.get(each._type)]
