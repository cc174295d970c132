"""Parses targets, such as `second button "Delete" near "Buy milk"`, and tests of their state."""

from typing import Literal, get_args

from msgspec.structs import replace

from longtap.core.command import Label, StateTest, Target
from longtap.core.screen import Point, Role
from longtap.program.problems import LineError
from longtap.program.scanner import Scanner
from longtap.program.syntax import Text

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

_SYNONYMS: dict[Role, str] = {
    "button": "icon|icon button",
    "field": "textbox|text box|text field|textfield|input|input field|textarea|text area|searchbox|search box",
    "checkbox": "check box|tickbox|tick box",
    "radio": "radio button",
    "switch": "toggle",
    "select": "dropdown|drop-down|drop down|combobox|combo box|listbox",
    "menuitem": "menu item",
    "file": "file input|file field",
    "item": "row|card|list item|listitem",
    "heading": "header",
    "image": "picture|img",
    "text": "label",
}
_ROLES: dict[str, Role] = {role: role for role in get_args(Role)} | {
    word: role for role, words in _SYNONYMS.items() for word in words.split("|")
}
_ROLE_WORDS = "|".join(sorted(_ROLES, key=len, reverse=True))

_STATES: dict[str, tuple[Literal["shown", "checked", "enabled", "selected"], bool]] = {
    "shown": ("shown", False),
    "visible": ("shown", False),
    "hidden": ("shown", True),
    "checked": ("checked", False),
    "unchecked": ("checked", True),
    "enabled": ("enabled", False),
    "disabled": ("enabled", True),
    "selected": ("selected", False),
}


def parse_target(scanner: Scanner) -> Target[Text]:
    start = scanner.offset
    place = _place(scanner)
    has_article = scanner.word("the") is not None
    ordinal = _ordinal(scanner)
    role = _role(scanner)
    place = place or _place(scanner)
    label = _label(scanner) if scanner.at_text or scanner.sees(r"containing\b") else None
    if label:
        role = role or _role(scanner)
    place = place or _place(scanner)
    near = parse_near(scanner)
    # "the first row" is prose: it takes judgement to say which rows are meant.
    if not (place or label or (role and (near or not has_article))):
        scanner.move_to(start)
        raise scanner.mismatch('a target such as "Save" or button "Save"')
    return replace(place or Target(), label=label, role=role, ordinal=ordinal, near=near)


def parse_near(scanner: Scanner) -> Label[Text] | None:
    return _label(scanner) if scanner.word("near") else None


def parse_state_test(scanner: Scanner) -> StateTest[Text]:
    target = parse_target(scanner)
    negated = scanner.require("is not|isn't|isn’t|is") != "is"
    state, opposite = _STATES[scanner.require("|".join(_STATES))]
    if target.near is None:
        target = replace(target, near=parse_near(scanner))
    return StateTest(target, state, negated != opposite)


def _label(scanner: Scanner) -> Label[Text]:
    partial = scanner.word("containing") is not None
    return Label(scanner.text(), partial)


def _role(scanner: Scanner) -> Role | None:
    return _ROLES.get(scanner.word(_ROLE_WORDS) or "")


def _ordinal(scanner: Scanner) -> int | None:
    if word := scanner.word("|".join(("last", *ORDINALS))):
        return ORDINALS.index(word) + 1 if word in ORDINALS else -1
    found = scanner.take(r"([1-9]\d{0,5})(?:st|nd|rd|th)\b")
    return int(found[1]) if found else None


def _place(scanner: Scanner) -> Target[Text] | None:
    start = scanner.offset
    found = scanner.take(r"\[\s*(\d{1,6})\s*\]|\(\s*(\d{1,6})(?:\.\d+)?\s*,\s*(\d{1,6})(?:\.\d+)?\s*\)")
    if not found:
        return None
    if not scanner.in_reply:
        message = f"{found[0]} means something on one screenshot only, so a program names its target by label"
        raise LineError(message, start)
    return Target(number=int(found[1])) if found[1] else Target(point=Point(int(found[2]), int(found[3])))
