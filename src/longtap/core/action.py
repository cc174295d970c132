"""One input to a device, aimed at something on its current screen, and what came of it."""

from typing import Literal

from msgspec import Struct

from longtap.core.screen import Direction, Element, Group, Point

ActionKind = Literal[
    "open",  # text: a URL, path or app name
    "back",
    "home",
    "switch_tab",  # text: the tab's title
    "scroll",  # direction, in `group` or else the page: less than one view, so that no row is jumped over
    "reveal",  # element: bring an off-screen element into view. With none, put the keyboard away
    "tap",
    "double_tap",
    "long_press",
    "hover",
    "drag",  # by way of `through`, to `destination`
    "type",  # text replaces the element's content
    "choose",  # text: one of a native select's `options`
    "press",  # text: a key or chord, such as "Enter" or "Control+a"
    "upload",  # text: a local path
]


class Action(Struct, frozen=True, omit_defaults=True):
    kind: ActionKind
    element: Element | None = None
    point: Point | None = None
    """An exact place, used instead of the element's own."""
    text: str = ""
    direction: Direction | None = None
    group: Group | None = None
    destination: Point | None = None
    through: tuple[Point, ...] = ()
    onto: Element | None = None
    """The element at `destination`, if the drag was aimed at one. A device may know a better place on it."""


class Effect(Struct, frozen=True, omit_defaults=True):
    """What the device saw happen between an action and the screen settling."""

    downloads: tuple[str, ...] = ()
    """Paths of the files saved."""
    typed: str | None = None
    """After `type`, what the field holds. None where the device cannot tell."""
    harmless: bool = False
    """True only on evidence that nothing was sent or stored, and that nothing will be without another action."""
    quiet: bool = False
    """Nothing was seen to be stored. Unlike `harmless`, it leaves open that the app saves later by itself."""
    one_off: bool = False
    """The page that it led to is the answer to a form, and its address would not bring it back."""
