"""Between a data set's moves and the lines of a reply."""

from longtap.core.command import Command, Target, Verb
from longtap.core.matching import are_alike, find
from longtap.core.picture import on_screen
from longtap.core.roles import Purpose
from longtap.core.screen import Element, Point, Screen
from longtap.evaluation.episode import Move, MoveKind
from longtap.program import quote, write_target

_PLAIN_LINES: dict[MoveKind, str] = {
    "enter": 'press "Enter"',
    "recents": 'press "Recents"',
    "wait": "wait 1 seconds",
    "give up": 'give up "it cannot be done"',
}
_KINDS: dict[Verb, MoveKind] = {
    "tap": "tap",
    "check": "tap",
    "uncheck": "tap",
    "long press": "long press",
    "type": "type",
    "choose": "choose",
    "scroll": "scroll",
    "open": "open",
    "back": "back",
    "home": "home",
    "wait": "wait",
}
_KEYS: dict[str, MoveKind] = {"enter": "enter", "back": "back", "home": "home", "recents": "recents"}
_PURPOSES: dict[Verb, Purpose] = {"type": "type", "choose": "choose", "check": "check", "uncheck": "check"}


def write_move(move: Move) -> str:
    """The line under `do:` that makes this move."""
    place = move.point and write_target(Target[str](point=Point(round(move.point[0]), round(move.point[1]))))
    match move.kind:
        case "tap" | "long press":
            return f"{move.kind} {place or 'item'}"
        case "type":
            return f"type {quote(move.text)} into {place or 'field'}"
        case "choose":
            return f"choose {quote(move.text)} in {place or 'select'}"
        case "scroll":
            return f"scroll {move.direction}"
        case "open":
            return f"open {quote(move.text)}"
    return _PLAIN_LINES.get(move.kind, move.kind)


def move_of(command: Command[str], screen: Screen) -> Move:
    """A target that names nothing on `screen`, or several things, gives a move with no point."""
    if command.verb == "press":
        return Move(_KEYS.get((command.text or "").lower(), "other"))
    element = element_named(command, screen)
    given = command.target.point if command.target else None
    point = element.box.center if element else given and on_screen(given, screen)
    spot = (point.x, point.y) if point else None
    return Move(_KINDS.get(command.verb, "other"), spot, command.text or "", command.direction)


def element_named(command: Command[str], screen: Screen) -> Element | None:
    """The one element that the command's label or number stands for."""
    if (target := command.target) is None or target.point is not None:
        return None
    if target.number is None:
        found = find(screen, target, purpose_of(command.verb))
    else:
        found = list(screen.elements[max(target.number - 1, 0) : target.number])
    return found[0] if found and are_alike(found) else None


def purpose_of(verb: Verb) -> Purpose:
    return _PURPOSES.get(verb, "tap")
