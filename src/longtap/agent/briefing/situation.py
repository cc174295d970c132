"""Gathers, from a live run, what its next turn could be shown."""

import re

from longtap.agent.briefing.context import Situation
from longtap.agent.briefing.views import marked_program, variable_lines
from longtap.agent.goal import Goal
from longtap.agent.session import Session
from longtap.program.syntax import is_held_instruction

# In tokens.
PROGRAM_BUDGET = 600
VARIABLES_BUDGET = 1200


async def situation_of(session: Session, goal: Goal) -> Situation:
    tree, item = session.tree, session.interpreter.item
    assert tree.current is not None
    if is_held_instruction(goal.step):
        tree.current.instruction = re.sub(r'"[^"]*"', "", goal.words)
    last_run = tree.last_run
    program, step, task = session.secrets.hide((session.program, goal.step, session.task))
    wanted = " ".join([step.source, (item and item.variable) or "", *session.scratch])
    return Situation(
        goal=goal,
        frame=session.frame_number,
        screen=session.frame,
        journal=session.journal,
        history=session.history,
        task=task,
        program=marked_program(program, step, PROGRAM_BUDGET),
        item=item,
        variables=variable_lines(session.scope.visible(), session.secrets, wanted, VARIABLES_BUDGET),
        path=tree.active_path,
        last_run=last_run.worked if last_run else (),
        not_learned=(last_run and last_run.not_learned) or tree.current.not_replayed,
        beliefs=session.belief.lines(session.frame),
        surprises=session.watch.take_surprises(),
        advice=await session.adviser.advise(session.frame, step.source, session.secrets.hide(goal.problem)),
        turns=list(tree.current.turns),
        recalled=session.recall.found,
    )
