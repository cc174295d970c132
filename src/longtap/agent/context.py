"""Builds a turn's request: a budgeted view of the run, whose size does not grow with the job."""

from collections.abc import Iterable

from longtap.agent import prompts
from longtap.agent.goal import Goal
from longtap.agent.session import Session
from longtap.agent.tree import Visit
from longtap.agent.views import marked_program, variable_lines
from longtap.core.listing import clip, list_screen
from longtap.core.model import Request, estimate_tokens
from longtap.journal.events import Line, Turned
from longtap.program.syntax import ValueType

# In tokens.
PROGRAM_BUDGET = 600
VARIABLES_BUDGET = 1200
PATH_BUDGET = 500
LAST_RUN_BUDGET = 300
TURNS_BUDGET = 1200
SCREEN_BUDGET = 3000
# In characters.
LONGEST_TASK = 1200
LONGEST_NOTE = 400


def turn_request(session: Session, goal: Goal) -> Request:
    tree, keep, item = session.tree, goal.step.keep, session.interpreter.item
    assert tree.current is not None
    program, step = session.secrets.hide((session.program, goal.step))
    wanted = " ".join([step.source, (item and item.variable) or "", *session.scratch])
    last_run = [line.source for line in tree.last_run.worked] if tree.last_run else []
    sections = [
        ("Variables", variable_lines(session.scope.visible(), session.secrets, wanted, VARIABLES_BUDGET)),
        ("Steps done on the way here", _latest(map(_visit, tree.active_path), PATH_BUDGET)),
        ("What finished this step last time", _latest(last_run, LAST_RUN_BUDGET)),
        ("Beliefs", session.belief.lines(session.frame)),
        ("Your turns so far in this step", _latest(map(_turn, tree.current.turns), TURNS_BUDGET)),
        ("Unexpected: check your beliefs and recover", session.watch.take_surprises()),
    ]
    text = prompts.render(
        "turn",
        task=clip(session.secrets.hide(session.task), LONGEST_TASK),
        program=marked_program(program, step, PROGRAM_BUDGET),
        sections=sections,
        frame=session.frame_number,
        screen=list_screen(session.frame, SCREEN_BUDGET),
        progress=f" (item {item.index} of {item.total})" if item and item.index and item.total else "",
        goal=goal,
        keep=keep and keep.name + (f" ({_type_name(keep.type)})" if keep.type else ""),
        gathers=keep and keep.type and keep.type.kind == "list",
    )
    return Request(prompts.render("turn_system"), (text, *session.screenshot()))


def _latest(lines: Iterable[str], budget: int) -> list[str]:
    """The last lines that fit, and always the very last."""
    kept: list[str] = []
    for line in reversed(list(lines)):
        if (budget := budget - estimate_tokens(line)) < 0 and kept:
            return ["...", *kept]
        kept.insert(0, line)
    return kept


def _visit(visit: Visit) -> str:
    text = clip(visit.source, LONGEST_NOTE)
    if visit.worked:
        text += " => " + clip("; ".join(line.source for line in visit.worked), LONGEST_NOTE)
    if visit.ended and visit.ended.error:
        return f"{text} => failed: {clip(visit.ended.error, LONGEST_NOTE)}"
    return f"{text} => {visit.ended.outcome}" if visit.ended and visit.ended.outcome else text


def _turn(turn: Turned) -> str:
    head = f"Frame {turn.frame}: {clip(turn.saw, LONGEST_NOTE)}".rstrip(": ")
    return "\n  ".join([head, *map(_line, turn.lines), *filter(None, [clip(turn.feedback, 2 * LONGEST_NOTE)])])


def _line(line: Line) -> str:
    verdict = f"FAILED, so the lines after it did not run: {line.error}" if line.error else line.outcome or "ok"
    return f"{clip(line.source, LONGEST_NOTE)} => {clip(verdict, 2 * LONGEST_NOTE)}"


def _type_name(kind: ValueType) -> str:
    if kind.item:
        return f"list of {_type_name(kind.item)}"
    if kind.fields:
        fields = ", ".join(f'"{name}": {_type_name(inner) if inner else "text"}' for name, inner in kind.fields)
        return f"records like {{ {{{fields}}} }}"
    return kind.kind
