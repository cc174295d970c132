"""Targets and elements in words, for the messages that tell a person or a model what went wrong."""

from rapidfuzz import fuzz, process

from longtap.core.anchors import find_anchors
from longtap.core.command import Label, Target
from longtap.core.errors import MissingExtraError
from longtap.core.layout import layout_of
from longtap.core.listing import quoted
from longtap.core.matching import neighbours
from longtap.core.screen import Element, Screen
from longtap.core.words import bare

_ORDINALS = {-1: "last", 1: "first", 2: "second", 3: "third"}
_MOST_NAMED = 6
UNREAD_NOTE = str(MissingExtraError("Reading the text that is drawn on this screen", "ocr"))


def name_label(label: Label[str]) -> str:
    return f"containing {quoted(label.text)}" if label.partial else quoted(label.text)


def name_target(target: Target[str]) -> str:
    if target.number is not None:
        return f"[{target.number}]"
    if target.point is not None:
        return f"({target.point.x}, {target.point.y})"
    parts = (
        target.ordinal and _ORDINALS.get(target.ordinal, f"number {target.ordinal}"),
        target.role,
        target.label and name_label(target.label),
        target.near and f"near {name_label(target.near)}",
    )
    return " ".join(str(part) for part in parts if part)


def name_element(element: Element) -> str:
    return f"{element.role} {quoted(element.label)}" if element.label else f"{element.role} with no label"


def name_matches(screen: Screen, indexes: list[int]) -> str:
    """Each with the words around it, which are what `near` needs."""
    layout = layout_of(screen)
    names = []
    for index in indexes[:_MOST_NAMED]:
        around = ", ".join(map(quoted, neighbours(layout, index, 3)))
        names.append(name_element(screen.elements[index]) + (f" near {around}" if around else ""))
    more = len(indexes) - len(names)
    return "; ".join(names) + (f"; and {more} more" if more else "")


def closest(screen: Screen, text: str) -> str:
    """A sentence that names the labels most like `text`, or nothing if none is."""
    named = {name_element(element): bare(element.label) for element in screen.elements if element.label}
    best = process.extract(bare(text), named, scorer=fuzz.WRatio, limit=3, score_cutoff=65)
    return f" Closest: {', '.join(name for _, _, name in best)}." if best else ""


def unread(screen: Screen) -> str:
    """A sentence for a screen whose drawn text could not be read, or nothing."""
    return f" {UNREAD_NOTE}." if UNREAD_NOTE in screen.notes else ""


def explain_absence(screen: Screen, target: Target[str]) -> str:
    message = f"Found no {name_target(target)}.{unread(screen)}"
    layout = layout_of(screen)
    if target.near is None:
        hint = closest(screen, target.label.text) if target.label else ""
        return message + (hint or _offer("The page has", list(screen.elements)))
    anchors = find_anchors(layout, target.near)
    if not anchors:
        return f"{message} Nothing on the page is {name_label(target.near)}.{closest(screen, target.near.text)}"
    rows = [row for anchor in anchors if (row := layout.row_of(anchor)) is not None]
    if target.ordinal and len(set(rows)) > 1:
        message += (
            f" {len(set(rows))} rows say that, and an ordinal counts inside one. Use words that only one row has."
        )
    return message + _offer("Beside it are", layout.inside(rows[0] if rows else screen.elements[anchors[0]].group))


def explain_cover(screen: Screen, element: Element) -> str:
    layout = layout_of(screen)
    over = [other for other in layout.inside(layout.front) if other.place == "visible"]
    if layout.front is None:
        over = [other for other in over if other.box.holds(element.box.center)] or over
    cover = quoted(" ".join(other.label for other in over[:_MOST_NAMED] if not other.is_control), 120)
    said = f" by {cover}" if cover != '""' else ""
    return f"The {name_element(element)} is covered{said}. Deal with that first.{_offer('In front are', over)}"


def _offer(opening: str, elements: list[Element]) -> str:
    controls = sorted((element for element in elements if element.is_control), key=lambda e: e.place != "visible")
    names = list(dict.fromkeys(map(name_element, controls)))
    return f" {opening}: {', '.join(names[:_MOST_NAMED])}{', …' if len(names) > _MOST_NAMED else '.'}" if names else ""
