"""The steps and conditions that judge a page."""

import time
from collections.abc import Callable

from longtap.agent.exact.locating import ambiguity
from longtap.agent.exact.searching import scan, seek
from longtap.agent.exact.stage import Stage
from longtap.core.anchors import find_anchors
from longtap.core.command import Command, Label, StateTest
from longtap.core.errors import StepError
from longtap.core.layout import layout_of
from longtap.core.listing import quoted
from longtap.core.matching import find_indexes
from longtap.core.novelty import fresh, sightings
from longtap.core.page_text import is_editable, shown_value
from longtap.core.pointing import find_again
from longtap.core.roles import Purpose
from longtap.core.screen import Element, Screen
from longtap.core.wording import closest, explain_absence, name_element, name_label, name_target, unread
from longtap.core.words import Phrase, fold

_MOST_LINES_QUOTED = 4


async def expect(stage: Stage, text: str, near: Label[str] | None, patience: float) -> None:
    if not await seek(stage, lambda page: sightings(page, text, near), patience):
        raise StepError(_explain_silence(stage, await stage.whole(), text, near))


async def expect_new(stage: Stage, text: str, near: Label[str] | None) -> None:
    if not stage.before and stage.awaited != Command("expect new", text, near=near):
        raise StepError(
            f"Cannot tell whether {_name(text, near)} is new: nothing has been done since the run began or resumed."
        )
    # What was typed is data: seeing it again after a reload does not show that it was stored again.
    is_data = any(fold(typed) and (Phrase(typed).starts([text]) or fold(text) in fold(typed)) for typed in stage.typed)
    notices = () if is_data else tuple(stage.notices)
    found = await seek(stage, lambda page: fresh(stage.before, page, text, near, notices), stage.patience)
    if found:
        stage.notices.extend({fold(occurrence.line) for occurrence in found} - set(stage.notices))
        return
    page = await stage.whole()
    if old := sightings(page, text, near):
        if fold(old[0].line) in notices:
            raise StepError(
                f"{quoted(old[0].line)} is still showing from an earlier action, so it proves nothing either way. "
                f"Check the change itself, or clear the message first with open.{_news(stage, page)}"
            )
        raise StepError(
            f"{_name(text, near)} did not appear with the last action. The page has only {quoted(old[0].line)}."
            + _news(stage, page)
        )
    raise StepError(_explain_silence(stage, page, text, near))


async def expect_no(stage: Stage, text: str, near: Label[str] | None) -> None:
    if not await _goes_away(stage, lambda page: bool(sightings(page, text, near)), stage.patience):
        page = await stage.whole()
        found = sightings(page, text, near)
        unseen = _unseen(page, [occurrence.start for occurrence in found])
        raise StepError(f"{_name(text, near)} is still on the page, in {quoted(found[0].line)}.{unseen}")
    page = await stage.whole()
    if unread(page) and not any(element.label for element in page.elements):
        raise StepError(f"Cannot tell whether the page says {_name(text, near)}.{unread(page)}")


async def holds(stage: Stage, test: StateTest[str], wait: bool = False) -> bool:
    """Whether `T is shown`, `T is not checked` or the like is true. With `wait`, whether it comes true in time.

    Only `shown` can be asked of something that is not there; asking anything else of it is a `StepError`.
    """
    shown = await stage.current()
    patience = stage.patience if wait else 0.0
    purpose: Purpose = "check" if test.state == "checked" else "tap"

    def matches(page: Screen) -> list[int]:
        if test.target.number is None and test.target.point is None:
            return find_indexes(page, test.target, purpose)
        element = find_again(shown, page, test.target)
        return [page.elements.index(element)] if element.ref else []

    if test.state == "shown":
        if test.negated:
            return await _goes_away(stage, lambda page: bool(matches(page)), patience)
        return bool(await seek(stage, matches, patience) if wait else await scan(stage, matches))
    deadline = time.monotonic() + patience
    while True:
        found = await seek(stage, matches, stage.patience)
        page = await stage.whole()
        if not found:
            raise StepError(explain_absence(page, test.target))
        verdicts = {is_in_state(page.elements[index], test.state) != test.negated for index in found}
        if len(verdicts) > 1:
            raise ambiguity(page, test.target, found)
        if True in verdicts or not await stage.changes_by(deadline):
            return True in verdicts


async def expect_state(stage: Stage, test: StateTest[str]) -> None:
    if not await holds(stage, test, wait=True):
        raise StepError(_explain_denial(await stage.whole(), test))


def _explain_denial(page: Screen, test: StateTest[str]) -> str:
    if test.state == "shown" and not test.negated:
        return explain_absence(page, test.target)
    is_named = test.target.number is None and test.target.point is None
    unseen = _unseen(page, find_indexes(page, test.target, "tap")) if is_named and test.state == "shown" else ""
    return f"{name_target(test.target)} is {'' if test.negated else 'not '}{test.state}.{unseen}"


def is_in_state(element: Element, state: str) -> bool:
    if state == "enabled":
        return "disabled" not in element.states
    # People say "selected" of a radio button and "checked" of an option.
    return bool(element.states & {"checked", "selected"})


async def _goes_away(stage: Stage, is_there: Callable[[Screen], bool], patience: float) -> bool:
    deadline = time.monotonic() + patience
    while await scan(stage, is_there):
        if not await stage.changes_by(deadline):
            return False
    return True


def _unseen(page: Screen, found: list[int]) -> str:
    """Whoever sees only the screen would take the check to be wrong."""
    places = {page.elements[index].place for index in found}
    if not places or "visible" in places:
        return ""
    return f" It is {'covered' if 'covered' in places else 'out of view'}, but a check judges the whole page."


def _name(text: str, near: Label[str] | None) -> str:
    return quoted(text) + (f" near {name_label(near)}" if near else "")


def _explain_silence(stage: Stage, page: Screen, text: str, near: Label[str] | None) -> str:
    message = f"The page does not say {_name(text, near)}.{unread(page)}"
    if near is not None and not find_anchors(layout_of(page), near):
        return f"{message} Nothing on it is {name_label(near)}.{closest(page, near.text)}"
    phrase = Phrase(text)
    if field := next((e for e in page.elements if is_editable(e) and phrase.starts([shown_value(e)])), None):
        message += f" It stands only in the {name_element(field)}, which proves nothing."
    return message + (_news(stage, page) or closest(page, text))


def _news(stage: Stage, page: Screen) -> str:
    """What the last action brought instead, which is often the reason."""
    old = {element.label for screen in stage.before for element in screen.elements}
    lines = [element.label for element in page.elements if not element.is_control and element.label not in old]
    shown = ", ".join(quoted(line, 120) for line in list(dict.fromkeys(lines))[:_MOST_LINES_QUOTED])
    return f" New on the page: {shown}." if shown and stage.before else ""
