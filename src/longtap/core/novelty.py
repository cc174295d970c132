"""What `expect new` means: the page says something that it did not say before the last action."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from longtap.core.anchors import near
from longtap.core.command import Label
from longtap.core.layout import layout_of
from longtap.core.page_text import Occurrence, is_editable, occurrences
from longtap.core.screen import Screen
from longtap.core.words import fold

COMPLAINT = re.compile(
    r"\b(?:error|invalid|already|exists|taken|duplicate|cannot|can't|could not|couldn't|failed|rejected|must|"
    r"too (?:long|short)|not (?:a )?(?:valid|allowed|available|found|saved)|no (?:results|matches))\b"
)


def sightings(screen: Screen, text: str, anchor: Label[str] | None) -> list[Occurrence]:
    found = occurrences(screen, text)
    if anchor is None:
        return found
    close = set(near(layout_of(screen), anchor, [occurrence.start for occurrence in found]))
    return [occurrence for occurrence in found if occurrence.start in close]


def fresh(
    before: Sequence[Screen], now: Screen, text: str, anchor: Label[str] | None, notices: Collection[str] = ()
) -> list[Occurrence]:
    """The occurrences that none of the earlier screens accounts for.

    A new node is no evidence, since pages reload and lists are rebuilt. So occurrences are told apart by their line
    and setting. The exception is a message that comes again in the same words: a node that alone was replaced, or one
    of the `notices` that earlier actions are known to have brought.
    """
    known: Counter[tuple[str, str, bool]] = Counter()
    for screen in before:
        known |= Counter(_identity(screen, occurrence) for occurrence in sightings(screen, text, anchor))
    current = [found for found in sightings(now, text, anchor) if not _is_complaint(now, found, text)]
    added = Counter(_identity(now, occurrence) for occurrence in current) - known
    if added:
        return [occurrence for occurrence in current if _identity(now, occurrence) in added]
    refs = {element.ref for screen in before for element in screen.elements}
    return [occurrence for occurrence in current if _came_again(now, occurrence, refs, notices)]


def _identity(screen: Screen, occurrence: Occurrence) -> tuple[str, str, bool]:
    in_row = layout_of(screen).row_of(occurrence.start) is not None
    return fold(occurrence.line), screen.elements[occurrence.start].role, in_row


def _came_again(screen: Screen, occurrence: Occurrence, old_refs: set[str], notices: Collection[str]) -> bool:
    element = screen.elements[occurrence.start]
    # A toast has no place: the phone reports each one as it comes.
    if element.ref in old_refs or (screen.refs_by_place and element.box.area):
        return False
    layout = layout_of(screen)
    row = layout.row_of(occurrence.start)
    is_one_of_many = row is not None and sum(map(layout.is_row, layout.children[layout.groups[row].parent])) > 1
    if is_one_of_many:
        return False
    replaced = sum(element.ref not in old_refs for element in screen.elements)
    return fold(occurrence.line) in notices or (row is None and replaced == 1 and len(screen.elements) > 1)


def _is_complaint(screen: Screen, occurrence: Occurrence, text: str) -> bool:
    """Whether a form that still holds the text is only quoting it back, as in "Bob already exists"."""
    words = fold(text)
    if not COMPLAINT.search(fold(occurrence.line).replace(words, " ")):
        return False
    return any(is_editable(element) and fold(element.value or "") == words for element in screen.elements)
