"""At a run's end: credit or blame the advice that it was shown, and remember what it learned.

An entry is offered only in the app whose screens it was written from, so one site's text cannot steer work on another.
"""

import asyncio
import re

from longtap.agent import prompts
from longtap.agent.experience.advice import first_that_fit, only_reported
from longtap.agent.experience.review import EVENTS, Review, Trouble
from longtap.agent.reply import answer_text
from longtap.agent.session import Session
from longtap.core.listing import clip, quoted
from longtap.core.model import Request
from longtap.core.secrets import without_marks
from longtap.journal.events import Called, Ended, Status
from longtap.memory.entries import Experience, Memory, Rule, gist
from longtap.memory.store import MemoryStore
from longtap.memory.thumbnails import thumbnail

MOST_TROUBLES = 3
MOST_RULES = 2
LINES_BUDGET = 200
PATIENCE = 60
"""Seconds. The job is over, and nobody should wait long for this."""
_TYPED_CONSTANT = re.compile(r"""^(\s*type\s+)(?:"(?:[^"{\\]|\\.)+"|'[^']+')""", re.IGNORECASE)
_FIELD = re.compile(
    r"^[-*#\s]{0,6}(lesson|rule)\**[ \t]*:\**[ \t]*(?!none\b|n/a\b)(\S.*)$", re.IGNORECASE | re.MULTILINE
)


async def reflect(session: Session, ended: Ended) -> None:
    """Makes at most one model call in the life of a run, and none unless a model took a turn in it."""
    journal = session.journal
    if "memory" in session.settings.without or ended.status == "paused" or not journal.count(Called):
        return
    with only_reported("Nothing was remembered of this run."):
        review = Review(journal.entries(*EVENTS), session.adviser.mends)
        succeeded, app = ended.status == "done", review.main_app
        task = gist(session.secrets.hide(session.task) or "; ".join(review.asked))
        troubles = list({each.step: each for each in review.troubles if each.app == app}.values())[-MOST_TROUBLES:]
        lesson, rules = "", list[str]()
        # A model that was trained on the compact prompt knows turns alone.
        can_reflect = session.model and not session.settings.compact
        if can_reflect and review.turns[app] and (succeeded or troubles) and not review.calls["reflect"]:
            with only_reported("This run was not reflected on."):
                lesson, rules = await _ask(session, _request(task, succeeded, app, review.worked.lines(app), troubles))
        when = gist(troubles[0].step) if len(troubles) == 1 else task
        learned: list[Memory] = [Rule(rule, when, app=app, run=journal.id) for rule in rules if troubles and app]
        if succeeded and task:
            learned += _experiences(session, review, task, lesson)
        with MemoryStore() as store, store.changing():
            _count_outcomes(store, session.adviser.shown, review, ended.status)
            for entry in learned:
                store.add(without_marks(entry))


def _request(task: str, succeeded: bool, app: str, worked: list[str], troubles: list[Trouble]) -> Request:
    def account(trouble: Trouble) -> str:
        outcome = "It failed." if trouble.failed else f"Mended by: {clip('; '.join(trouble.remedy), 200)}"
        return f"In {quoted(trouble.step, 120)}: {quoted(trouble.problem)} {outcome}"

    lines = first_that_fit(worked, LINES_BUDGET)
    text = prompts.render(
        "reflect", task=task, succeeded=succeeded, app=app, worked=lines, troubles=list(map(account, troubles))
    )
    return Request(prompts.render("reflect_system", has_troubles=bool(troubles)), (without_marks(text),))


async def _ask(session: Session, request: Request) -> tuple[str, list[str]]:
    """The lesson and the rules."""
    reply = await asyncio.wait_for(session.ask("reflect", request), PATIENCE)
    fields = [(name.lower(), gist(text)) for name, text in _FIELD.findall(session.secrets.hide(answer_text(reply)))]
    rules = [text for name, text in fields if name == "rule"]
    return next((text for name, text in fields if name == "lesson"), ""), rules[:MOST_RULES]


def _experiences(session: Session, review: Review, task: str, lesson: str) -> list[Experience]:
    def experience(app: str, steps: list[str], reflection: str = "") -> Experience:
        image = session.journal.frame(review.main_frame(app)).image
        # This task's values must not be copied into another's form.
        lines = tuple(_TYPED_CONSTANT.sub(r'\1"…"', step) for step in steps)
        return Experience(task, lines, reflection, image and thumbnail(image), app=app, run=session.journal.id)

    app, first = review.main_app, review.first
    found = [experience(app, review.worked.lines(app), lesson)] if app else []
    # A planner sees only the first screen, such as a launcher. A plan that was written there is safe to offer there.
    if first and first.app and first.app != app and review.calls["plan"] and len(review.programs) == 1:
        found.append(experience(first.app, review.programs[0].splitlines()))
    return found


def _count_outcomes(store: MemoryStore, shown: dict[str, set[int]], review: Review, status: Status) -> None:
    """A failure counts against what the failed steps were shown, and what the plan was shown if it ended the run."""
    succeeded, blamed = status == "done", review.failed_steps | ({""} if status == "failed" else set())
    for number in set[int]().union(*(ids for step, ids in shown.items() if succeeded or step in blamed)):
        store.count_outcome(number, succeeded)
