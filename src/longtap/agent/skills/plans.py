"""Keeps the program that carried out a task in words, for the same task with new data."""

import re
from collections.abc import Iterator, Mapping

from longtap.agent.safety.guards import expressions
from longtap.agent.skills.givens import scalars
from longtap.agent.skills.vocabulary import mentions, says
from longtap.core.layout import layout_of
from longtap.core.screen import Screen
from longtap.core.secrets import Secrets
from longtap.core.values import Value
from longtap.memory.learned import LearnedStore, Plan
from longtap.program import check, parse
from longtap.program.functions import Functions
from longtap.program.syntax import Answer, Branch, Fail, Program

_ROWS_SEEN = 10
_SHORTEST_DATUM = 3


def kept_plans(store: LearnedStore, task: str, variables: Mapping[str, Value], functions: Functions) -> dict[int, Plan]:
    return {
        number: plan
        for number, plan in store.find(Plan, " ".join(task.split())).items()
        if plan.inputs == _inputs(variables) and not check(parse(plan.source), variables, functions)
    }


def plan_to_keep(
    task: str, program: Program, variables: Mapping[str, Value], first: Screen, secrets: Secrets
) -> Plan | None:
    """None if the planner wrote into the program something of that day, that screen or those rows."""
    lines = "\n".join(step.source for step in program.walk() if not isinstance(step.statement, Branch))
    words = re.sub(r"\{[\w.]+\}", " ", lines)
    numbers = {number for number in re.findall(r"(?<![\w.])\d+", program.source) if int(number[:9]) > 2}
    is_answered_in_advance = all(
        isinstance(step.statement, Answer | Fail) and not any(expressions(step.statement)) for step in program.steps
    )
    copied = (text for text in _seen(first, variables) if len(text) >= _SHORTEST_DATUM and says(words, text))
    if (
        is_answered_in_advance
        or numbers - set(re.findall(r"\d+", f"{task} {first.app}"))
        or any(not mentions(task, text) for text in copied)
        or secrets.names_in(f"{task}\n{program.source}")
    ):
        return None
    return Plan(" ".join(task.split()), first.app, _inputs(variables), program.source)


def _seen(first: Screen, variables: Mapping[str, Value]) -> Iterator[str]:
    layout = layout_of(first)
    for index, element in enumerate(first.elements):
        if element.role == "text" or (element.role in ("item", "link") and layout.row_of(index) is not None):
            yield from (element.label, *element.aliases)
    for value in variables.values():
        for row in value[:_ROWS_SEEN] if isinstance(value, list) else [value]:
            yield from (text for _, text in scalars({"row": row}))


def _inputs(variables: Mapping[str, Value]) -> tuple[str, ...]:
    def columns(value: Value) -> list[str]:
        row = value[0] if isinstance(value, list) and value else value
        return sorted(row) if isinstance(row, dict) else []

    return tuple(f"{name}({', '.join(columns(value))})" for name, value in sorted(variables.items()))
