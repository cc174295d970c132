"""Gives a run its program: the user's, the one that carried out the same task before, or else the planner's."""

from collections.abc import Callable

from longtap.agent.runner import Runner, planner_for
from longtap.agent.settings import Settings
from longtap.agent.skills.attempt import is_learned
from longtap.agent.skills.plans import kept_plans, plan_to_keep
from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.journal.events import Ended, Given, ItemClosed
from longtap.memory.learned import LearnedStore
from longtap.program import needs_model, parse
from longtap.program.functions import Functions
from longtap.program.syntax import Program

UNPLANNED = """\
do the whole task, and keep its answer, or "done" if it asks for none -> reply
answer {reply}
"""


def why_steps_need_a_model(program: Program, learned: LearnedStore | None) -> str:
    """Nothing, if each line is exact or learned."""
    steps = (step for step in needs_model(program) if not (learned and is_learned(learned, step)))
    lines = "".join(f"\n  line {step.line}: {step.source}" for step in steps)
    return lines and f"These lines need a model. Give one with --model, or write them as exact steps:{lines}"


def why_words_need_a_model(
    task: str, values: dict[str, Value], functions: Functions, settings: Settings, learned: LearnedStore | None
) -> str:
    """Nothing, if the task's program and all its steps have been learned."""
    plans = kept_plans(learned, task, values, functions) if learned and "program" not in settings.without else {}
    if not plans:
        return "A task in words needs a model. Give one with --model, or run a .steps file."
    return next(filter(None, (why_steps_need_a_model(parse(plan.source), learned) for plan in plans.values())), "")


async def start(runner: Runner, given: Given, confirm: Callable[[str], bool] | None) -> Ended:
    """Runs the program from its first step."""
    session, book = runner.session, runner.session.book

    async def run(program: Program) -> Ended:
        if not given.program and confirm and not confirm(session.secrets.hide(program.source)):
            return Ended("failed", reason="The plan was not accepted, and nothing was done.")
        session.load(program, given.variables)
        return await runner.run()

    if given.program or "program" in session.settings.without:
        return await run(parse(given.program or UNPLANNED))
    first = session.frame
    kept = kept_plans(book.store, session.task, given.variables, session.scope.functions) if book else {}
    reused = next((number for number, plan in kept.items() if plan.app == first.app), None)
    if reused is None and session.model is None:
        raise StepError(f"This task has not been done on {first.app} before, so it needs a model.")
    program = await planner_for(session, given.variables).plan() if reused is None else parse(kept[reused].source)
    ended = await run(program)
    if book and session.model:
        closed = (entry.event for entry in session.journal.entries(ItemClosed))
        failed = ended.status != "done" or any(getattr(item, "outcome", "") == "failed" for item in closed)
        if failed or session.program is not program:
            if reused is not None:
                book.store.forget(reused)
        elif reused is None and (plan := plan_to_keep(session.task, program, given.variables, first, session.secrets)):
            book.store.add(plan)
    return ended
