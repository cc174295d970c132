"""Parses one line in an exact form. A `MismatchError` means that it is not in that form."""

import re

from longtap.program.commands import VERBS, parse_command
from longtap.program.expressions import parse_expression
from longtap.program.problems import LineError
from longtap.program.scanner import NUMBER, MismatchError, Scanner, literal
from longtap.program.syntax import (
    Answer,
    Assign,
    Branch,
    Call,
    Condition,
    Define,
    Expect,
    Expr,
    Fail,
    ForEach,
    Jump,
    Repeat,
    Return,
    Statement,
    Text,
    While,
    Worded,
)
from longtap.program.targets import parse_state_test

HEADERS = {
    **dict.fromkeys(("for each", "foreach", "for every", "for"), "for each item in items:"),
    "repeat": "repeat 5 times:",
    "while": "while {condition}:",
    "if": "if {condition}:",
    **dict.fromkeys(("otherwise if", "otherwise, if", "else if", "elif"), "otherwise if {condition}:"),
    **dict.fromkeys(("otherwise", "else"), "otherwise:"),
    **dict.fromkeys(("define", "def"), "define name(a, b):"),
}
"""The words that start a block, each with an example."""
SIMPLE = {
    "set": "set name to {expression}",
    "append": "append {expression} to name",
    "extend": "extend name with {expression}",
    "answer": 'answer "text"',
    "fail": 'fail "why"',
    "call": "call name({a}, {b})",
    "return": "return {expression}",
    "break": "break",
    "continue": "continue",
}
KEYWORDS = "|".join(sorted([*VERBS, *HEADERS, *SIMPLE], key=len, reverse=True))
BLOCK_COLON = re.compile(r"[:：](?:\s*#.*)?$")
COMMENT = re.compile(r"\s\s#\s.*|$")
"""After plain words a comment takes two spaces, since `post in #general` and `open ticket # 5` have none."""


def parse_statement(keyword: str, scanner: Scanner) -> Statement:
    """Parse what follows `keyword`, up to any `-> name`."""
    if keyword in HEADERS:
        header = _header(HEADERS[keyword].split()[0], keyword, scanner)
        if not scanner.take("[:：]"):
            raise scanner.mismatch("`:`")
        return header
    if keyword.startswith("expect") and (keyword == "expect" or not (scanner.at_text or scanner.in_reply)):
        scanner.move_to(len("expect"))  # In `expect no errors`, "no" is part of the condition.
        return _expect(scanner)
    if keyword == "wait for" and scanner.sees(r"\d"):
        return parse_command("wait", scanner)
    if keyword in VERBS:
        return parse_command(VERBS[keyword], scanner)
    return _simple(keyword, scanner)


def _simple(keyword: str, scanner: Scanner) -> Statement:
    match keyword:
        case "set" | "extend":
            name = scanner.name()
            scanner.require("to" if keyword == "set" else "with")
            return Assign("set" if keyword == "set" else "extend", name, _assigned(scanner))
        case "append":
            value = _assigned(scanner)
            scanner.require("to")
            return Assign("append", scanner.name(), value)
        case "answer":
            return Answer(_value_or_number(scanner))
        case "fail":
            return Fail(literal("the program reached `fail`") if scanner.at_end else scanner.value())
        case "return":
            return Return(None if scanner.at_end else _value_or_number(scanner))
        case "call":
            return _call(scanner)
    return Jump("break" if keyword == "break" else "continue")


def _header(kind: str, keyword: str, scanner: Scanner) -> Statement:
    colon = BLOCK_COLON.search(scanner.line, scanner.offset)
    end = colon.start() if colon else len(scanner.line)
    match kind:
        case "for":
            name = scanner.name()
            scanner.require("in")
            return ForEach(name, _expression(scanner, end, "a list's name or an {expression}"))
        case "repeat":
            times = scanner.take(r"\d{1,15}")
            count = Expr(str(int(times[0]))) if times else _expression(scanner, scanner.offset, "a number")
            scanner.require("times|time")
            return Repeat(count)
        case "while":
            return While(_condition(scanner, end))
        case "define":
            return _define(scanner)
    if keyword in ("otherwise", "else"):
        return Branch(None, otherwise=True)
    return Branch(_condition(scanner, end), otherwise=keyword != "if")


