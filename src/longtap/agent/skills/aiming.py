"""Writes a model's target so that it finds the right element for any item, and tells a free choice from routine."""

from collections.abc import Iterator
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from longtap.agent.skills.explaining import Explainer, Use, has_value
from longtap.agent.skills.givens import Givens, UnlearnableError
from longtap.agent.skills.trace import Deed, index_of, purpose_of
from longtap.agent.skills.vocabulary import RIVALS, ROUTINE, says, words_of
from longtap.core.command import Label, Target
from longtap.core.layout import Layout, are_level, layout_of
from longtap.core.matching import describe, find
from longtap.core.roles import INPUT_ROLES, TOGGLE_ROLES
from longtap.core.screen import Element
from longtap.core.wording import name_element
from longtap.core.words import bare
from longtap.program import write_target
from longtap.program.syntax import Text

_MOST_RIVALS = 40


class Aim(Struct, frozen=True):
    readings: list[Target[Text]]
    is_grounded: bool = False
    """It picks a row or an option by a value or by the step's words."""
    is_route: bool = False
    """It picks a row that nothing names. That is right only on the way to a grounded target."""


def as_written(target: Target[str]) -> Target[Text]:
    label, near = (Label(Text((part.text,)), part.partial) if part else None for part in (target.label, target.near))
    return Target(label, target.role, target.ordinal, near)


def texts_in_row(layout: Layout, index: int) -> list[str]:
    row = layout.row_of(index)
    elements = [] if row is None else layout.inside(row)
    return [text for element in elements if element.role != "button" for text in (element.label, *element.aliases)]


def aim(deed: Deed, written: Target[Text], explainer: Explainer) -> Aim:
    assert deed.command is not None and deed.command.target is not None
    layout, index = layout_of(deed.page), index_of(deed.page, deed.element)
    if index is None:
        if written.number is not None or written.point is not None:
            raise UnlearnableError("a place with no element cannot be found again")
        return Aim(_readings(written, explainer, "control", "choice"))
    element, in_row = layout.elements[index], layout.row_of(index) is not None
    written = _by_name(deed, written, explainer, index)
    is_option = element.role in TOGGLE_ROLES | {"option"}
    is_row_name = in_row and element.role not in INPUT_ROLES | {"button", "tab", "menuitem", "file"}
    # A number on a key or in a calendar is data, whatever its role.
    is_number = element.label.isdigit()
    is_picked = is_option or is_row_name or is_number
    readings = _readings(written, explainer, "choice" if is_picked else "control", "choice" if in_row else "control")
    label, near = (_constant(getattr(reading, part) for reading in readings) for part in ("label", "near"))
    by_value = any(has_value(part.text for part in (each.label, each.near) if part) for each in readings)
    if label and (is_number or (is_option and (element.role in ("radio", "option") or not by_value))):
        control = label if element.role in ("checkbox", "switch") else _caption(layout, index)
        if not explainer.is_asked_for(label, _like(layout, element), control):
            raise UnlearnableError(f"nothing says why the {name_element(element)} was chosen")
        return Aim(readings, is_grounded=True)
    is_caption = element.role in INPUT_ROLES and not element.label
    names = [name for name in (is_row_name and label, in_row and not is_caption and near) if name]
    names = [name for name in names if not words_of(name) <= ROUTINE]
    if by_value or not names:
        return Aim(readings, is_grounded=by_value and in_row)
    is_asked = all(explainer.is_asked_for(name, _like(layout, element)) for name in names)
    return Aim(readings, is_grounded=is_asked, is_route=not is_asked)


def refuse_decision(deed: Deed, explainer: Explainer, *, is_bare: bool) -> None:
    """Raises if the tapped button is one of several answers. `is_bare`: it sent something, with no form before it."""
    element = deed.element
    if element is None or element.role not in ("button", "link", "menuitem"):
        return
    own, others = words_of(element.label), [other for other in deed.page.elements if other.role == element.role]
    kinds = [kind for kind in RIVALS if kind & own]
    rivals = [other.label for other in others if any(kind & (words_of(other.label) - own) for kind in kinds)]
    if is_bare and not own & ROUTINE and layout_of(deed.page).front is None:
        beside = (other.label for other in others if are_level(other.box, element.box) and other.label != element.label)
        rivals += [label for label in beside if words_of(label) - ROUTINE - {"cancel"}]
    if rivals and not explainer.is_asked_for(element.label, rivals[:_MOST_RIVALS]):
        raise UnlearnableError(f"nothing says why the {name_element(element)} was chosen")


