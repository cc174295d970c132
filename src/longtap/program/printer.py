"""Writes commands as lines that parse back to the same commands."""

import re

from longtap.core.command import Command, Label, Target
from longtap.program.commands import PREPOSITIONS
from longtap.program.syntax import Expr, Keep, Text, ValueType
from longtap.program.targets import ORDINALS

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "{": "{{", "}": "}}"})
# These have no escape of their own and would break the line, so they are written as expressions.
_UNWRITABLE = re.compile("[\0\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_LEAD_INS = {"look back": "look back at", "search history": "search history for"}


def quote(text: str | Text) -> str:
    return '"' + "".join(map(_write_part, (text,) if isinstance(text, str) else text.parts)) + '"'


def write_command[Words: (str, Text)](command: Command[Words], keep: Keep | None = None) -> str:
    words = [_LEAD_INS.get(command.verb, command.verb)]
    if command.number is not None:
        parts = (command.number,) if isinstance(command.number, str) else command.number.parts
        words += map(_write_part, parts)
    if command.verb == "wait":
        words.append("seconds")
    if command.text is not None:
        words.append(quote(command.text))
    if command.direction:
        words.append(command.direction)
    if command.target:
        preposition = "in" if command.direction else PREPOSITIONS.get(command.verb, "").split("|")[0]
        words += [preposition, write_target(command.target)]
    if command.through:
        words += ["through", ", ".join(map(write_target, command.through))]
    if command.destination:
        words += ["to", write_target(command.destination)]
    if command.near:
        words += ["near", _write_label(command.near)]
    if keep:
        words += ["->", _write_field(keep.name, keep.type)]
    return " ".join(filter(None, words))


def write_target[Words: (str, Text)](target: Target[Words]) -> str:
    words = [
        f"[{target.number}]" if target.number is not None else "",
        f"({target.point.x}, {target.point.y})" if target.point else "",
        _write_ordinal(target.ordinal) if target.ordinal else "",
        target.role,
        _write_label(target.label) if target.label else "",
        f"near {_write_label(target.near)}" if target.near else "",
    ]
    return " ".join(filter(None, words))


def write_type(value_type: ValueType) -> str:
    if value_type.fields:
        return f"({', '.join(_write_field(*field) for field in value_type.fields)})"
    return f"list of {write_type(value_type.item)}" if value_type.item else value_type.kind


def _write_field(name: str, value_type: ValueType | None) -> str:
    return f"{name}: {write_type(value_type)}" if value_type else name


def _write_label[Words: (str, Text)](label: Label[Words]) -> str:
    return f"containing {quote(label.text)}" if label.partial else quote(label.text)


def _write_ordinal(ordinal: int) -> str:
    if ordinal <= len(ORDINALS):
        return "last" if ordinal < 0 else ORDINALS[ordinal - 1]
    suffix = "th" if ordinal % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(ordinal % 10, "th")
    return f"{ordinal}{suffix}"


def _write_part(part: str | Expr) -> str:
    if isinstance(part, Expr):
        return f"{{ {part.source} }}" if part.source.startswith("{") else f"{{{part.source}}}"
    return _UNWRITABLE.sub(lambda found: f"{{{found[0]!r}}}", part.translate(_ESCAPES))
