"""Parses `-> name: type`."""

from typing import Literal

from longtap.program import limits
from longtap.program.problems import LineError, closest
from longtap.program.scanner import Scanner
from longtap.program.syntax import Keep, ValueType

ARROW = "->|→"

_KINDS: dict[str, Literal["text", "number", "yes/no", "date", "list", "record"]] = {
    **dict.fromkeys(("text", "texts", "string", "strings", "str"), "text"),
    **dict.fromkeys(("number", "numbers", "integer", "int", "float"), "number"),
    **dict.fromkeys(("yes/no", "boolean", "bool"), "yes/no"),
    **dict.fromkeys(("date", "dates"), "date"),
    **dict.fromkeys(("list", "lists"), "list"),
    **dict.fromkeys(("record", "records"), "record"),
}


def parse_keep(scanner: Scanner) -> Keep | None:
    if not scanner.take(ARROW):
        return None
    name = scanner.name()
    return Keep(name, _type(scanner, 1) if scanner.take(":") else None)


def _type(scanner: Scanner, depth: int) -> ValueType:
    if depth > limits.VALUE_DEPTH:
        raise LineError(f"a type may nest at most {limits.VALUE_DEPTH} deep", scanner.offset)
    kind = _KINDS.get(scanner.word("|".join(_KINDS)) or "")
    if kind in (None, "record") and scanner.take(r"(?:of\s*)?\("):
        return ValueType("record", fields=_fields(scanner, depth))
    if kind is None:
        message = "a type is text, number, yes/no, date, a record such as (name, price: number), or list of one of them"
        raise LineError(message, scanner.offset, closest(scanner.rest, _KINDS.values()))
    return ValueType(kind, _type(scanner, depth + 1) if kind == "list" and scanner.word("of") else None)


def _fields(scanner: Scanner, depth: int) -> tuple[tuple[str, ValueType | None], ...]:
    fields: dict[str, ValueType | None] = {}
    while name := scanner.take(r"\w+(?: \w+)*"):
        fields[name[0].replace(" ", "_")] = _type(scanner, depth + 1) if scanner.take(":") else None
        if not scanner.take(","):
            break
    if not fields or not scanner.take(r"\)"):
        raise LineError("a record's type lists its fields, as in (name, price: number)", scanner.offset)
    return tuple(fields.items())
