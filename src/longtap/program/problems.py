"""What is wrong with a program, and where."""

import re
from collections.abc import Iterable

from msgspec import Struct

from longtap.core.errors import InputError
from longtap.program import limits

_EXCERPT_WIDTH = 160


class Problem(Struct, frozen=True):
    line: int
    column: int
    """Both count from 1."""
    message: str
    suggestion: str | None = None
    """What the writer may have meant, as it would stand in the program."""

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}{did_you_mean(self.suggestion)}"


class ProgramError(InputError):
    """Every problem found in a program. With `source`, the message quotes each line."""

    def __init__(self, problems: Iterable[Problem], source: str = "") -> None:
        self.problems = sorted(problems, key=lambda problem: (problem.line, problem.column))
        self.source = source
        super().__init__(self.problems, source)

    def __str__(self) -> str:
        lines = split_lines(self.source)
        shown = [f"{problem}{_excerpt(lines, problem)}" for problem in self.problems[: limits.PROBLEMS_SHOWN]]
        if hidden := len(self.problems) - len(shown):
            shown.append(f"... and {hidden} more")
        return "\n".join(shown)


class LineError(Exception):
    """A fault at an offset in one line. The parser turns it into a `Problem`."""

    def __init__(self, message: str, offset: int = 0, suggestion: str | None = None) -> None:
        super().__init__(message)
        self.message, self.offset, self.suggestion = message, offset, suggestion


def split_lines(source: str) -> list[str]:
    # Not str.splitlines, which also splits at characters that editors show inside a line.
    return re.split(r"\r\n|\r|\n", source.removeprefix("\ufeff"))


def closest(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.65)
    return by_folded[matches[0]] if matches else None


def did_you_mean(suggestion: str | None) -> str:
    return f"; did you mean `{suggestion}`?" if suggestion else ""


def _excerpt(lines: list[str], problem: Problem) -> str:
    if not 1 <= problem.line <= len(lines) or not lines[problem.line - 1].strip():
        return ""
    start = 0 if problem.column <= _EXCERPT_WIDTH else problem.column - _EXCERPT_WIDTH // 2
    text = "".join(c if c.isprintable() else " " for c in lines[problem.line - 1][start : start + _EXCERPT_WIDTH])
    return f"\n    {text}\n    {' ' * (problem.column - 1 - start)}^"
