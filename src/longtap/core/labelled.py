"""The text that a label stands for: "Total:" stands for the "42" beside or below it."""

import re

from msgspec.structs import replace

from longtap.core.anchors import near
from longtap.core.command import Label, Target
from longtap.core.layout import Layout, are_level, layout_of
from longtap.core.matching import find_indexes, pick
from longtap.core.roles import INPUT_ROLES, TOGGLE_ROLES
from longtap.core.rows import cells_of, column_of, is_header_row, text_of
from longtap.core.screen import Element, Screen
from longtap.core.values import Value
from longtap.core.words import join, matches

# The label ends at a colon, or else before a closing amount, as in "Total $42".
_LABEL_ENDS = re.compile(r"\s*[:：=]\s*|\s+(?=[^\w\s]{0,2}\d[\d.,]*\s?\S{0,3}$)")


def readings(screen: Screen, target: Target[str]) -> dict[int, Value]:
    """What `read T` could mean, by the element that it was read at."""
    layout = layout_of(screen)
    label = target.label
    names_a_value = label is not None and not label.partial and target.role in (None, "text")
    found = find_indexes(screen, replace(target, ordinal=None) if names_a_value else target, "read")
    if label is None and target.near and target.ordinal is None and target.role == "text":
        # The text near a caption is its value, never the caption itself.
        is_anchor = all(matches(target.near, screen.elements[index].label) for index in found)
        if found and is_anchor:
            return readings(screen, Target(target.near)) if not target.near.partial else {}
    if label is None or not names_a_value:
        return {index: own_value(screen.elements[index]) for index in found}
    values: dict[int, Value] = {index: value for index in found if (value := _stands_for(layout, index)) is not None}
    if not values:
        values = {**_under_header(layout, label), **_inline(layout, label)}
        values = {index: values[index] for index in near(layout, target.near, values)} if target.near else values
    return {index: values[index] for index in pick(sorted(values), target.ordinal)}


def own_value(element: Element) -> Value:
    if element.role in TOGGLE_ROLES:
        return "checked" in element.states
    return (element.value or "") if element.role in INPUT_ROLES | {"file"} else element.label


def _stands_for(layout: Layout, index: int) -> Value:
    element = layout.elements[index]
    if element.role in INPUT_ROLES | TOGGLE_ROLES:
        return own_value(element)
    if element.role == "item" and len(element.aliases) > 1:
        return join(element.aliases[1:])
    line = _line_of(layout, index)
    if rest := text_of(layout, [other for other in line if other > index]).lstrip(":： "):
        return rest
    cell = layout.enclosing(index, "cell", "header_cell")
    row = None if cell is None else layout.groups[cell].parent
    if cell is not None and row is not None and layout.members[cell][-1] in line:
        cells = cells_of(layout, row)
        if is_header_row(layout, row) or cell == cells[-1]:
            return None
        return _first_value(layout, cells[cells.index(cell) + 1 :])
    return _following(layout, index)


def _first_value(layout: Layout, cells: list[int]) -> str:
    """Blank cells may only be spacers, but beyond them may stand the row's next label."""
    for passed, cell in enumerate(cells):
        if text := text_of(layout, layout.members[cell]):
            is_label = layout.groups[cell].kind == "header_cell" or text.endswith((":", "："))
            return "" if passed and is_label else text
    return ""


def _line_of(layout: Layout, index: int) -> list[int]:
    group = layout.elements[index].group
    return layout.members[group] if group is not None and layout.groups[group].kind == "line" else [index]


def _following(layout: Layout, index: int) -> str | None:
    """The next thing within the label's own container. A figure may also stand above its caption."""
    element = layout.elements[index]
    scope = next((group for group in layout.around(index) if len(layout.members[group]) > 1), None)
    members = layout.members[scope]
    if len(members) == 2 and members[1] == index and scope is not None:
        return text_of(layout, members[:1]) or None
    if index == members[-1]:
        return None
    following = layout.elements[index + 1]
    if following.role == "heading" and len(members) > 2:
        return None
    if following.label.endswith(":") and not are_level(element.box, following.box):
        return ""
    return _text_from(layout, index + 1) or None


def _text_from(layout: Layout, first: int) -> str:
    """The line that starts here, or all the lines of a text that does."""
    for group in layout.around(first):
        members = layout.members[group]
        if layout.groups[group].prose and members[0] == first:
            return "\n".join(text_of(layout, line) for line in layout.lines if line[0] in members)
    return text_of(layout, _line_of(layout, first))


def _inline(layout: Layout, label: Label[str]) -> dict[int, Value]:
    """Texts that hold both the label and its value."""
    found: dict[int, Value] = {}
    for line in layout.lines:
        for index in line:
            texts = layout.elements[index].label.split("\n")
            for number, text in enumerate(texts, 1):
                end = next((end for end in _LABEL_ENDS.finditer(text) if matches(label, text[: end.start()])), None)
                if end and index not in found:
                    beside = [other for other in line if other > index and number == len(texts)]
                    found[index] = join([text[end.end() :], text_of(layout, beside)]) or "\n".join(texts[number:])
    return found


def _under_header(layout: Layout, label: Label[str]) -> dict[int, Value]:
    """The cells of a column, of which `near` or an ordinal picks one."""
    found: dict[int, Value] = {}
    for node, group in enumerate(layout.groups):
        if group.kind == "header_cell" and matches(label, text_of(layout, layout.members[node], buttons=True)):
            for cell in column_of(layout, node):
                if layout.members[cell]:
                    found[layout.members[cell][0]] = text_of(layout, layout.members[cell])
    return found
