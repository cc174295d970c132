"""The checks of a skill: the model's own, where they hold for any item, and one that shows its outcome."""

from contextlib import suppress
from itertools import product

from msgspec.structs import replace

from longtap.agent.exact.checks import is_in_state
from longtap.agent.skills.aiming import label_readings
from longtap.agent.skills.explaining import Explainer, has_value
from longtap.agent.skills.givens import UnlearnableError, uses
from longtap.agent.skills.trace import Deed
from longtap.agent.skills.vocabulary import has_digit, says
from longtap.core.command import Command, Label, StateTest, Target, Verb
from longtap.core.layout import layout_of
from longtap.core.matching import find
from longtap.core.novelty import fresh, sightings
from longtap.core.screen import Screen
from longtap.program import write_command, write_target
from longtap.program.syntax import Expect, Expr, Text

_SHORTEST_VALUE = 2
_LONGEST_NOTICE = 80


def write_test(test: StateTest[Text]) -> str:
    return f"{write_target(test.target)} is {'not ' * test.negated}{test.state}"


def check_readings(check: Deed, action: Deed | None, explainer: Explainer) -> tuple[tuple[str, ...], bool]:
    """The check for any item, or nothing if it is about this one alone; and whether it was false before `action`."""
    with suppress(UnlearnableError):
        match check.step.statement:
            case Command() as written if check.command:
                return _text_check(written, check.command, check.after, action, explainer)
            case Expect(condition=StateTest() as test) if test.target.label or test.target.role:
                return _state_check(test, action, explainer)
            case Expect(condition=Expr()):
                return (check.step.source,), False
    return (), False


def _text_check(
    written: Command[Text], bound: Command[str], page: Screen, action: Deed | None, explainer: Explainer
) -> tuple[tuple[str, ...], bool]:
    assert written.text is not None and bound.text is not None
    texts, verb = explainer.readings(written.text, "check"), written.verb
    seen_on = action.page if action and verb == "expect no" else page
    found = sightings(seen_on, bound.text, bound.near)
    is_row_data = bool(found) and all(layout_of(seen_on).row_of(each.start) is not None for each in found)
    if is_row_data and not (has_value(texts) or written.near or says(explainer.givens.wording, bound.text)):
        return (), False
    if verb == "expect no":
        is_proof = bool(action and found)
    else:
        is_proof = bool(action and fresh(action.before, page, bound.text, bound.near))
        verb = verb if verb == "wait for" or action is None else "expect new" if is_proof else "expect"
    pairs = product(texts, label_readings(written.near, explainer, "check"))
    return tuple(write_command(Command(verb, text, near=near)) for text, near in pairs), is_proof


def _state_check(test: StateTest[Text], action: Deed | None, explainer: Explainer) -> tuple[tuple[str, ...], bool]:
    target = test.target
    pairs = product(label_readings(target.label, explainer, "check"), label_readings(target.near, explainer, "check"))
    tests = (replace(test, target=replace(target, label=label, near=near)) for label, near in pairs)
    bound = explainer.givens.session.scope.bind(test)
    is_proof = action is not None and is_true(bound, action.page) is not True
    return tuple(f"expect {write_test(each)}" for each in tests), is_proof


def is_true(test: StateTest[str], page: Screen) -> bool | None:
    """On this page as it stands. None if the state of something absent is asked for."""
    found = find(page, test.target, "check" if test.state == "checked" else "tap")
    if test.state == "shown":
        return bool(found) != test.negated
    if len(found) != 1:
        return None
    return is_in_state(found[0], test.state) != test.negated


def proof_of(action: Deed, after: Screen, explainer: Explainer, lines: str) -> str | None:
    """A check that was false before the action and is true on `after`. One on the data of the `lines` is the best."""
    layout = layout_of(after)
    values = {
        name: value
        for name, value in explainer.usable().items()
        if len(value.strip()) >= _SHORTEST_VALUE and (name not in explainer.givens.loose or uses(lines, name))
    }

    def is_gone(value: str) -> bool:
        """As a whole label, so that "Printer two" does not stand in the way of "Printer" being gone."""
        return any(find(page, Target(Label(value))) for page in action.before) and not find(after, Target(Label(value)))

    for name, value in values.items():
        found = fresh(action.before, after, value, None)
        if any(layout.row_of(each.start) is None for each in found) or (found and not is_gone(value)):
            return _line("expect new", Expr(name))
    for name, value in values.items():
        if is_gone(value):
            return f"expect {write_test(StateTest(Target(Label(Text((Expr(name),)))), 'shown', negated=True))}"
        if any(sightings(page, value, None) for page in action.before) and not sightings(after, value, None):
            return _line("expect no", Expr(name))
    labels = [
        (layout.row_of(index) is not None, element.role != "text", element.label)
        for index, element in enumerate(after.elements)
        if 0 < len(element.label) <= _LONGEST_NOTICE and not has_digit(element.label)
    ]
    old = {element.label for page in action.before for element in page.elements}
    anchors = [(name, Label(value)) for name, value in values.items() if name in explainer.givens.named]
    for in_row, _, label in sorted(labels, key=lambda entry: entry[:2]):
        if not in_row and label not in old and fresh(action.before, after, label, None):
            return _line("expect new", label)
    for (name, anchor), label in product(anchors, dict.fromkeys(label for in_row, _, label in labels if in_row)):
        if label not in values.values() and fresh(action.before, after, label, anchor):
            return _line("expect new", label, Expr(name))
    return None


def _line(verb: Verb, text: str | Expr, near: Expr | None = None) -> str:
    return write_command(Command(verb, Text((text,)), near=Label(Text((near,))) if near else None))
