"""What memory across tasks adds to a prompt, inside a fixed budget."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, zip_longest
from logging import getLogger

from longtap.agent.settings import Settings
from longtap.core.listing import quoted
from longtap.core.model import estimate_tokens
from longtap.core.screen import Screen
from longtap.memory.entries import EVERY_APP, LONGEST_TEXT, Experience, Memory, Rule, gist
from longtap.memory.store import MemoryStore

BUDGET = 400
"""Tokens, for all of one prompt's advice."""
STEPS_BUDGET = 120


@contextmanager
def only_reported(consequence: str) -> Iterator[None]:
    """Memory helps a job, and never stops one."""
    try:
        yield
    except Exception as error:  # noqa: BLE001 - a user's own model can raise anything
        getLogger(__name__).warning("%s %s", consequence, str(error) or repr(error))


class Adviser:
    """All that it is given must be without secrets."""

    def __init__(self, settings: Settings, task: str, may_use: Callable[[Memory], bool] = lambda entry: True) -> None:
        self._settings, self._task, self._may_use = settings.memory, task, may_use
        self._is_on = "memory" not in settings.without
        self.shown: dict[str, set[int]] = {}
        """The entries that were in a prompt, by the step's source. The plan's is empty."""
        self.mends: dict[tuple[str, str], str] = {}
        """For each exact step that failed and its problem, the app in which that happened."""

    async def advise(self, screen: Screen | None, step: str = "", problem: str = "") -> list[str]:
        if not self._is_on:
            return []
        if screen and problem:
            self.mends.setdefault((step, problem), screen.app)
        found: list[tuple[int, Memory]] | None = None
        with only_reported("Memory is not used in this run."):
            found = await asyncio.to_thread(self._search, screen, step, problem)
        self._is_on = found is not None
        lines, left = [], BUDGET
        for number, entry in found or ():
            if self._may_use(entry) and (cost := estimate_tokens(line := _line(entry))) <= left:
                left -= cost
                lines.append(line)
                self.shown.setdefault(step, set()).add(number)
        return lines

    def _search(self, screen: Screen | None, step: str, problem: str) -> list[tuple[int, Memory]]:
        """Rules and experiences by turns, so that the budget cuts the weakest of both."""
        app, image = (screen.app, screen.image) if screen else (EVERY_APP, None)
        with MemoryStore() as store:
            if not (store.has(Rule, EVERY_APP) or store.has(Rule, app) or store.has(Experience, app)):
                return []
            from longtap.memory.retrieval import Retriever

            retriever = Retriever(store, self._settings)
            rules = retriever.rules(app, list(filter(None, [gist(self._task), step, problem])))
            experiences = retriever.experiences(app, gist(self._task or step), image)
        return [(found.id, found.entry) for found in chain(*zip_longest(rules, experiences)) if found]


def _line(entry: Memory) -> str:
    """Quoted, since what a run wrote may repeat a screen's text."""
    if isinstance(entry, Rule):
        return f"{'A run noted' if entry.run else 'The user notes'}: {quoted(entry.text, LONGEST_TEXT)}"
    note = f" Its lesson: {quoted(entry.reflection, LONGEST_TEXT)}" if entry.reflection else ""
    steps = [f"  {step}" for step in first_that_fit(entry.steps, STEPS_BUDGET)]
    return "\n".join([f"The task {quoted(entry.task, 160)} succeeded.{note}", *steps])


def first_that_fit(lines: Sequence[str], budget: int) -> list[str]:
    for count, line in enumerate(lines):
        if (budget := budget - estimate_tokens(line)) < 0:
            return [*lines[:count], "..."]
    return list(lines)
