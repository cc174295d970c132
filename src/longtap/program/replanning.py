"""Makes sure that a rewritten program can go on from the old one's position without repeating or losing work."""

from collections.abc import Iterator

from longtap.program.events import Cursor
from longtap.program.problems import Problem, ProgramError
from longtap.program.syntax import Branch, Define, ForEach, Program, Repeat, Step, While


def require_same_past(old: Program, new: Program, cursor: Cursor) -> None:
    calls = [block.step for block in cursor.blocks if block.kind == "call"]
    between_passes = any(block.kind == "loop" and block.step == cursor.at for block in cursor.blocks[-1:])
    problems: list[Problem] = []
    for step_id in [*calls, cursor.at]:
        position = [int(number) - 1 for number in step_id.split(".")]
        is_running = step_id in calls or between_passes
        problems += _compare(old.steps, new.steps, position, is_running, runs_again=False, line=1)
    if problems:
        raise ProgramError(problems[:1], new.source)


def _compare(
    old: tuple[Step, ...], new: tuple[Step, ...], position: list[int], is_running: bool, runs_again: bool, line: int
) -> Iterator[Problem]:
    """Compare one block, in which the run has reached `position[0]`, and then the block under that step."""
    index, *deeper = position
    here = new[min(index, len(new) - 1)].line if new else line
    current = old[index] if index < len(old) else None
    if runs_again:
        if len(new) < index or _has_shifted(old, new, index):
            yield Problem(
                here,
                1,
                f"the current step must stay number {index + 1} in its block: the lines before it may be corrected "
                "for later passes, but none may be added or removed",
            )
    elif not (current and isinstance(current.statement, Define) and deeper):
        yield from _require_unchanged(old[:index], new, here)
    if current and (deeper or is_running):
        if index >= len(new) or _meaning(new[index]) != _meaning(current):
            yield Problem(here, 1, f"step {current.id} is under way, so it must stay as it was", current.source)
        elif deeper:
            repeats = runs_again or isinstance(current.statement, ForEach | Repeat | While | Define)
            yield from _compare(current.body, new[index].body, deeper, is_running, repeats, here)
    elif index < len(new) and _is_otherwise(new[index]) and not (current and _is_otherwise(current)):
        yield Problem(here, 1, "the `if` before this line is over, so it cannot be given an `otherwise` now")


def _require_unchanged(old: tuple[Step, ...], new: tuple[Step, ...], line: int) -> Iterator[Problem]:
    advice = "keep every line before the current step, and rewrite only from there on"
    for index, step in enumerate(old):
        if index >= len(new) or _meaning(new[index]) != _meaning(step):
            where = new[index].line if index < len(new) else line
            yield Problem(where, 1, f"step {step.id} is in the past and cannot change: {advice}", step.source)
        elif not isinstance(step.statement, Define):
            body = new[index].body
            yield from _require_unchanged(step.body, body, new[index].line)
            if len(body) > len(step.body):
                yield Problem(
                    body[len(step.body)].line, 1, f"step {step.id} is over, so this would never run: {advice}"
                )


def _has_shifted(old: tuple[Step, ...], new: tuple[Step, ...], index: int) -> bool:
    """Whether lines were added or removed before `index`, which shows in a kept line having moved."""
    from difflib import SequenceMatcher

    before, after = [_meaning(step) for step in old], [_meaning(step) for step in new]
    if before[:index] == after[:index]:
        return False
    matches = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return any(size and was != now and min(was, now) < index for was, now, size in matches)


def _meaning(step: Step) -> object:
    return step.statement, step.keep


def _is_otherwise(step: Step) -> bool:
    return isinstance(step.statement, Branch) and step.statement.otherwise
