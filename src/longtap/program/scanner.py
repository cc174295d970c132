"""Reads the pieces of one line: keywords, quoted text, expressions and names."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

from longtap.program.expressions import is_name, parse_expression, read_expression
from longtap.program.problems import LineError
from longtap.program.syntax import Expr, Text

_DOUBLE_QUOTES = {'"': '"', "“": "”", "”": "”", "„": "“”", "«": "»"}
_SINGLE_QUOTED = re.compile(r"'(.*?)'(?!\w)|[‘’](.*?)[’'](?!\w)")
_ESCAPES = {"{{": "{", "}}": "}", '\\"': '"', "\\n": "\n", "\\\\": "\\"}
_SPACE = re.compile(r"\s*")
_WORD_END = r"(?!\w|-(?!>)|['’]\w\b(?!['’]))"
_BRACE, _CLOSING = re.compile("[{}]"), re.compile("}")
_BRACES_TRIED, _REACH = 40, 2000
OPENERS = "".join(_DOUBLE_QUOTES) + "'‘’{"
NAME = r"[^\W\d]\w*"
NUMBER = r"\d{1,15}(?:\.\d{1,15})?"


class MismatchError(LineError):
    """The line is not of the form being tried. It may still be a step in plain words."""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


class Scanner:
    def __init__(self, line: str, offset: int = 0, *, in_reply: bool = False) -> None:
        self.line = line
        self.in_reply = in_reply
        self.move_to(offset)

    def move_to(self, offset: int) -> None:
        space = _SPACE.match(self.line, offset)
        self.offset = space.end() if space else offset

    @property
    def rest(self) -> str:
        return self.line[self.offset :]

    @property
    def at_end(self) -> bool:
        """True also before a trailing comment."""
        return self.sees(r"$|(?<=[\s:])#")

    @property
    def at_text(self) -> bool:
        return self.sees(f"[{OPENERS}]")

    def sees(self, pattern: str) -> bool:
        return _compiled(pattern).match(self.line, self.offset) is not None

    def take(self, pattern: str) -> re.Match[str] | None:
        found = _compiled(pattern).match(self.line, self.offset)
        if found:
            self.move_to(found.end())
        return found

    def word(self, choices: str) -> str | None:
        """Take one of the phrases in `a|b c`, and give it in lower case."""
        found = self.take("(?a:" + choices.replace(" ", r"(?u:\s+)") + ")" + _WORD_END)
        return " ".join(found[0].casefold().split()) if found else None

    def require(self, choices: str) -> str:
        if word := self.word(choices):
            return word
        raise self.mismatch(f"`{choices.split('|')[0]}`")

    def mismatch(self, wanted: str) -> MismatchError:
        found = "the end of the line" if self.at_end else f"`{self.rest[:30]}`"
        return MismatchError(f"expected {wanted}, found {found}", self.offset)

    def name(self) -> str:
        start = self.offset
        found = self.take(NAME)
        if not found:
            raise self.mismatch("a name")
        if not is_name(found[0]):
            raise MismatchError(f"`{found[0]}` cannot be a name", start, f"{found[0]}_")
        return found[0]

    def value(self) -> Expr | Text:
        """`{expr}`, or text in quotes."""
        if self.sees(r"\{"):
            expression, end = _expression_at(self.line, self.offset)
            self.move_to(end)
            return expression
        if quoted := self.take(_SINGLE_QUOTED.pattern):
            return literal(quoted[1] or quoted[2] or "")
        if not self.at_text:
            raise self.mismatch('"text" in quotes or an {expression}')
        start = self.offset
        closers = _DOUBLE_QUOTES.get(self.line[start], "")
        if closers and not any(closer in self.line[start + 1 :] for closer in closers):
            closers = '"”'  # Word processors leave pairs half curled.
        text, end = _template(self.line, start + 1, closers, _ESCAPES)
        if end == len(self.line):
            raise LineError("this quote is never closed", start)
        self.move_to(end + 1)
        return text

    def text(self) -> Text:
        value = self.value()
        return Text((value,)) if isinstance(value, Expr) else value

    def words(self, end: int) -> Text:
        """Plain words up to `end`. Only braces mean anything in them."""
        text, _ = _template(self.line[:end].rstrip(), self.offset, "", {"{{": "{", "}}": "}"})
        self.move_to(end)
        return text


def literal(text: str) -> Text:
    return Text((text,) if text else ())


def _template(line: str, offset: int, closers: str, escapes: dict[str, str]) -> tuple[Text, int]:
    parts: list[str | Expr] = []
    piece = ""
    while offset < len(line) and line[offset] not in closers:
        if (pair := line[offset : offset + 2]) in escapes:
            piece += escapes[pair]
            offset += 2
        elif line[offset] == "{":
            expression, offset = _expression_at(line, offset)
            parts += [piece, expression]
            piece = ""
        else:
            piece += line[offset]
            offset += 1
    return Text(tuple(part for part in [*parts, piece] if part)), offset


def _expression_at(line: str, start: int) -> tuple[Expr, int]:
    """An expression may hold quotes and braces of its own, so it ends at the first `}` that completes it."""
    ends = [found.start() for found in islice(_CLOSING.finditer(line, start), _BRACES_TRIED)]
    if not ends:
        raise LineError("this brace is never closed (a plain brace is written {{)", start)
    tried = chain(ends[:1], _balancing_brace(line, start), (end for end in ends[1:] if end < start + _REACH))
    end = next((end for end in tried if read_expression(line[start + 1 : end])), ends[0])
    source = line[start + 1 : end].strip()
    try:
        parse_expression(source)
    except LineError as error:
        raise LineError(error.message, start, error.suggestion) from None
    return Expr(source), end + 1


def _balancing_brace(line: str, start: int) -> Iterator[int]:
    """By count alone, which is right unless a quoted text holds a brace. A list of records has many."""
    depth = 0
    for brace in _BRACE.finditer(line, start):
        if not (depth := depth + (1 if brace[0] == "{" else -1)):
            yield brace.start()
            return
