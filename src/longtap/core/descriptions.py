"""When a target describes a thing instead of naming it, and whether a place that a model chose for it can be trusted.

A GUI model points somewhere even if the thing is absent, so the screen has to bear its answer out.
"""

import re

from longtap.core.anchors import near
from longtap.core.command import Target
from longtap.core.layout import Layout, layout_of
from longtap.core.listing import quoted
from longtap.core.page_text import page_text
from longtap.core.pointing import element_under
from longtap.core.screen import Point, Screen
from longtap.core.wording import name_element, name_label
from longtap.core.words import Phrase

_DESCRIPTION = re.compile(
    r"^(?:the|an?) \S|\w (?:icon|button|arrow|logo|symbol|picture|handle|circle|square|triangle|star|dot)\b"
)


def is_description(target: Target[str]) -> bool:
    """`"the red door"` and `"gear icon"` are. `"Delete"` and `"Ada Lovelace"` are labels."""
    label = target.label
    return bool(label and not label.partial and target.ordinal is None and _DESCRIPTION.search(label.text))


def doubt(screen: Screen, target: Target[str], point: Point) -> str | None:
    """Why `point` may not be what `target` describes."""
    assert target.label is not None
    index = element_under(screen, point)
    if index is None:
        is_bare = not any(element.label for element in screen.elements)
        return _missing_name(target, page_text(screen)) if is_bare and not target.near else "nothing is there"
    layout, element = layout_of(screen), screen.elements[index]
    is_drawing = "drawn" in element.states
    if element.label and not is_drawing and not Phrase(element.label).starts([target.label.text]):
        return f"that is the {name_element(element)}, which the description does not mention"
    row = _named_row(layout, index)
    alike = [
        other
        for other, twin in enumerate(screen.elements)
        if other == index
        or (
            (twin.role, twin.label) == (element.role, element.label)
            and (bool(element.label) or (row is not None and _named_row(layout, other) not in (None, row)))
        )
    ]
    if target.near and (is_drawing or near(layout, target.near, alike) != [index]):
        return f"that is not the one thing of its kind near {name_label(target.near)}"
    if not target.near and len(alike) > 1:
        return f"there are {len(alike)} like it. Say which with near"
    if not target.near and row is not None and not element.label and not _names(target):
        return "that belongs to a row. Say which with near"
    around = screen.elements if row is None else layout.inside(row)
    return _missing_name(target, "\n".join(other.label for other in around))


def _named_row(layout: Layout, index: int) -> int | None:
    """The icons of a toolbar are built alike too, but they stand for no record."""
    row = layout.row_of(index)
    return row if row is not None and any(element.label for element in layout.inside(row)) else None


def _names(target: Target[str]) -> list[str]:
    """A word with a capital or a digit is a name, such as a row's, and has to be there in writing."""
    words = re.findall(r"[^\W_]+", target.label.text if target.label else "")
    return [word for word in words if not word.islower() and word not in ("The", "X")]


def _missing_name(target: Target[str], text: str) -> str | None:
    missing = next((name for name in _names(target) if not Phrase(name).starts([text])), None)
    return missing and f"nothing there says {quoted(missing)}"
