"""Programs and variables as a model is shown them, each within a budget."""

import json
import re
from collections.abc import Mapping

from longtap.core.listing import clip
from longtap.core.model import estimate_tokens
from longtap.core.secrets import Secrets
from longtap.core.values import Value
from longtap.program import show
from longtap.program.syntax import Program, Step

SAMPLE_ROWS = 3
MOST_NOTED_COLUMNS = 40
MOST_KINDS = 8
LONGEST_KIND = 40
LONGEST_LINE = 240
LONGEST_VALUE = 600
LONGEST_NAMED_VALUE = 2400


def marked_program(program: Program, current: Step, budget: int | None = None) -> str:
    """Over `budget` tokens, it keeps the lines nearest the current one and the headers around it."""

    def line(step: Step) -> str:
        source = step.source if budget is None else clip(step.source, LONGEST_LINE)
        return ("-> " if step.id == current.id else "   ") + "    " * step.id.count(".") + source

    def distance(step: Step) -> int:
        return 0 if f"{current.id}.".startswith(f"{step.id}.") else abs(step.line - current.line)

    kept, spent = set(), 0
    for step in sorted(program.walk(), key=distance):
        spent += estimate_tokens(line(step))
        if budget is not None and spent > budget and distance(step):
            break
        kept.add(step.id)
    lines: list[str] = []
    for step in program.walk():
        if step.id in kept:
            lines.append(line(step))
        elif lines[-1:] != ["   ..."]:
            lines.append("   ...")
    return "\n".join(lines)


def variable_lines(variables: Mapping[str, Value], secrets: Secrets, wanted: str, budget: int) -> list[str]:
    """Variables that the text `wanted` names come first and whole. Of other lists, only the shape is shown."""
    named = set(re.findall(r"\w+", wanted))
    lines: list[str] = []
    unlisted = []
    for name in sorted(variables, key=lambda name: name not in named):
        if name in secrets.values:
            line = f"{name} is a secret: write {{{name}}}"
        else:
            line = (
                f"{name} = {_whole(variables[name], secrets) if name in named else shape(variables[name], secrets, 0)}"
            )
        if (cost := estimate_tokens(line)) <= budget or not lines:
            lines.append(line)
            budget -= cost
        else:
            unlisted.append(name)
    return [*lines, clip("also: " + ", ".join(unlisted), LONGEST_VALUE)] if unlisted else lines


def shape(value: Value, secrets: Secrets, rows: int = SAMPLE_ROWS) -> str:
    """A value with its long parts cut: for a table, its length, its columns and its first rows."""
    if not isinstance(value, list) or not value:
        return _json(value, secrets, LONGEST_VALUE)
    text = f"list of {len(value)}"
    if isinstance(value[0], dict):
        columns = dict.fromkeys(key for row in value[:200] if isinstance(row, dict) for key in row)
        text += f" ({clip(secrets.hide(', '.join(columns)), 4 * LONGEST_VALUE)})"
    sample = ", ".join(_json(row, secrets, LONGEST_VALUE) for row in value[:rows])
    return f"{text}, starting: {sample}" if sample else text


def column_notes(value: Value, secrets: Secrets) -> list[str]:
    """What the first rows of a table may not show, and a program has to allow for."""
    rows = [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []
    notes = []
    for column in list(rows[0])[:MOST_NOTED_COLUMNS] if len(rows) > SAMPLE_ROWS else ():
        cells = dict.fromkeys(show(row.get(column)) for row in rows)
        if len(cells) <= min(MOST_KINDS, len(rows) // 2):
            notes.append(f"{column} is always {' or '.join(_json(cell, secrets, LONGEST_KIND) for cell in cells)}")
        elif "" in cells:
            notes.append(f"{column} is sometimes empty")
    return secrets.hide(notes)


def _whole(value: Value, secrets: Secrets) -> str:
    if not isinstance(value, list):
        return _json(value, secrets, LONGEST_NAMED_VALUE)
    shown: list[str] = []
    room = LONGEST_NAMED_VALUE
    # A model that is gathering a list needs its end, to know where it has got to.
    for item in reversed(value):
        text = _json(item, secrets, LONGEST_VALUE)
        if (room := room - len(text)) < 0:
            return f"{shape(value, secrets, 1)}, ending: {', '.join(reversed(shown))}"
        shown.append(text)
    return f"[{', '.join(reversed(shown))}]"


def _json(value: Value, secrets: Secrets, most: int) -> str:
    # Secrets go before the cut, which could otherwise leave half of one behind.
    value = secrets.hide(value)
    if isinstance(value, dict):
        value = {key: clip(item, most // 2) if isinstance(item, str) else item for key, item in value.items()}
        most *= 2
    return clip(json.dumps(value, ensure_ascii=False), most)
