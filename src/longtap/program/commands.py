"""Parses the exact steps that touch the device or the run's history."""

from typing import cast, get_args

from longtap.core.command import Command, Verb
from longtap.core.screen import Direction
from longtap.program.scanner import NUMBER, Scanner, literal
from longtap.program.syntax import Expr, Text
from longtap.program.targets import parse_near, parse_target

EXAMPLES: dict[Verb, str] = {
    "open": 'open "URL, path or app"',
    "back": "back",
    "home": "home",
    "scroll": 'scroll down in "List"',
    "scroll to": 'scroll to "Label"',
    "switch to tab": 'switch to tab "Title"',
    "tap": 'tap "Label" near "Anchor"',
    "double tap": 'double tap "Label"',
    "long press": 'long press "Label"',
    "hover": 'hover "Label"',
    "drag": 'drag "Label" to "Label"',
    "type": 'type "text" into "Field"',
    "choose": 'choose "Option" in "Field"',
    "check": 'check "Label"',
    "uncheck": 'uncheck "Label"',
    "press": 'press "Enter"',
    "upload": 'upload "file" to "Field"',
    "expect": 'expect "text"',
    "expect new": 'expect new "text"',
    "expect no": 'expect no "text"',
    "wait for": 'wait for "text"',
    "wait": "wait 2 seconds",
    "read": 'read "Label" -> name',
    "read screen": "read screen -> name",
    "read list": 'read list near "Anchor" -> name',
    "read table": 'read table near "Anchor" -> name',
    "ask": 'ask "question" -> name',
    "look back": "look back at 7",
    "read frame": "read frame 7",
    "search history": 'search history for "words"',
    "history of": 'history of "Label"',
}
VERBS: dict[str, Verb] = {verb: verb for verb in EXAMPLES} | {
    "click": "tap",
    "double click": "double tap",
    "double-click": "double tap",
    "double-tap": "double tap",
    "long-press": "long press",
}
PREPOSITIONS: dict[Verb, str] = {"type": "into|in", "choose": "in|from", "upload": "to|into|in"}
"""What joins the text to the target. The first is the usual one."""
GIVES_RESULT: frozenset[Verb] = frozenset(
    {"read", "read screen", "read list", "read table", "ask", "read frame", "search history", "history of"}
)


def parse_command(verb: Verb, scanner: Scanner) -> Command[Text]:
    """Parse what follows `verb`."""
    match verb:
        case "back" | "home" | "read screen":
            return Command(verb)
        case "open" | "switch to tab" | "ask":
            return Command(verb, scanner.text())
        case "press":
            key = scanner.word("enter|escape")
            return Command(verb, literal(key.capitalize()) if key else scanner.text())
        case "search history":
            scanner.word("for")
            return Command(verb, scanner.text())
        case "scroll":
            direction = cast(Direction, scanner.require("|".join(get_args(Direction))))
            if scanner.word("to"):
                return parse_command("scroll to", scanner)
            return Command(verb, direction=direction, target=parse_target(scanner) if scanner.word("in") else None)
        case "tap" | "double tap" | "long press" | "hover":
            scanner.word("on|over")
            return Command(verb, target=parse_target(scanner))
        case "scroll to" | "check" | "uncheck" | "read" | "history of":
            return Command(verb, target=parse_target(scanner))
        case "drag":
            target, through = parse_target(scanner), []
            if scanner.word("through"):
                through.append(parse_target(scanner))
                while scanner.take(","):
                    through.append(parse_target(scanner))
            scanner.require("to|onto")
            return Command(verb, target=target, through=tuple(through), destination=parse_target(scanner))
        case "type" | "choose" | "upload":
            text = scanner.text()
            scanner.require(PREPOSITIONS[verb])
            return Command(verb, text, parse_target(scanner))
        case "expect" | "expect new" | "expect no" | "wait for":
            return Command(verb, scanner.text(), near=parse_near(scanner))
        case "read list" | "read table":
            return Command(verb, near=parse_near(scanner))
        case "wait":
            seconds = _number(scanner)
            scanner.require("seconds|second|secs|sec|s")
            return Command(verb, number=seconds)
        case "look back" | "read frame":
            scanner.word("at frame|at")
            return Command(verb, number=_number(scanner))


def _number(scanner: Scanner) -> Text:
    if found := scanner.take(NUMBER):
        return literal(found[0])
    if scanner.sees(r"\{") and isinstance(value := scanner.value(), Expr):
        return Text((value,))
    raise scanner.mismatch("a number")
