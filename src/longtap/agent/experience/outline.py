"""The lines that worked in each app, in the program's order and inside their loops and branches."""

import re

from longtap.journal.events import Position

MOST_LINES = 40
INDENT = "    "
_HEAD = re.compile(
    r"(?:define|for each|repeat|while|if|(otherwise|else|elif))\b.*:(?:\s*#.*)?|call \w+\(.*", re.IGNORECASE
)
type _Place = tuple[str, ...]
"""The ids of the blocks and calls around a step, and then its own."""


class Outline:
    """A step stands for its first success, or with none, for its last try."""

    def __init__(self) -> None:
        self._heads: dict[str, str] = {}
        self._lines: dict[tuple[_Place, str], list[tuple[str, str]]] = {}
        self._succeeded: set[tuple[_Place, str]] = set()
        self._step: tuple[_Place, str] | None = None
        """The current one, if its lines are wanted."""

    def begin(self, position: Position, source: str) -> None:
        step = (*(label.partition("#")[0] for label in position.path), position.step), source
        self._step = None
        if _HEAD.fullmatch(source):
            self._heads[position.step] = source
        elif step not in self._succeeded:
            self._step, self._lines[step] = step, []

    def add(self, app: str, line: str) -> None:
        if self._step:
            self._lines[self._step].append((app, line))

    def succeed(self) -> None:
        if self._step:
            self._succeeded.add(self._step)

    def lines(self, app: str) -> list[str]:
        written: list[str] = []
        opened: set[_Place] = set()
        for step in sorted(self._lines, key=lambda step: [list(map(int, each.split("."))) for each in step[0]]):
            if own := [line for where, line in self._lines[step] if where == app]:
                blocks = tuple(block for block in step[0][:-1] if block in self._heads)
                for depth, block in enumerate(blocks):
                    written += self._open(blocks[:depth], block, opened)
                written += (INDENT * len(blocks) + line for line in own)
        return written[:MOST_LINES]

    def _open(self, around: _Place, block: str, opened: set[_Place]) -> list[str]:
        """Its head, once. An `otherwise` comes after the branches before it, even those that did nothing here."""
        if (*around, block) in opened or not (head := _HEAD.fullmatch(self._heads.get(block, ""))):
            return []
        opened.add((*around, block))
        indent, (parent, dot, number) = INDENT * len(around), block.rpartition(".")
        earlier = self._open(around, f"{parent}{dot}{int(number) - 1}", opened) if head[1] else []
        return [*earlier, *([f"{indent}{INDENT}..."] if earlier else []), indent + head[0]]
