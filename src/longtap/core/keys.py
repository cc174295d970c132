"""Keys and chords, as people write them."""

import re

from longtap.core.errors import StepError

MODIFIERS = ("Control", "Shift", "Alt", "Meta", "ControlOrMeta")
NAMED_KEYS = (
    *MODIFIERS, "Enter", "Tab", "Escape", "Backspace", "Delete", "Insert", "Space", "Home", "End", "PageUp", "PageDown",
    "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "ContextMenu", *(f"F{number}" for number in range(1, 13)),
)  # fmt: skip
_NICKNAMES = {
    "ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "return": "Enter", "esc": "Escape",
    "del": "Delete", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
}  # fmt: skip


def read_chord(text: str, own_keys: tuple[str, ...] = ()) -> tuple[list[str], str]:
    """The modifiers and the key in a text such as "ctrl+A". A device may have `own_keys` beside the usual ones."""
    keys = {key.lower(): key for key in (*NAMED_KEYS, *own_keys)} | _NICKNAMES
    *held, last = [part.strip() or part for part in re.split(r"(?<=[^+])\+", text)]
    modifiers = [keys.get(part.lower(), "") for part in held]
    is_character = len(last) == 1 and last.isascii() and last.isprintable()
    key = (last.lower() if held else last) if is_character else keys.get(re.sub(r"[ _]", "", last.lower()))
    if not key or not all(modifier in MODIFIERS for modifier in modifiers):
        raise StepError(f'"{text}" is not a key. Keys are written like "Enter", "Tab", "ArrowDown" or "Control+a".')
    return modifiers, key
