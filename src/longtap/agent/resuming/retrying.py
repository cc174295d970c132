"""Tries again the items that --keep-going set aside. Each runs apart from the stored state, and joins it when done."""

from collections.abc import Callable, Iterable

from longtap.agent.resuming.restart import Attempt, Mark
from longtap.agent.resuming.returning import return_to
from longtap.agent.runner import Runner
from longtap.agent.safety.guards import names_read_by
from longtap.core.values import Value
from longtap.journal.events import Ended
from longtap.program import Cursor
from longtap.program.syntax import Answer, Assign, Branch, Expr, Program, Step


async def retry(
    runner: Runner, program: Program, end: Mark, attempts: Iterable[Attempt], relocate: Callable[[str], str]
) -> Ended:
    """An item has the variables that it had the first time, but for lists and counts, which go on from the end."""
    session, variables = runner.session, end.variables
    totals = {name for step in program.walk() if (name := _added_to(step))}
    for attempt in attempts:
        before = attempt.start.variables | {name: variables[name] for name in totals & variables.keys()}
        session.load(program, before, attempt.start.cursor, aside=True)
        await return_to(session, attempt.start.place.app, relocate(attempt.start.place.location))
        if await runner.run_again():
            variables |= _news(before, session.scope.variables, variables)
            session.load(program, variables, end.cursor)
    assert end.cursor is not None
    session.load(program, variables, _to_sum_up(program, end.cursor))
    return await runner.run()


def _news(before: dict[str, Value], after: dict[str, Value], end: dict[str, Value]) -> dict[str, Value]:
    """What the item changed, unless a later one has changed it too."""
    return {name: value for name, value in after.items() if before.get(name) == end.get(name)}


def _added_to(step: Step) -> str | None:
    match step.statement:
        case Assign(how=how, name=name) if how != "set" or name in names_read_by(step):
            return name
    return None


def _to_sum_up(program: Program, end: Cursor) -> Cursor:
    """The last steps of a program, if they only work out its answer, have to do so again."""
    first = None
    for step in reversed(program.steps):
        if not all(map(_only_sums_up, step.walk())):
            break
        if not (isinstance(step.statement, Branch) and step.statement.otherwise):
            first = step.id
    if first is None or int(end.at.partition(".")[0]) < int(first):
        return end
    return Cursor(first, rewrites=end.rewrites)


def _only_sums_up(step: Step) -> bool:
    if isinstance(step.statement, Branch):
        return isinstance(step.statement.condition, Expr | None)
    return isinstance(step.statement, Assign | Answer) and not _added_to(step)
