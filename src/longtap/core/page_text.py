"""What a page says, and where it says a given phrase."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from longtap.core.layout import Layout, layout_of
from longtap.core.screen import Element, Screen
from longtap.core.words import Phrase, fold, join


class Occurrence(NamedTuple):
    start: int
    """The element in which the phrase starts."""
    line: str


def is_editable(element: Element) -> bool:
    return element.role in ("field", "select") and not element.states & {"readonly", "disabled"}


def shown_value(element: Element) -> str:
    return "" if "password" in element.states else element.value or ""


def page_text(screen: Screen) -> str:
    """The page in reading order, with a line of text or a table's row on each line and fields as `label: value`."""
    layout = layout_of(screen)

    def table_row(numbered: tuple[int, list[int]]) -> int:
        cell = layout.enclosing(numbered[1][0], "cell", "header_cell")
        row = None if cell is None else layout.groups[cell].parent
        # A row that holds a whole page is only there for layout.
        return row if row is not None and len(layout.members[row]) <= 40 else -1 - numbered[0]

    rows = (
        " | ".join(filter(None, (join(_with_value(screen.elements[index]) for index in line) for _, line in lines)))
        for _, lines in groupby(enumerate(layout.lines), table_row)
    )
    return "\n".join(filter(None, rows))


def occurrences(screen: Screen, text: str) -> list[Occurrence]:
    """Where the page says `text` in whole words. What stands in an editable field is not the page speaking."""
    layout, phrase = layout_of(screen), Phrase(text)
    said = [_said(element) for element in screen.elements]
    if not phrase.may_be_in(said):
        return []
    found = []
    for line in _passages(layout) if "\n" not in text.strip() else [layout.members[None]]:
        pieces = [said[index] for index in line]
        found += [Occurrence(line[start], join(pieces)) for start in phrase.starts(pieces)]
    return found


def _passages(layout: Layout) -> Iterable[list[int]]:
    """Lines, with those that stand side by side in one row joined: "Total" and "42" in two cells read as one."""
    passage: list[int] = []
    for line in layout.lines:
        if passage and not _continues(layout, passage[-1], line[0]):
            yield passage
            passage = []
        passage += line
    if passage:
        yield passage


def _continues(layout: Layout, last: int, following: int) -> bool:
    one, other = layout.elements[last], layout.elements[following]
    if not (one.box.right <= other.box.left + 1 and one.box.top <= other.box.center.y <= one.box.bottom):
        return False
    row = layout.row_of(last)
    return row == layout.row_of(following) and (row is not None or one.group == other.group)


def _said(element: Element) -> str:
    if element.place == "hover":
        return ""
    if element.role == "item":
        return join([element.label, *(text for text in element.aliases if fold(text) not in fold(element.label))])
    if element.role in ("field", "select") and not is_editable(element):
        return _with_value(element)
    return element.label


def _with_value(element: Element) -> str:
    if element.place == "hover":
        return ""
    value = shown_value(element)
    return f"{element.label.rstrip(': ')}: {value}" if element.label and value else value or element.label
