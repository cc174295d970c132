"""What one node is and what it is called, given the words within it."""

import re
import unicodedata

from longtap.core.roles import TOGGLE_ROLES
from longtap.core.screen import Role, State
from longtap.core.words import fold
from longtap.devices.android.hierarchy.geometry import tappable_part
from longtap.devices.android.hierarchy.nodes import Node
from longtap.devices.android.hierarchy.parts import Part, Piece, pieces_in, without

_ROLE_OF_CLASS: dict[str, Role] = {
    "EditText": "field", "AutoCompleteTextView": "field", "SearchAutoComplete": "field", "Spinner": "select",
    "SeekBar": "slider", "RatingBar": "slider", "Slider": "slider", "RadioButton": "radio", "CheckBox": "checkbox",
    "Switch": "switch", "SwitchCompat": "switch", "SwitchMaterial": "switch", "ToggleButton": "switch",
    "Button": "button", "MenuItem": "menuitem", "Tab": "tab",
}  # fmt: skip
_CLASS = re.compile(f"(?:{'|'.join(_ROLE_OF_CLASS)})$")
_FLAGS: tuple[State, ...] = ("checked", "selected", "focused", "password")
_ID_WORDS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_ID_NOISE = frozenset({"btn", "button", "iv", "tv", "et", "img", "ic", "view", "layout", "container", "widget"})
_DECORATION_ID = re.compile(r"^bg_|divider|shadow")
_TITLE_ID = re.compile(r"title|name|heading|headline", re.IGNORECASE)


def role_of_class(node: Node) -> Role | None:
    match = _CLASS.search(node.kind)
    return _ROLE_OF_CLASS[match[0]] if match else None


def own_role(node: Node) -> Role | None:
    """The role that a node declares. Compose declares it on an empty child."""
    role = role_of_class(node)
    if role is None and (node.has("clickable") or node.has("checkable")):
        marks = (child for child in node.children if not child.content and not child.children)
        role = next(filter(None, map(role_of_class, marks)), None)
    if node.has("checkable") and role not in TOGGLE_ROLES:
        return "checkbox"
    return "field" if node.has("editable") else role


def plain(node: Node, inner: list[Part]) -> list[Part]:
    """A node that does nothing when tapped."""
    label, aliases = _names(node)
    if not label or (inner and _only_repeats(label, pieces_in(inner))):
        return inner
    role: Role = "heading" if node.has("heading") else "text"
    if not node.text.strip() and "Image" in node.kind:
        role = "image"
    # What is read from a note must keep its lines.
    piece = Piece(node.ref, role, node.text.strip() if label == _tidy(node.text) else label, node.box, aliases)
    piece.is_taken = bool(inner)
    return [piece, *inner]


def field(node: Node, inner: list[Part]) -> list[Part]:
    """Compose puts a field's label and placeholder within it, and a view shows its hint as its text."""
    words = _loose_words(inner)
    hint = node.attributes.get("hint")
    shows_hint = node.attributes.get("showing-hint", "true" if node.text == hint else "") == "true"
    described = node.description if node.description != node.text else ""
    names = _distinct([hint or (node.text if shows_hint else ""), described, *(word.label for word in words[:1])])
    # Without the hint attribute, a dump does not say whether the text is the hint.
    guesses = [node.text if hint is None and not names and not node.has("password") else "", _id_words(node)]
    label = names[0] if names else ""
    aliases = tuple(name for name in _distinct([*names, *guesses]) if name != label)
    value = "" if shows_hint else "•" * len(node.text) if node.has("password") else node.text
    piece = Piece(node.ref, "field", label, node.box, aliases, value, _states(node))
    return _finish(piece, [piece, *without(inner, words[:1])], words)


def chooser(node: Node, role: Role, inner: list[Part]) -> list[Part]:
    """A drop-down or a slider, whose text is its value."""
    words = _loose_words(inner)
    value = _tidy(node.text) or (words[0].label if words else None)
    label = node.description or node.attributes.get("hint", "")
    aliases = tuple(_distinct([value or "" if role == "select" else "", _id_words(node)]))
    piece = Piece(node.ref, role, _tidy(label), node.box, aliases, value, _states(node))
    return _finish(piece, [piece, *without(inner, [word for word in words if word.label == value])], words)


