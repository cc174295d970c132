"""A screen's groups as a tree that can be walked in both directions."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from longtap.core.command import Label
from longtap.core.screen import Box, Element, Screen
from longtap.core.words import unspaced

type Node = int | None
"""A group's index, or None for the page."""

_SLACK = 2
"""Pixels by which two things may differ and still be aligned."""


class Layout:
    """Elements are given by their index, which is also their reading order."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.elements = screen.elements
        self.groups = screen.groups
        self.members: dict[Node, list[int]] = {group: [] for group in range(len(screen.groups))}
        self.children: dict[Node, list[int]] = {group: [] for group in (None, *self.members)}
        self.members[None] = list(range(len(screen.elements)))
        for index, element in enumerate(screen.elements):
            for around in screen.ancestors(element.group):
                self.members[around].append(index)
        for index, group in enumerate(screen.groups):
            self.children[group.parent].append(index)
        self._is_row: dict[int, bool] = {}

    def around(self, index: int) -> list[int]:
        """The groups that hold an element, innermost first."""
        return list(self.screen.ancestors(self.elements[index].group))

    def inside(self, node: Node) -> list[Element]:
        return [self.elements[index] for index in self.members[node]]

    def below(self, node: Node) -> Iterator[int]:
        """The groups within `node`, at any depth."""
        for child in self.children[node]:
            yield child
            yield from self.below(child)

    def enclosing(self, index: int, *kinds: str) -> int | None:
        return next((group for group in self.around(index) if self.groups[group].kind in kinds), None)

    def row_of(self, index: int) -> int | None:
        return next(filter(self.is_row, self.screen.ancestors(self.elements[index].group)), None)

    def is_row(self, group: int) -> bool:
        """Whether the device calls it a row, or it is a card: one of several boxes that are built alike."""
        if group not in self._is_row:
            self._mark_rows(self.groups[group].parent)
        return self._is_row[group]

    def _mark_rows(self, parent: Node) -> None:
        siblings = self.children[parent]
        self._is_row.update((group, self.groups[group].kind == "row") for group in siblings)
        # The parts of one row can look alike too.
        if any(self.is_row(group) for group in self.screen.ancestors(parent)):
            return
        boxes = [group for group in siblings if self.groups[group].kind == "box" and self.members[group]]
        for one, other in pairwise(boxes):
            if self._are_twins(one, other):
                self._is_row[one] = self._is_row[other] = True

    def _are_twins(self, one: int, other: int) -> bool:
        if self.elements[self.members[one][0]].role != self.elements[self.members[other][0]].role:
            return False
        return all(abs(a - b) <= _SLACK for a, b in zip(self._build(one), self._build(other), strict=True))

    def _build(self, group: int) -> tuple[int, int]:
        box, first = self.groups[group].box, self.elements[self.members[group][0]].box
        return box.right - box.left, first.left - box.left

    def might_answer_to(self, label: Label[str]) -> list[int]:
        """Every element whose label or alias could match, and few others."""
        return self.members[None] if label.partial else self._by_name.get(unspaced(label.text), [])

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        by_name: dict[str, list[int]] = {}
        for index, element in enumerate(self.elements):
            for name in {unspaced(element.label), *map(unspaced, element.aliases)}:
                by_name.setdefault(name, []).append(index)
        return by_name

    @cached_property
    def lines(self) -> list[list[int]]:
        """Every element, with the pieces of one run of text together."""
        lines: dict[tuple[str, int], list[int]] = {}
        for index, element in enumerate(self.elements):
            in_line = element.group is not None and self.groups[element.group].kind == "line"
            lines.setdefault(("line", element.group or 0) if in_line else ("alone", index), []).append(index)
        return list(lines.values())

    @cached_property
    def front(self) -> Node:
        """The dialog, or the layer that acts as one, that stands in front of the page."""
        visible = [index for index, element in enumerate(self.elements) if element.place == "visible"]
        dialogs = [dialog for index in visible if (dialog := self.enclosing(index, "dialog")) is not None]
        if dialogs:
            return dialogs[-1]
        if not visible or all(element.place != "covered" for element in self.elements):
            return None
        # What lies under a mere toolbar has neighbours that can still be seen. What lies under an overlay has none.
        layer = next((group for group in self.around(visible[0]) if group in self.around(visible[-1])), None)
        return None if any(element.place == "covered" for element in self.inside(layer)) else layer


_recent: deque[Layout] = deque(maxlen=3)


def layout_of(screen: Screen) -> Layout:
    """A step asks several questions of one screen, and hashing a screen costs more than indexing it."""
    for layout in tuple(_recent):
        if layout.screen is screen:
            return layout
    layout = Layout(screen)
    _recent.append(layout)
    return layout


def are_level(one: Box, other: Box) -> bool:
    """Whether two things stand side by side."""
    return one.top <= other.center.y <= one.bottom or other.top <= one.center.y <= other.bottom


def are_aligned(one: Box, other: Box) -> bool:
    return abs(one.left - other.left) <= _SLACK
