"""What a device shows at one moment, in the same form for every kind of device."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

Direction = Literal["up", "down", "left", "right"]

# "item" is anything else that reacts to a tap: a clickable row, card or div.
Role = Literal[
    "button", "link", "field", "checkbox", "radio", "switch", "select", "option", "tab", "menuitem", "slider",
    "file", "item", "heading", "image", "text",
]  # fmt: skip
PLAIN_ROLES: frozenset[Role] = frozenset({"heading", "image", "text"})

# "drawn" is a canvas, or another view whose content is only pixels.
State = Literal["checked", "selected", "disabled", "focused", "expanded", "password", "readonly", "multiline", "drawn"]

# "hover" is a control that shows only while the pointer is over its row.
Place = Literal["visible", "offscreen", "covered", "hover"]

# "line" joins the pieces of one run of text, such as a sentence with a link in it.
# "box" is any other container that holds more than one thing.
GroupKind = Literal["table", "list", "row", "cell", "header_cell", "section", "dialog", "line", "box"]


class Point(NamedTuple):
    x: int
    y: int


class Box(NamedTuple):
    """In the coordinates of `Screen.size`. Off screen, the numbers lie outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def center(self) -> Point:
        return Point((self.left + self.right) // 2, (self.top + self.bottom) // 2)

    @property
    def area(self) -> int:
        return max(0, self.right - self.left) * max(0, self.bottom - self.top)

    def holds(self, point: Point) -> bool:
        return self.left <= point.x <= self.right and self.top <= point.y <= self.bottom


class Element(Struct, frozen=True, omit_defaults=True):
    """A control or a piece of text."""

    ref: str
    """The device's handle. It stays the same while the node lives and never names another page's node."""
    role: Role
    label: str
    """What a person would call it. For plain text, the text."""
    box: Box
    value: str | None = None
    """What a field holds, or what a select shows."""
    states: frozenset[State] = frozenset()
    aliases: tuple[str, ...] = ()
    """Other names it answers to: a placeholder, a tooltip, the separate texts of a clickable row."""
    group: int | None = None
    """The innermost container, as an index into `Screen.groups`."""
    place: Place = "visible"
    effect: str = ""
    """What a tap does, where that is known (a link's address). Equal effects make two matches interchangeable."""
    options: tuple[str, ...] = ()
    """The choices of a native select."""
    site: str = ""
    """For a field in an embedded page, that page's site."""
    detail: str = ""
    """What else a person sees of it, such as a shape's colour. It is shown to a model, and never matched."""

    @property
    def is_control(self) -> bool:
        return self.role not in PLAIN_ROLES


class Group(Struct, frozen=True, omit_defaults=True):
    """A container. Groups form the tree that `near`, `read list` and `read table` work on."""

    ref: str
    kind: GroupKind
    box: Box
    parent: int | None = None
    more: frozenset[Direction] = frozenset()
    """The sides on which scrolling this container may reveal more."""
    span: int = 1
    """How many columns a cell covers."""
    prose: bool = False
    """Its lines are one text with line breaks in it, such as an address."""


class Screen(Struct, frozen=True, omit_defaults=True):
    app: str
    """The site (`host[:port]`) or app in front."""
    size: tuple[int, int]
    elements: tuple[Element, ...]
    """In reading order."""
    groups: tuple[Group, ...] = ()
    location: str = ""
    """The URL or activity."""
    title: str = ""
    more: frozenset[Direction] = frozenset()
    """The sides on which scrolling the page itself reveals more."""
    whole: bool = True
    """False if `Device.survey` would list more than this."""
    tabs: tuple[str, ...] = ()
    """The titles of the other open tabs."""
    keyboard: bool = False
    """Whether an on-screen keyboard hides a part of the page, which no survey lists."""
    refs_by_place: bool = False
    """True if a ref tells only where a node stands in the tree, so that a new ref is no sign of a new node."""
    notes: tuple[str, ...] = ()
    """What a model should know of this capture, such as "the screen is still moving"."""
    image: bytes | None = None
    """A JPEG or PNG of the whole of `size`, perhaps at another scale."""

    def ancestors(self, group: int | None) -> Iterator[int]:
        """`group` and the groups around it, innermost first."""
        while group is not None:
            yield group
            group = self.groups[group].parent
