"""A GUI model's reply as an action: Qwen's and GUI-Owl's tool calls and boxes, and UI-TARS's function calls."""

import json
import re
from typing import Any, Literal, NamedTuple, get_args

from longtap.core.screen import Direction

GuiKind = Literal[
    "tap", "long press", "type", "scroll", "open", "back", "home", "enter", "recents", "wait", "done",
    "give up", "other",
]  # fmt: skip
type Spot = tuple[float, float]

_KINDS: dict[str, GuiKind] = {
    "click": "tap", "left_click": "tap", "left_single": "tap", "tap": "tap", "long_press": "long press",
    "type": "type", "scroll": "scroll", "swipe": "scroll", "drag": "scroll", "open": "open", "open_app": "open",
    "press_back": "back", "press_home": "home", "press_enter": "enter", "wait": "wait", "finished": "done",
    "terminate": "done", "answer": "done", "call_user": "give up", "interact": "give up",
}  # fmt: skip
_BUTTONS: dict[str, GuiKind] = {"back": "back", "home": "home", "enter": "enter", "menu": "recents"}
_OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
_STARTS = ("coordinate", "coordinate1", "point", "start_point", "start_box", "point_2d", "bbox_2d")
_ENDS = ("coordinate2", "end_point", "end_box")

_THINKING = re.compile(r"^.*</think(?:ing)?>", re.DOTALL)
_CALL = re.compile(r"(?:^|Action:)[ \t`]*\n?([a-z_]+)\(", re.MULTILINE)
# A quote inside typed text is often left unescaped, so a value ends only where the next argument or the call does.
_ARGUMENT = re.compile(r"""\s*(\w+)\s*=\s*(['"])(.*?)\2(?:\s*,(?=\s*\w+\s*=)|(?=\s*\)[ \t`]*(?:\n|$)))""", re.DOTALL)
_ESCAPE = re.compile(r"""\\([n'"\\])""")
_NUMBER = re.compile(r"-?\d{1,6}(?:\.\d+)?")
_LONGEST = 20_000


class GuiAction(NamedTuple):
    kind: GuiKind
    point: Spot | None = None
    text: str = ""
    direction: Direction | None = None
    """The side that a scroll reveals, which is against the finger's motion."""


def read_action(reply: str, scale: Spot) -> GuiAction | None:
    """The first action. Its coordinates are multiplied by `scale`."""
    text = _THINKING.sub("", reply[-_LONGEST:])
    readers = (_tool_call, _function_call) if "<tool_call>" in text else (_function_call, _tool_call)
    arguments = next((found for read in readers if (found := read(text))), None)
    if arguments is None:
        return None
    name = str(arguments.get("action", "click")).lower()
    kind = _KINDS.get(name, "other")
    start, end = (_spot(arguments, keys, scale) for keys in (_STARTS, _ENDS))
    words = next((str(arguments[key]) for key in ("text", "content", "app_name") if key in arguments), "")
    if name in ("system_button", "key", "hotkey"):
        keys = arguments.get("button") or arguments.get("key") or arguments.get("keys") or words
        return GuiAction(_BUTTONS.get(str(keys).strip("[']").lower().removeprefix("keycode_"), "other"))
    if kind == "scroll":
        direction = _direction(name, arguments, start, end)
        return direction and GuiAction(kind, start, direction=direction)
    if kind in ("tap", "long press") and start is None:
        return None
    return GuiAction("give up" if arguments.get("status") == "failure" else kind, start, words)


def _tool_call(text: str) -> dict[str, Any] | None:
    body = text.partition("<tool_call>")[2] or text
    for opening in list(re.finditer(r"\{", body))[:20]:
        try:
            found, end = json.JSONDecoder().raw_decode(body, opening.start())
        except ValueError, RecursionError:
            continue
        arguments = found.get("arguments", found)
        if isinstance(arguments, dict) and "action" in arguments:
            return arguments
        if "bbox_2d" in found or "point_2d" in found:
            # Several boxes mean that several things fit.
            return None if "_2d" in body[end:] else dict(found)
    return None


def _function_call(text: str) -> dict[str, Any] | None:
    call = _CALL.search(text, max(text.find("Action:"), 0))
    if call is None:
        return None
    arguments: dict[str, Any] = {}
    position = call.end()
    while argument := _ARGUMENT.match(text, position):
        arguments[argument[1]] = _ESCAPE.sub(lambda escape: escape[1].replace("n", "\n"), argument[3])
        position = argument.end()
    return arguments | {"action": call[1]} if text[position:].lstrip().startswith(")") else None


def _spot(arguments: dict[str, Any], keys: tuple[str, ...], scale: Spot) -> Spot | None:
    """A point, or the centre of a box."""
    numbers = [float(n) for n in _NUMBER.findall(next((str(arguments[key]) for key in keys if key in arguments), ""))]
    if len(numbers) not in (2, 4):
        return None
    return (numbers[0] + numbers[-2]) / 2 * scale[0], (numbers[1] + numbers[-1]) / 2 * scale[1]


def _direction(name: str, arguments: dict[str, Any], start: Spot | None, end: Spot | None) -> Direction | None:
    if start and end and start != end:
        across, down = end[0] - start[0], end[1] - start[1]
        if abs(across) > abs(down):
            return "right" if across < 0 else "left"
        return "down" if down < 0 else "up"
    if isinstance(pixels := arguments.get("pixels"), int | float):
        return "up" if pixels > 0 else "down"
    side: Direction | None = next((d for d in get_args(Direction) if d == arguments.get("direction")), None)
    return side if side is None or name == "scroll" else _OPPOSITE[side]