def is_ordinal_given(target: Target[Text], givens: Givens) -> bool:
    return target.ordinal is not None and says(givens.wording, write_target(Target[str](ordinal=target.ordinal)))


def _by_name(deed: Deed, written: Target[Text], explainer: Explainer, index: int) -> Target[Text]:
    """With no number or point, with an ordinal only where it is not data, and tied to the item where that can be."""
    assert deed.command is not None and deed.command.target is not None
    layout, bound, purpose = layout_of(deed.page), deed.command.target, purpose_of(deed.command.verb)
    element, is_pointed = layout.elements[index], bound.number is not None or bound.point is not None
    if is_ordinal_given(written, explainer.givens):
        return written
    is_counted = bound.ordinal is not None and layout.row_of(index) is not None
    if has_value(part.text for part in (written.label, written.near) if part) and not is_counted:
        return written
    for target in _by_value(layout, index, None if is_pointed else bound, explainer):
        if [found.ref for found in find(deed.page, target, purpose)] == [element.ref]:
            return as_written(target)
    if not (is_pointed or is_counted):
        return written
    if (described := describe(deed.page, element, purpose)) is None:
        raise UnlearnableError(f"the {name_element(element)} has no name of its own")
    return as_written(described)


def _by_value(layout: Layout, index: int, bound: Target[str] | None, explainer: Explainer) -> Iterator[Target[str]]:
    element = layout.elements[index]
    own = {bare(text): text for text in (*element.aliases, element.label)}
    in_row = {bare(text): text for text in texts_in_row(layout, index) if bare(text) not in own}
    values = [bare(value) for value in explainer.usable().values() if value.strip()]
    given = [bare(part.text) for part in (bound.label, bound.near) if part] if bound and not bound.ordinal else []
    if set(given) & set(values):
        return
    names = [Label(own[value]) for value in values if value in own and element.role not in INPUT_ROLES]
    anchors = [Label(in_row[value]) for value in values if value in in_row]
    yield from (Target(name, role) for name in names for role in (None, element.role))
    labels = [*names, *([Label(element.label)] if element.label and element.role in ("button", "field") else [])]
    labels += [bound.label] if bound and bound.label else []
    for label, anchor in product([*labels, None], anchors):
        yield Target(label, None if label else element.role, near=anchor)
        yield Target(label, element.role, near=anchor)


def _readings(target: Target[Text], explainer: Explainer, label_use: Use, near_use: Use) -> list[Target[Text]]:
    labels = label_readings(target.label, explainer, label_use)
    anchors = label_readings(target.near, explainer, near_use)
    return [replace(target, label=label, near=near) for label, near in product(labels, anchors)]


def label_readings(label: Label[Text] | None, explainer: Explainer, use: Use) -> list[Label[Text] | None]:
    return [Label(text, label.partial) for text in explainer.readings(label.text, use)] if label else [None]


def _constant(labels: Iterator[Label[Text] | None]) -> str:
    """The label's words, if no reading of it holds a value."""
    texts = [label.text for label in labels if label]
    return "" if not texts or has_value(texts) else "".join(map(str, texts[0].parts))


def _caption(layout: Layout, index: int) -> str:
    """The words that introduce a group of options."""
    role = layout.elements[index].role
    return next((other.label for other in reversed(layout.elements[:index]) if other.role != role), "")


def _like(layout: Layout, element: Element) -> list[str]:
    """What else could have been chosen in its place."""
    if element.role in ("checkbox", "switch"):
        return []
    for group in (*layout.screen.ancestors(element.group), None):
        if len(alike := [other.label for other in layout.inside(group) if other.role == element.role]) > 1:
            return alike[:_MOST_RIVALS] if element.role in ("radio", "option") else []
    return []
