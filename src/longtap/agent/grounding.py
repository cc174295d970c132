"""Asks a GUI model where a described thing is, when no element matches the description."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from longtap.agent.exact import Stage, perform
from longtap.core.anchors import find_anchors
from longtap.core.command import Command, Target, Verb
from longtap.core.descriptions import doubt, is_description
from longtap.core.errors import StepError
from longtap.core.layout import layout_of
from longtap.core.matching import find
from longtap.core.model import Reply, Request
from longtap.core.picture import in_picture, on_screen
from longtap.core.screen import Point, Screen
from longtap.core.values import Value, texts_in
from longtap.core.wording import name_label
from longtap.models.gui_forms import GuiForm, pointing_question

_AIMED: frozenset[Verb] = frozenset({"tap", "double tap", "long press", "hover", "type"})


class Grounder:
    def __init__(
        self,
        ask: Callable[[str, Request], Awaitable[Reply]],
        form: GuiForm,
        frame: Callable[[], Screen],
        variables: Callable[[], dict[str, Value]],
    ) -> None:
        """`frame` gives the current screen without its secrets."""
        self._ask, self._form, self._frame, self._variables = ask, form, frame, variables

    async def perform(self, stage: Stage, command: Command[str], shown: Screen | None) -> Value:
        """The step, aimed by the model if it must and may be, and else as it would be with no model."""
        target = command.target
        if command.verb not in _AIMED or target is None or not await self._is_wanted(stage, target):
            return await perform(stage, command, shown)
        screen = stage.screen
        place = await self._place(screen, target)
        if isinstance(place, Point):
            return await perform(stage, replace(command, target=Target(point=place)), screen)
        try:
            return await perform(stage, command, shown)
        except StepError as error:
            raise StepError(f"{error} {place}") from error

    async def _is_wanted(self, stage: Stage, target: Target[str]) -> bool:
        if target.label is None or not is_description(target):
            return False
        await stage.current()
        # A row of data may read like a description, but it is a name.
        data = map(str.strip, texts_in(self._variables()))
        return not find(await stage.whole(), target) and target.label.text.strip() not in data

    async def _place(self, screen: Screen, target: Target[str]) -> Point | str:
        """A point for a `Target`, or the reason that there is none."""
        assert target.label is not None
        image = self._frame().image
        if image is None:
            return "There is no screenshot for the grounder."
        if target.near and not find_anchors(layout_of(screen), target.near):
            return f"The grounder was not asked, as {name_label(target.near)} is not in view."
        description = target.label.text + (f" next to {name_label(target.near)}" if target.near else "")
        asked = pointing_question(self._form, image, description)
        action = asked.read((await self._ask("ground", asked.request)).text, screen.size)
        if action is None or action.kind != "tap" or action.point is None:
            return "The grounder did not point at it."
        point = Point(round(action.point[0]), round(action.point[1]))
        if not (0 <= point.x < screen.size[0] and 0 <= point.y < screen.size[1]):
            return f"The grounder pointed off the screen. Is its form really {self._form.name}?"
        point = in_picture(point, screen)
        reason = doubt(screen, target, on_screen(point, screen))
        return f"The grounder pointed at ({point.x}, {point.y}), but {reason}." if reason else point
