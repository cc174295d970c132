"""Which roles suit which verbs, and which are easily taken for one another."""

from typing import Literal

from longtap.core.screen import PLAIN_ROLES, Role

Purpose = Literal["tap", "point", "type", "choose", "check", "upload", "read"]
"""What the element is wanted for. "point" is any gesture but a tap, and looking at it."""

type Roles = frozenset[Role]
TOGGLE_ROLES: Roles = frozenset({"checkbox", "radio", "switch"})
_BUTTONS: Roles = frozenset({"button", "link", "tab", "menuitem", "option", "file"})
INPUT_ROLES: Roles = frozenset({"field", "select", "slider"})
_ITEM: Roles = frozenset({"item"})

# The roles that suit each purpose, best first.
FIT: dict[Purpose, tuple[Roles, ...]] = {
    "tap": (_BUTTONS | TOGGLE_ROLES, INPUT_ROLES, _ITEM, PLAIN_ROLES),
    "point": (_BUTTONS, _ITEM, INPUT_ROLES, PLAIN_ROLES, TOGGLE_ROLES),
    "type": (frozenset({"field"}), frozenset({"slider"})),
    "choose": (frozenset({"select"}), frozenset({"field"}), frozenset({"button"}), _ITEM),
    "check": (TOGGLE_ROLES,),
    "upload": (frozenset({"file"}), frozenset({"button", "link", "item"})),
    "read": (INPUT_ROLES | TOGGLE_ROLES, PLAIN_ROLES, _BUTTONS | _ITEM),
}

# What a person may well call by another role's name, since the two look alike.
KIN: dict[Role, Roles] = {
    "button": _BUTTONS | _ITEM,
    "link": _BUTTONS | _ITEM,
    "tab": _BUTTONS | _ITEM,
    "menuitem": _BUTTONS | _ITEM,
    "option": _BUTTONS | _ITEM | {"radio"},
    "item": _BUTTONS | PLAIN_ROLES,
    "file": frozenset({"button"}),
    "checkbox": frozenset({"switch"}),
    "switch": frozenset({"checkbox"}),
    "field": INPUT_ROLES | {"file"},
    "select": frozenset({"field", "button"}),
    "heading": frozenset({"text"}),
    "text": PLAIN_ROLES | _ITEM | {"link"},
    "image": frozenset({"button", "link"}),
}
