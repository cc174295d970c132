"""Reads a model's reply to a turn."""

import re
from typing import Literal, cast

from msgspec import Struct

from longtap.core.command import Command
from longtap.core.errors import LongtapError
from longtap.core.model import Reply
from longtap.program import ProgramError, parse_step
from longtap.program.problems import did_you_mean
from longtap.program.syntax import Assign, Expect, Step, Worded

EndingKind = Literal["done", "yes", "no", "give up", "replan"]

JUDGED = "judged"
"""After `done`, `yes` or `no`: it rested on judgement, and is not to be learned."""
MOST_LINES = 60
LONGEST_REPLY = 100_000
_FIELD = re.compile(r"[*#\s]{0,6}(saw|result|belief|think|do)\**\s*:\**\s*(.*)", re.IGNORECASE)
_ENDING = re.compile(r"(done|yes|no)(?:,? \(?(judged)\)?)?[.!]?|(give[ _]up|replan)\b:?\s*(.*)", re.IGNORECASE)
_THINKING = re.compile(r"\A\s*<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)|\A.*?^</think>", re.DOTALL | re.MULTILINE)
_FENCED = re.compile(r"^[ \t]*```[\w-]*[ \t\r]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)
_TAGS = r"(?:</?[\w|]{1,30}>\s?){1,4}"
_WRAPPING = re.compile(rf"^(?:{_TAGS}|```[\w-]*$|`+|[-*] |\d+[.)] )+|(?:{_TAGS}|`{{1,3}})$")


class UnreadableReplyError(LongtapError):
    """The message is what the model is told."""


class Ending(Struct, frozen=True):
    kind: EndingKind
    why: str = ""


class Turn(Struct, frozen=True):
    steps: tuple[Step, ...]
    ending: Ending | None
    saw: str = ""
    result: str = ""
    belief: dict[str, str] = {}


def answer_text(reply: Reply) -> str:
    """A whole reply, without the reasoning that some models put first."""
    if reply.cut_off or len(reply.text) > LONGEST_REPLY:
        raise UnreadableReplyError("It was too long and was cut off. Be brief.")
    if not (text := _THINKING.sub("", reply.text).strip()):
        raise UnreadableReplyError("It was empty.")
    return text


def fenced(text: str) -> str | None:
    """What the last code fence holds."""
    blocks: list[str] = _FENCED.findall(text)
    return blocks[-1] if blocks else None


def read_turn(reply: Reply) -> Turn:
    fields, lines = _split(answer_text(reply))
    if not lines:
        raise UnreadableReplyError("It has no step and no ending under do:.")
    if len(lines) > MOST_LINES:
        raise UnreadableReplyError(f"It has more than {MOST_LINES} steps. Spread them over several turns.")
    ending = _read_ending(lines[-1])
    steps = tuple(map(_read_step, lines[:-1] if ending else lines))
    return Turn(steps, ending, " ".join(fields["saw"]), " ".join(fields["result"]), _read_belief(fields["belief"]))


def read_counter(reply: Reply) -> Ending | None:
    """Anything but a plain `done` or `give up` on the last line holds the counter where it is."""
    lines = [] if reply.cut_off else _bare_lines(_THINKING.sub("", reply.text))
    ending = _read_ending(lines[-1]) if lines else None
    return ending if ending and ending.kind in ("done", "give up") else None


def _split(text: str) -> tuple[dict[str, list[str]], list[str]]:
    """The lines of each field, and the lines to carry out."""
    fields: dict[str, list[str]] = {"saw": [], "result": [], "belief": [], "think": [], "do": []}
    loose: list[str] = []
    current: str | None = None
    for line in _bare_lines(text):
        if current != "do" and (field := _FIELD.fullmatch(line)):
            current, line = field[1].lower(), field[2]
        else:
            loose.append(line)
        if current and line:
            fields[current].append(line)
    if current == "do":
        return fields, [line for line in _bare_lines(_before_closing_fence(fields["do"], text)) if line[0] != "#"]
    # With no `do:`, each field is one line, and the rest, or what a fence holds, is the steps.
    block = fenced(text)
    steps = loose if block is None else [line for line in _bare_lines(block) if not _FIELD.fullmatch(line)]
    return {name: lines[:1] for name, lines in fields.items()}, steps


def _before_closing_fence(lines: list[str], text: str) -> str:
    """Chat after a fence that holds the steps is not a step."""
    blocks = list(_FENCED.finditer(text))
    chat = len(_bare_lines(text[blocks[-1].end() :])) if blocks else 0
    trailing_ending = bool(lines) and _read_ending(lines[-1]) is not None
    return "\n".join(lines if trailing_ending or chat >= len(lines) else lines[: len(lines) - chat])


def _bare_lines(text: str) -> list[str]:
    lines = (_WRAPPING.sub("", line.strip()).strip() for line in text.split("\n"))
    return [line for line in lines if line]


def _read_ending(line: str) -> Ending | None:
    if not (match := _ENDING.fullmatch(line)):
        return None
    kind = (match[1] or match[3]).lower().replace("_", " ")
    why = JUDGED if match[2] else (match[4] or "").strip()
    if len(why) > 1 and why[0] == why[-1] and why[0] in "\"'":
        why = why[1:-1].replace('\\"', '"')
    return Ending(cast(EndingKind, kind), why)


def _read_step(line: str) -> Step:
    if _read_ending(line):
        raise UnreadableReplyError(f"`{line}` must be the last line.")
    try:
        step = parse_step(line)
    except ProgramError as error:
        problem = error.problems[0]
        raise UnreadableReplyError(f"`{line}`: {problem.message}{did_you_mean(problem.suggestion)}") from error
    match step.statement:
        case Expect(condition=Worded()):
            raise UnreadableReplyError(f"`{line}`: a check here needs quoted text, a target or an expression.")
        case Command() | Assign() | Expect():
            return step
    raise UnreadableReplyError(f"`{line}` is not one of the listed steps or endings.")


def _read_belief(lines: list[str]) -> dict[str, str]:
    entries = {}
    for entry in filter(str.strip, re.split(r";(?=[^;=]{1,40}=)|\n", "\n".join(lines))):
        key, equals, value = (part.strip() for part in entry.partition("="))
        entries[key if equals else "note"] = value.rstrip(";") if equals else key
    return entries
