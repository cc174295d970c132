"""SE-GA's hindsight goal-shifting: a part of a run becomes a success for the goal that it did reach."""

from collections import Counter
from itertools import islice

from msgspec import structs

from longtap.agent import prompts
from longtap.agent.briefing.difference import name_action
from longtap.agent.reply import UnreadableReplyError, answer_text, read_turn
from longtap.core.listing import list_screen
from longtap.core.model import Image, Model, Reply, Request
from longtap.core.picture import picture_of
from longtap.training.data.retelling import frame_of
from longtap.training.data.runs import Run, Stretch

FEWEST_ACTIONS = 2
MOST_ACTIONS = 60
MOST_PER_RUN = 20
LONGEST_GOAL = 600
SCREEN_BUDGET = 1000


async def shift_goals(run: Run, reached: str, verifier: Model | None, dropped: Counter[str]) -> list[Stretch]:
    """`reached` is a goal whose checker passed on the state that the run left."""
    if reached:
        # The state is the same from the last action that may have stored something, so the checker vouches for that.
        end = max((number for number, deed in enumerate(run.deeds, 1) if deed.may_have_stored), default=0)
        return [Stretch(0, end, reached)] if end else []
    if verifier is None:
        dropped["runs with no verifier"] += 1
        return []
    kept = []
    for stretch in islice(run.finished(), MOST_PER_RUN):
        judged = await _judge(run, stretch, verifier)
        if isinstance(judged, Stretch):
            kept.append(judged)
        else:
            dropped[f"{judged} goals"] += 1
    return kept


async def _judge(run: Run, stretch: Stretch, verifier: Model) -> Stretch | str:
    """The stretch with its goal, or why it is no good."""
    if (count := stretch.end - stretch.start) < FEWEST_ACTIONS:
        return "trivial"
    if count > MOST_ACTIONS:
        return "unclear"
    account = _account(run, stretch)
    try:
        goal = stretch.goal or answer_text(await _ask(verifier, "name_goal", account))
        if goal.strip(". ").lower() == "none" or len(goal) > LONGEST_GOAL:
            return "unclear"
        verdict = answer_text(await _ask(verifier, "verify", (*account, f"Goal: {goal}")))
        ending = read_turn(Reply(verdict.splitlines()[-1])).ending
    except UnreadableReplyError:
        return "unclear"
    return structs.replace(stretch, goal=goal) if ending and ending.kind == "yes" else "unverified"


async def _ask(model: Model, prompt: str, parts: tuple[str | Image, ...]) -> Reply:
    return await model.complete(Request(prompts.render(f"teaching/{prompt}"), parts))


def _account(run: Run, stretch: Stretch) -> tuple[str | Image, ...]:
    def shown(title: str, deed: int) -> list[str | Image]:
        screen = frame_of(run.journal, run.deeds[deed].frame if deed < len(run.deeds) else run.journal.frame_count)
        return [f"{title}:\n{list_screen(screen, SCREEN_BUDGET)}", *filter(None, [picture_of(screen)])]

    actions = "\n".join(name_action(deed.action) for deed in run.deeds[stretch.start : stretch.end])
    return (*shown("Before", stretch.start), f"Actions:\n{actions}", *shown("After", stretch.end))
