"""Exact steps as values. `Command[Text]` is a step as written; `Command[str]` has its values filled in."""

from typing import Literal

from msgspec import Struct

from longtap.core.screen import Direction, Point, Role


class Label[T](Struct, frozen=True, omit_defaults=True):
    """Words to match: whole, or as a part after `containing`."""

    text: T
    partial: bool = False


class Target[T](Struct, frozen=True, omit_defaults=True):
    """`second button "Delete" near "Buy milk"`, or a model's `[12]` or `(x, y)`."""

    label: Label[T] | None = None
    role: Role | None = None
    ordinal: int | None = None
    """From 1; -1 is `last`."""
    near: Label[T] | None = None
    number: int | None = None
    """`[12]`: the twelfth element of the frame that the model was shown."""
    point: Point | None = None
    """In the pixels of that frame's picture, which may be smaller than the screen."""


class StateTest[T](Struct, frozen=True, omit_defaults=True):
    """`T is shown`, `T is not checked`."""

    target: Target[T]
    state: Literal["shown", "checked", "enabled", "selected"]
    negated: bool = False


Verb = Literal[
    "open",  # text
    "back",
    "home",
    "scroll",  # direction, optional target
    "scroll to",  # target
    "switch to tab",  # text
    "tap",  # target, as are the next three
    "double tap",
    "long press",
    "hover",
    "drag",  # target, through, destination
    "type",  # text, target
    "choose",  # text, target
    "check",  # target
    "uncheck",  # target
    "press",  # text
    "upload",  # text, target
    "expect",  # text, optional near, as are the next three
    "expect new",
    "expect no",
    "wait for",
    "wait",  # number of seconds
    "read",  # target
    "read screen",
    "read list",  # optional near
    "read table",  # optional near
    "ask",  # text
    "look back",  # number
    "read frame",  # number
    "search history",  # text
    "history of",  # target
]


class Command[T](Struct, frozen=True, omit_defaults=True):
    verb: Verb
    text: T | None = None
    target: Target[T] | None = None
    destination: Target[T] | None = None
    near: Label[T] | None = None
    direction: Direction | None = None
    number: T | None = None
    """A number as text, so that it can come from an expression."""
    through: tuple[Target[T], ...] = ()