def _expression(scanner: Scanner, end: int, wanted: str) -> Expr:
    """`{expr}`, or the same without braces up to `end`."""
    if scanner.sees(r"\{") and isinstance(value := scanner.value(), Expr):
        return value
    source = scanner.line[scanner.offset : end].strip()
    try:
        parse_expression(source)
    except LineError:
        raise scanner.mismatch(wanted) from None
    scanner.move_to(end)
    return Expr(source)


def _assigned(scanner: Scanner) -> Expr | Text:
    """In a program `set brightness to 50` is a thing to do on screen. A reply holds exact steps only."""
    if scanner.sees(r"\[") and (listed := scanner.take(r"\[.*\]")):
        return _expression(Scanner(scanner.line, listed.start()), listed.end(), "an {expression}")
    if not scanner.in_reply:
        return scanner.value()
    constant = scanner.word("true|false|yes|no")
    return Expr(constant) if constant else _value_or_number(scanner)


def _value_or_number(scanner: Scanner) -> Expr | Text:
    number = scanner.take(rf"(?a:-?(?!0\d){NUMBER})")
    return Expr(number[0]) if number else scanner.value()


def _expect(scanner: Scanner) -> Statement:
    start = scanner.offset
    comment = COMMENT.search(scanner.line, start)
    condition = _exact_condition(scanner, "$|#")
    if condition:
        return Expect(condition)
    if scanner.at_text:
        return parse_command("expect", scanner)
    return Expect(_worded(scanner, comment.start() if comment else len(scanner.line)))


def _condition(scanner: Scanner, end: int) -> Condition:
    return _exact_condition(scanner, "$|[:：#]") or _worded(scanner, end)


def _exact_condition(scanner: Scanner, ending: str) -> Condition | None:
    start = scanner.offset
    negated = scanner.word("not")
    if scanner.sees(r"\{") and isinstance(value := scanner.value(), Expr):
        if scanner.sees(ending):
            return Expr(f"not ({value.source})") if negated else value
        if scanner.sees(r"[=!<>]|(?:and|or)\s+(?:not\s+)?\{[^{}]*\}\s*:?$"):
            whole = re.sub(r"[{}]|:$", "", scanner.line[start:])
            raise LineError("the whole condition goes inside one pair of braces", start, f"{{{whole}}}")
    scanner.move_to(start)
    try:
        test = parse_state_test(scanner)
        if scanner.sees(ending):
            return test
    except MismatchError:
        pass
    scanner.move_to(start)
    return None


def _worded(scanner: Scanner, end: int) -> Worded:
    if scanner.offset >= end:
        raise LineError("a condition is missing here", scanner.offset)
    return Worded(scanner.words(end))


def _define(scanner: Scanner) -> Define:
    name = scanner.name()
    parameters: list[str] = []
    if scanner.take(r"\("):
        while not scanner.take(r"\)"):
            if parameters and not scanner.take(","):
                raise scanner.mismatch("`,` or `)`")
            parameters.append(scanner.name())
    if len(set(parameters)) < len(parameters):
        raise LineError(f"two parameters of {name} have the same name")
    return Define(name, tuple(parameters))


def _call(scanner: Scanner) -> Call:
    name = scanner.name()
    # "call Ana (mobile)" is a phone call.
    if not scanner.take(r"(?<!\s)\("):
        raise scanner.mismatch("`(`")
    arguments: list[Expr | Text] = []
    while not scanner.take(r"\)"):
        if arguments and not scanner.take(","):
            raise LineError("expected `,` or `)` after an argument", scanner.offset)
        arguments.append(scanner.value() if scanner.at_text else _bare_argument(scanner))
    return Call(name, tuple(arguments))


def _bare_argument(scanner: Scanner) -> Expr:
    start = scanner.offset
    for stop in list(re.finditer(r"[,)]", scanner.rest))[:20]:
        try:
            return _expression(scanner, start + stop.start(), "an argument")
        except MismatchError:
            continue
    raise LineError('an argument is "text", a name or an {expression}', start)
