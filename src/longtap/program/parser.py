"""Turns the text of a program into its tree."""

import re
from collections import deque
from typing import NamedTuple

from longtap.program import limits
from longtap.program.lines import parse_line
from longtap.program.problems import LineError, Problem, ProgramError, split_lines
from longtap.program.syntax import Branch, Define, ForEach, Open, Program, Repeat, Statement, Step, While

_BLOCKS = (ForEach, Repeat, While, Branch, Define)
_MARGIN = re.compile(r"[\s\ufeff\u200b]*")


class _Line(NamedTuple):
    number: int
    margin: str
    text: str

    @property
    def indent(self) -> int:
        return len(self.margin.expandtabs(4))


def parse(source: str) -> Program:
    """Raises `ProgramError` with every problem found."""
    if len(source) > limits.PROGRAM_CHARACTERS:
        raise ProgramError([Problem(1, 1, f"a program may have at most {limits.PROGRAM_CHARACTERS:,} characters")])
    lines = _significant_lines(source)
    if not lines:
        raise ProgramError([Problem(1, 1, "the program has no steps")])
    if len(lines) > limits.PROGRAM_STEPS:
        message = f"a program may have at most {limits.PROGRAM_STEPS:,} steps; use a loop over a table"
        raise ProgramError([Problem(lines[limits.PROGRAM_STEPS].number, 1, message)], source)
    builder = _TreeBuilder(lines)
    steps = builder.block("", -1)
    if builder.problems:
        raise ProgramError(builder.problems, source)
    return Program(source, steps)


def parse_step(line: str) -> Step:
    """One line of a model's reply, where a target may be `[12]` or `(x, y)`.

    A line that starts with an exact verb must parse. Other plain words give an `Open` step.
    """
    lines = _significant_lines(line)
    if len(lines) != 1:
        raise ProgramError([Problem(1, 1, "expected one step on one line")], line)
    try:
        statement, keep = parse_line(lines[0].text, in_reply=True)
        if isinstance(statement, _BLOCKS):
            raise LineError("a reply holds single steps, not blocks")
    except LineError as error:
        raise ProgramError([_located(error, lines[0])], line) from None
    return Step("1", 1, lines[0].text, statement, keep)


def _significant_lines(source: str) -> list[_Line]:
    lines = []
    for number, raw in enumerate(split_lines(source), 1):
        margin = _MARGIN.match(raw)
        text = raw[margin.end() if margin else 0 :].rstrip()
        if text and not text.startswith("#"):
            lines.append(_Line(number, re.sub("[\ufeff\u200b]", "", margin[0] if margin else ""), text))
    return lines


def _located(error: LineError, line: _Line) -> Problem:
    return Problem(line.number, len(line.margin) + error.offset + 1, error.message, error.suggestion)


class _TreeBuilder:
    def __init__(self, lines: list[_Line]) -> None:
        self.problems: list[Problem] = []
        self._lines = deque(lines)
        uses = (use for line in lines for use in re.findall(r"\{[^{}]*\}|\bin\s+\w+\s*:|\(.*\)$", line.text[:2000]))
        self._used = {word for use in uses for word in re.findall(r"\w+", use)}

    def block(self, prefix: str, outer_indent: int) -> tuple[Step, ...]:
        steps: list[Step] = []
        first = self._lines[0]
        previous: Step | None = None
        after_fault = False
        while self._lines and self._lines[0].indent > outer_indent and len(self.problems) < limits.PROBLEMS_FOUND:
            line = self._lines.popleft()
            if line.indent != first.indent:
                self._report(line, "this line's indentation matches no block above it")
            step = self._step(line, f"{prefix}{len(steps) + 1}")
            if step:
                if not after_fault:
                    self._check_chain(line, step.statement, previous.statement if previous else None)
                steps.append(step)
            previous, after_fault = step, step is None
        return tuple(steps)

    def _step(self, line: _Line, step_id: str) -> Step | None:
        has_body = bool(self._lines) and self._lines[0].indent > line.indent
        if has_body and step_id.count(".") >= limits.BLOCK_DEPTH:
            self._report(line, f"blocks may nest at most {limits.BLOCK_DEPTH} deep")
            self._lines.clear()
            return None
        if has_body and self._lines[0].margin.count("\t") < line.margin.count("\t"):
            self._report(self._lines[0], "tabs and spaces are mixed here, so it is unclear which block this is in")
        first_child = self._lines[0] if has_body else None
        body = self.block(f"{step_id}.", line.indent) if has_body else ()
        try:
            if stray := re.search("[\0\ud800-\udfff]", line.text):
                raise LineError("this is not a character of text; save the program as UTF-8", stray.start())
            statement, keep = parse_line(line.text, has_body=has_body, used=self._used)
        except LineError as error:
            self.problems.append(_located(error, line))
            return None
        if isinstance(statement, _BLOCKS) and not has_body:
            self._report(line, "this block has no steps; indent them under it")
        elif first_child and not isinstance(statement, _BLOCKS):
            self._report(
                first_child,
                f"this line is indented, but line {line.number} starts no block "
                "(only `for each`, `repeat`, `while`, `if`, `otherwise` and `define` do)",
            )
        return Step(step_id, line.number, line.text, statement, keep, body)

    def _check_chain(self, line: _Line, statement: Statement, previous: Statement | None) -> None:
        follows_if = isinstance(previous, Branch) and previous.condition is not None
        if isinstance(statement, Branch) and statement.otherwise and not follows_if:
            self._report(line, "`otherwise` must follow an `if` block, at the same indentation")
        elif follows_if and isinstance(statement, Open) and re.match(r"(?:otherwise|else)\b", line.text, re.IGNORECASE):
            self._report(line, "`otherwise:` stands alone, with its steps indented under it", "otherwise:")

    def _report(self, line: _Line, message: str, suggestion: str | None = None) -> None:
        self.problems.append(_located(LineError(message, 0, suggestion), line))
