"""The lines that worked during one step, each with the screens around it."""

from contextlib import suppress

from msgspec import Struct

from longtap.agent.lines import Lines
from longtap.agent.skills.givens import scalars
from longtap.core.command import Command, Verb
from longtap.core.errors import StepError
from longtap.core.matching import find
from longtap.core.pointing import find_again
from longtap.core.roles import Purpose
from longtap.core.screen import Element, Screen
from longtap.core.values import Value
from longtap.journal.events import Line
from longtap.program.syntax import Step

PURPOSES: dict[Verb, Purpose] = {
    "tap": "tap",
    "type": "type",
    "choose": "choose",
    "check": "check",
    "uncheck": "check",
    "upload": "upload",
    "read": "read",
}


def purpose_of(verb: Verb) -> Purpose:
    return PURPOSES.get(verb, "point")


class Deed(Struct, frozen=True):
    step: Step
    command: Command[str] | None
    """With its values filled in. None for a line that is not a command."""
    page: Screen
    """The whole page on which it ran."""
    before: tuple[Screen, ...]
    """What an `expect new` right after it would compare with."""
    after: Screen
    element: Element | None
    harmless: bool
    scratch: dict[str, str]
    """The values that earlier lines of the step had read or set."""
    result: Value
    """What the step's result held after it."""

    @property
    def verb(self) -> Verb | None:
        return self.command.verb if self.command else None


class Trace:
    def __init__(self, lines: Lines) -> None:
        self.lines, self.session = lines, lines.session
        self.deeds: list[Deed] = []

    async def run(self, step: Step, shown: Screen | None = None) -> Line:
        """`Lines.run`, watched."""
        stage, scope = self.session.stage, self.session.scope
        visible, last, command = scope.visible(), stage.last, None
        scratch = dict(scalars({name: visible[name] for name in self.session.scratch if name in visible}))
        with suppress(StepError):
            self.lines.require_allowed(step)
            command = scope.bind(step.statement) if isinstance(step.statement, Command) else None
        line = await self.lines.run(step, shown)
        if line.error is None:
            page = after = await stage.whole()
            if stage.last and stage.last is not last:
                page, element, harmless = stage.before[-1], stage.last[0].element, stage.last[1].harmless
            else:
                element, harmless = _aimed_at(command, page, shown), True
            result = scope.visible().get(self.lines.keep.name) if self.lines.keep else None
            self.deeds.append(Deed(step, command, page, stage.before, after, element, harmless, scratch, result))
        return line


def _aimed_at(command: Command[str] | None, page: Screen, shown: Screen | None) -> Element | None:
    if command is None or (target := command.target) is None:
        return None
    if target.number is None and target.point is None:
        return next(iter(find(page, target, purpose_of(command.verb))), None)
    with suppress(StepError):
        return find_again(shown or page, page, target)
    return None


def index_of(page: Screen, element: Element | None) -> int | None:
    return next((index for index, other in enumerate(page.elements) if element and other.ref == element.ref), None)
