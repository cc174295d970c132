"""Elements and groups while they are being worked out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from longtap.core.screen import PLAIN_ROLES, Box, Direction, Element, Group, GroupKind, Place, Role, State


@dataclass(slots=True, eq=False)
class Piece:
    ref: str
    role: Role
    label: str
    box: Box
    aliases: tuple[str, ...] = ()
    value: str | None = None
    states: frozenset[State] = frozenset()
    place: Place = "visible"
    is_taken: bool = False
    """Whether it is words that belong to a control."""
    is_passive: bool = False
    """Whether it is a toggle that leaves taps to the row around it."""
    words_box: Box | None = None
    """Where its label stands, if that is only a part of it."""

    @property
    def is_control(self) -> bool:
        return self.role not in PLAIN_ROLES


@dataclass(slots=True, eq=False)
class Bunch:
    ref: str
    kind: GroupKind
    box: Box
    parts: list[Piece | Bunch]
    more: frozenset[Direction] = frozenset()


type Part = Piece | Bunch


def pieces_in(parts: Iterable[Part]) -> list[Piece]:
    found: list[Piece] = []
    for part in parts:
        if isinstance(part, Piece):
            found.append(part)
        else:
            found += pieces_in(part.parts)
    return found


def bunches_in(parts: Iterable[Part]) -> Iterator[Bunch]:
    for part in parts:
        if isinstance(part, Bunch):
            yield part
            yield from bunches_in(part.parts)


def without(parts: Iterable[Part], unwanted: Iterable[Piece]) -> list[Part]:
    gone = set(unwanted)
    for bunch in bunches_in(parts):
        bunch.parts = [part for part in bunch.parts if part not in gone]
    return [part for part in parts if part not in gone]


def flatten(parts: Iterable[Part]) -> tuple[tuple[Element, ...], tuple[Group, ...]]:
    elements: list[Element] = []
    groups: list[Group] = []

    def add(parts: Iterable[Part], parent: int | None) -> None:
        for p in parts:
            if isinstance(p, Piece):
                elements.append(Element(p.ref, p.role, p.label, p.box, p.value, p.states, p.aliases, parent, p.place))
            else:
                groups.append(Group(p.ref, p.kind, p.box, parent, p.more))
                add(p.parts, len(groups) - 1)

    add(parts, None)
    return tuple(elements), tuple(groups)
