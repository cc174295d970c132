"""A model's `[12]` and `(x, y)`, which mean something in the frame that it was shown and only while that lasts."""

from collections import Counter
from operator import sub

from longtap.core.command import Target
from longtap.core.errors import StepError
from longtap.core.layout import layout_of
from longtap.core.picture import on_screen, picture_size
from longtap.core.screen import Box, Element, Point, Screen
from longtap.core.wording import name_element, name_target


def find_again(shown: Screen, now: Screen, target: Target[str]) -> Element:
    """For a place where no element is, such as a spot on a canvas, an element with no ref stands in."""
    if target.point is not None:
        return _at_point(shown, now, target.point)
    if target.number is None or not 1 <= target.number <= len(shown.elements):
        raise StepError(f"There is no {name_target(target)}: the screen has elements 1 to {len(shown.elements)}.")
    old = shown.elements[target.number - 1]
    index = next((index for index, element in enumerate(now.elements) if element.ref == old.ref), None)
    if index is None or not _remains(shown, target.number - 1, now, index):
        raise StepError(f"{name_target(target)}, the {name_element(old)}, is no longer there: the screen has changed.")
    return now.elements[index]


def follow(earlier: Screen, now: Screen, element: Element) -> Element | None:
    """The same element after a scroll or a tap, even if the page has rebuilt it or given its node to another row."""
    old = earlier.elements.index(element)
    same = [
        now.elements[new]
        for new, other in enumerate(now.elements)
        if other.label == element.label and _is_same(earlier, old, now, new)
    ]
    kept = [other for other in same if other.ref == element.ref] or (same if _row_words(earlier, old) else [])
    return kept[0] if len(kept) == 1 else None


def _at_point(shown: Screen, now: Screen, given: Point) -> Element:
    name, point = f"({given.x}, {given.y})", on_screen(given, shown)
    if not Box(0, 0, *shown.size).holds(point):
        width, height = picture_size(shown)
        raise StepError(f"{name} is outside the screen, which is {width} by {height}.")
    old, new = element_under(shown, point), element_under(now, point)
    if (shown.size, shown.location) == (now.size, now.location):
        if old is not None and new is not None:
            if shown.elements[old].ref == now.elements[new].ref and _remains(shown, old, now, new):
                return now.elements[new]
        elif old is None and new is None and _is_unmoved(shown, now):
            return Element("", "image", "", Box(*point, *point))
    raise StepError(f"What was at {name} is no longer there: the screen has changed.")


def element_under(screen: Screen, point: Point) -> int | None:
    hits = (i for i, element in enumerate(screen.elements) if element.place == "visible" and element.box.holds(point))
    return min(hits, key=lambda index: screen.elements[index].box.area, default=None)


def _is_unmoved(shown: Screen, now: Screen) -> bool:
    """A scroll or a new page moves most things in the same way. Things that were dragged each went their own."""
    boxes = {element.ref: element.box for element in now.elements if element.place == "visible"}
    shifts = Counter(
        (box := boxes.get(element.ref)) and tuple(map(sub, box, element.box, strict=True))
        for element in shown.elements
        if element.place == "visible"
    )
    return shifts[0, 0, 0, 0] == max(shifts.values(), default=0)


def _remains(shown: Screen, old: int, now: Screen, new: int) -> bool:
    """With nothing changed, the whole page may still fall into other rows than the part that was shown."""

    def looks(screen: Screen) -> set[tuple[str, str, Box]]:
        return {(element.ref, element.label, element.box) for element in screen.elements}

    return _is_same(shown, old, now, new) or looks(shown) <= looks(now)


def _is_same(shown: Screen, old: int, now: Screen, new: int) -> bool:
    """A recycled node keeps its ref while it comes to stand for another row."""
    was, remains = shown.elements[old], now.elements[new]
    if (was.role, was.label) != (remains.role, remains.label):
        return False
    # The frame may have shown only part of the row.
    return _row_words(shown, old) <= _row_words(now, new)


def _row_words(screen: Screen, index: int) -> set[str]:
    layout = layout_of(screen)
    row = layout.row_of(index)
    elements = [] if row is None else layout.inside(row)
    return {
        element.label
        for element in elements
        if element.role in ("text", "link", "heading", "item", "checkbox") and element.place != "hover"
    }
