"""Takes out of a trace what was not part of the way: pop-ups, looking around, wrong turns and corrected typing."""

from itertools import pairwise

from longtap.agent.briefing.difference import looks_of
from longtap.agent.commands import LOOKS_AROUND, MOVES, PASSIVE, READS, SELF_CHECKING, is_check
from longtap.agent.safety.guards import expressions
from longtap.agent.skills.givens import Givens, UnlearnableError, uses
from longtap.agent.skills.pages import dialog_text
from longtap.agent.skills.trace import Deed
from longtap.agent.skills.vocabulary import DISMISSIVE, says
from longtap.core.layout import layout_of
from longtap.core.screen import Screen
from longtap.core.words import bare
from longtap.program.syntax import Assign


def is_action(deed: Deed) -> bool:
    return deed.verb is not None and deed.verb not in PASSIVE


def split_pop_ups(deeds: list[Deed], givens: Givens) -> tuple[list[Deed], list[Deed]]:
    """The taps that only closed a pop-up, and the rest."""
    pop_ups: list[Deed] = []
    rest: list[Deed] = []
    for deed in deeds:
        earlier = next((other for other in reversed(rest) if is_action(other) or other.verb in READS), None)
        (pop_ups if answers_dialog(deed, earlier, givens) and _agrees_to_nothing(deed, givens) else rest).append(deed)
    return pop_ups, rest


def answers_dialog(deed: Deed, earlier: Deed | None, givens: Givens) -> bool:
    """Whether this one tap was all that a dialog got, and closed it."""
    words = dialog_text(deed.page, givens)
    is_button = deed.verb == "tap" and deed.element is not None and deed.element.role in ("button", "link")
    return (
        is_button
        and bool(words)
        and words != dialog_text(deed.after, givens)
        and (earlier is None or words != dialog_text(earlier.page, givens))
    )


def _agrees_to_nothing(deed: Deed, givens: Givens) -> bool:
    layout = layout_of(deed.page)
    label, dialog = bare(deed.element.label if deed.element else ""), layout.inside(layout.front)
    if any(says(text, label) for text in (givens.wording, *givens.named.values())) or label in ("cancel", "no"):
        return False
    if DISMISSIVE.fullmatch(label) or (label == "ok" and sum(element.is_control for element in dialog) == 1):
        return True
    behind = [element for element in deed.page.elements if element not in dialog]
    return deed.harmless and looks_of(behind) == looks_of(deed.after.elements)


def direct_way(deeds: list[Deed]) -> list[Deed]:
    """Raises `UnlearnableError` if the way was broken by a crash."""
    deeds = [deed for index, deed in enumerate(deeds) if _serves(deed, deeds[index + 1 :])]
    way: list[Deed] = []
    for deed in deeds:
        if deed.verb == "open" and all(_left_nothing(other) for other in way):
            way = []
        way = [other for other in way if not _is_typed_over(other, deed, way)]
        way.append(deed)
        if is_action(deed) and (start := _start_of_circle(way)) is not None:
            del way[start:]
    _refuse_crash(deeds)
    return way


def _serves(deed: Deed, later: list[Deed]) -> bool:
    if deed.verb == "hover":
        # A menu that opens under the pointer is part of the way.
        return looks_of(deed.page.elements) != looks_of(deed.after.elements)
    if deed.verb == "wait":
        return True
    if deed.verb in READS and deed.step.keep and deed.result is None:
        name = deed.step.keep.name
        return any(name in other.scratch or _reads_from(other, name) for other in later)
    return deed.verb not in LOOKS_AROUND


def _reads_from(deed: Deed, name: str) -> bool:
    return any(uses(expr.source.replace("[", " ["), name) for expr in expressions(deed.step.statement))


def _left_nothing(deed: Deed) -> bool:
    is_data = deed.verb in READS or isinstance(deed.step.statement, Assign)
    return not is_data and (deed.harmless or deed.verb in MOVES)


def _is_typed_over(old: Deed, new: Deed, way: list[Deed]) -> bool:
    if old.verb != "type" or new.verb != "type" or not (old.element and new.element):
        return False
    between = way[next(index for index, deed in enumerate(way) if deed is old) + 1 :]
    return old.element.ref == new.element.ref and all(
        deed.verb in SELF_CHECKING or is_check(deed.step) for deed in between
    )


def _start_of_circle(way: list[Deed]) -> int | None:
    """Where the way last stood on the page that it has now come back to, with nothing gained."""
    now = way[-1].after
    for start in range(len(way) - 2, -1, -1):
        circle = way[start:]
        # A phone gives no evidence of harmlessness, but a tap that is taken back at once is a wrong turn.
        is_taken_back = [deed.verb for deed in circle] == ["tap", "back"] and not any(expressions(circle[0].step))
        if not (is_taken_back or all(map(_left_nothing, circle))):
            return None
        if is_action(circle[0]) and _is_same_page(circle[0].page, now):
            return start
    return None


def _is_same_page(one: Screen, other: Screen) -> bool:
    return (one.app, one.location) == (other.app, other.location) and looks_of(one.elements) == looks_of(other.elements)


def _refuse_crash(deeds: list[Deed]) -> None:
    left: set[str] = set()
    for deed, following in pairwise(filter(is_action, deeds)):
        if following.page.app != (deed.after.app if deed.verb in MOVES else deed.page.app):
            left.add(deed.page.app if deed.verb not in MOVES else deed.after.app)
        if following.after.app in left and following.page.app != following.after.app:
            raise UnlearnableError("the app closed on the way")
