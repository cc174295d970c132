"""Android's codes for the keys that a program can press."""

from string import ascii_lowercase, digits

from longtap.core.errors import StepError
from longtap.core.keys import read_chord

HOME, BACK, WAKE_UP = 3, 4, 224
CONTROL = 0x1000
META_STATES = {"Shift": 0x1, "Alt": 0x2, "Control": CONTROL, "ControlOrMeta": CONTROL, "Meta": 0x10000}
_PHONE_KEYS = {
    "Back": BACK, "Menu": 82, "Notifications": 83, "Search": 84, "Recents": 187, "VolumeUp": 24, "VolumeDown": 25,
}  # fmt: skip
CODES = {
    **_PHONE_KEYS,
    **{letter: 29 + number for number, letter in enumerate(ascii_lowercase)},
    **{digit: 7 + number for number, digit in enumerate(digits)},
    **{f"F{number}": 130 + number for number in range(1, 13)},
    "ArrowUp": 19, "ArrowDown": 20, "ArrowLeft": 21, "ArrowRight": 22, "Tab": 61, "Space": 62, " ": 62, "Enter": 66,
    "Backspace": 67, "ContextMenu": 82, "PageUp": 92, "PageDown": 93, "Escape": 111, "Delete": 112, "Home": 122,
    "End": 123, "Insert": 124, "*": 17, "#": 18, ",": 55, ".": 56, "-": 69, "=": 70, "/": 76, "@": 77, "+": 81,
}  # fmt: skip


def key_codes(chord: str) -> tuple[int, int]:
    """The key code and the meta state. "Home" by itself is the phone's button."""
    held, key = read_chord(chord, tuple(_PHONE_KEYS))
    if key == "Home" and not held:
        return HOME, 0
    if len(key) == 1 and key.isupper():
        held, key = ["Shift"], key.lower()
    if key not in CODES:
        raise StepError(f'A phone has no key "{key}". To enter text, use type.')
    return CODES[key], sum({META_STATES[name] for name in held})