def tappable(node: Node, role: Role | None, inner: list[Part], usual: Role) -> list[Part]:
    """It goes by its own words, or else by the chief words within it. The others stay beside it as text."""
    label, aliases = _names(node, is_toggle=role in TOGGLE_ROLES)
    words, controls = _loose_words(inner), [piece for piece in pieces_in(inner) if piece.is_control]
    piece = Piece(node.ref, role or usual, label, node.box, aliases, states=_states(node))
    if label:
        repeated = [word for word in words if _has_words(label, word.label)]
        piece.aliases = tuple(_distinct([*aliases, *(word.label for word in repeated if word.label != label)]))
        parts = [piece, *without(inner, repeated)]
    elif words:
        title = _title(node, words)
        # The title is made the control, so that it keeps its place among the other words.
        title.ref, title.role, title.states, title.words_box = node.ref, piece.role, piece.states, title.box
        title.box, piece, parts = node.box, title, inner
        if role is None and usual != "item" and sum(word.role != "image" for word in words) > 1:
            piece.role = "item"
    elif role is None and (controls or _DECORATION_ID.search(node.id)):
        for control in controls:
            control.is_passive = False
        return inner
    else:
        piece.role = role or ("item" if usual == "item" else "button")
        named = _id_words(node)
        piece.label, piece.aliases = ("", (named,) if named else ()) if piece.role != "button" else (named, ())
        parts = [piece, *inner]
    piece.is_passive = role in TOGGLE_ROLES and not node.has("clickable")
    if piece.role not in TOGGLE_ROLES:
        _name_toggle(piece, [control for control in controls if control.role in TOGGLE_ROLES])
    return _finish(piece, parts, words)


def _name_toggle(row: Piece, toggles: list[Piece]) -> None:
    """A toggle answers to its row's name. One with a tap of its own must not win `tap` from the row."""
    if len(toggles) != 1 or not row.label:
        return
    (toggle,) = toggles
    if toggle.is_passive:
        toggle.label = toggle.label or row.label
    elif fold(toggle.label) in ("", fold(row.label)):
        toggle.label = toggle.label and f"{toggle.label} {toggle.role}"
        toggle.aliases = (row.label, *toggle.aliases)


def _finish(piece: Piece, parts: list[Part], words: list[Piece]) -> list[Part]:
    for word in words:
        word.is_taken = True
    nested = [other.box for other in pieces_in(parts) if other.is_control and other is not piece]
    piece.box = tappable_part(piece.box, nested) or piece.box
    return parts


def _title(node: Node, words: list[Piece]) -> Piece:
    """Not an icon's description, and not the initial that stands for a missing photograph."""
    titled = {inner.ref for inner in node.walk() if _TITLE_ID.search(inner.id) and "sub" not in inner.id.lower()}
    described = {inner.ref for inner in node.walk() if not inner.text.strip()}
    return min(words, key=lambda word: (word.ref in described, _is_initials(word.label), word.ref not in titled))


def _is_initials(label: str) -> bool:
    return len(label) == 1 or (len(label) == 2 and label.isupper())


def _loose_words(parts: list[Part]) -> list[Piece]:
    return [piece for piece in pieces_in(parts) if not piece.is_control and not piece.is_taken]


def _names(node: Node, *, is_toggle: bool = False) -> tuple[str, tuple[str, ...]]:
    """Flutter and many apps put the separate texts of a row on the lines of one description."""
    text = node.text.strip()
    is_state = is_toggle and text.casefold() in ("on", "off") and role_of_class(node) == "switch"
    if is_state or (node.description and all(unicodedata.category(c) == "Co" for c in text)):
        text = ""
    lines = _distinct(node.description.splitlines())
    label = _tidy(text) or " ".join(lines)
    return label, tuple(line for line in lines if line != label)


def _only_repeats(label: str, pieces: list[Piece]) -> bool:
    """Whether a container's description says no more than what is in it."""
    rest = fold(label)
    for piece in pieces:
        rest = rest.replace(fold(piece.label), "", 1)
    return not any(map(str.isalnum, rest))


def _has_words(label: str, words: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(fold(words))}(?!\w)", fold(label)) is not None


def _states(node: Node) -> frozenset[State]:
    states = {flag for flag in _FLAGS if node.has(flag)}
    return frozenset(states | {"disabled"} if node.attributes.get("enabled") == "false" else states)


def _id_words(node: Node) -> str:
    words = [] if "obfuscated" in node.id else [word.lower() for word in _ID_WORDS.findall(node.id)]
    return " ".join(word for word in words if word not in _ID_NOISE)


def _distinct(names: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(map(_tidy, names)) if name]


def _tidy(text: str) -> str:
    return " ".join(text.split())
