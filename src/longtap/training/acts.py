"""What a reply does on a screen, with labels and numbers resolved, so that two wordings of one action are equal."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from msgspec import Struct

from longtap.agent.commands import CHECKS
from longtap.agent.reply import Turn
from longtap.core.command import Command
from longtap.core.errors import StepError
from longtap.core.layout import layout_of
from longtap.core.picture import on_screen
from longtap.core.pointing import element_under
from longtap.core.screen import Element, Screen
from longtap.core.scrollers import scroller_of, scrollers, view_of
from longtap.core.values import Value
from longtap.evaluation.episode import Area, Spot
from longtap.evaluation.moves import element_named, move_of
from longtap.program import Scope, show, write_target
from longtap.program.syntax import Assign, Step

REACH = 0.04
"""How far from a bare point still counts as the same place, as a share of the screen's width."""


class Act(Struct, frozen=True):
    kind: str
    text: str = ""
    """What is typed, opened or answered, a scroll's direction, or a frame's number."""
    point: Spot | None = None
    area: Area | None = None
    """The box of the target. For a scroll, of what moves."""
    name: str = ""
    """A target that is not on the screen, as it was written."""


def acts_of(turn: Turn, screen: Screen, variables: Mapping[str, Value]) -> list[Act]:
    """The ending is the last. Checks are not acts, and what was assigned is the ending's text."""
    scope, acts, assigned = Scope(variables, date.today()), [], []
    for step in turn.steps:
        if isinstance(step.statement, Assign):
            assigned.append(_assigned(step, step.statement, scope))
        elif isinstance(step.statement, Command) and step.statement.verb not in CHECKS:
            try:
                acts.append(_act_of(scope.bind(step.statement), screen))
            except StepError:
                acts.append(Act(step.statement.verb, step.source))
    if turn.ending or (assigned and not acts):
        acts.append(Act(turn.ending.kind if turn.ending else "set", "\n".join(assigned)))
    return acts


def _assigned(step: Step, assign: Assign, scope: Scope) -> str:
    with suppress(StepError):
        scope.assign(assign)
        return f"{assign.name} = {show(scope.visible()[assign.name])}"
    return step.source


def _act_of(command: Command[str], screen: Screen) -> Act:
    move = move_of(command, screen)
    element = element_named(command, screen) or _control_at(command, screen)
    if command.direction:
        layout, ways = layout_of(screen), (command.direction,)
        node = scroller_of(layout, element.group, ways) if element else next(iter(scrollers(layout, ways)), None)
        return Act("scroll", command.direction, area=view_of(layout, node))
    destination = command.destination and write_target(command.destination)
    text = command.text or destination or (command.number if command.verb != "wait" else "") or ""
    kind = command.verb if move.kind == "other" else move.kind
    if move.point is None:
        name = write_target(command.target) if command.target and command.target.label else ""
        return Act(kind, "" if command.verb == "press" and move.kind != "other" else text, name=name.casefold())
    (x, y), reach = move.point, REACH * screen.size[0]
    return Act(kind, text, move.point, element.box if element else (x - reach, y - reach, x + reach, y + reach))


def _control_at(command: Command[str], screen: Screen) -> Element | None:
    point = command.target.point if command.target else None
    index = element_under(screen, on_screen(point, screen)) if point else None
    return screen.elements[index] if index is not None and screen.elements[index].is_control else None
