"""What `near` means: within the smallest row, card or section that holds the anchor, and never in another's row."""

from collections.abc import Collection
from enum import IntEnum

from longtap.core.command import Label
from longtap.core.layout import Layout, Node, are_aligned, are_level
from longtap.core.page_text import shown_value
from longtap.core.roles import INPUT_ROLES
from longtap.core.rows import rows_saying
from longtap.core.screen import Element
from longtap.core.words import bare, fold, join, matches

_WORDS = frozenset({"text", "link", "heading"})
_MOST_PIECES = 40


class Reach(IntEnum):
    """How far from an anchor a thing was found. The same words in a row, a heading and a toast mean the row."""

    OWN_ROW = 0
    SURROUNDINGS = 1
    UNDER_TITLE = 2


def find_anchors(layout: Layout, label: Label[str]) -> list[int]:
    """The elements that bear `label`, or begin a line or cell that does. Else a row or field that says it."""
    named = (index for index in layout.might_answer_to(label) if _answers_to(layout.elements[index], label))
    found = {index for index in named if label.partial or not _is_fragment(layout, index)}
    wanted = fold(label.text)
    for index, element in enumerate(layout.elements):
        could_begin = element.role in _WORDS and (label.partial or fold(element.label) in wanted)
        if could_begin and _begins_phrase(layout, index, label, found):
            found.add(index)
    fields = (i for i, element in enumerate(layout.elements) if element.value and matches(label, shown_value(element)))
    return sorted(found) or rows_saying(layout, label) or list(fields)


def near(layout: Layout, label: Label[str], candidates: Collection[int], at_least: int = 1) -> list[int]:
    """The candidates near any element that bears `label`. An ordinal needs a scope with `at_least` so many."""
    if not candidates:
        return []
    anchors = find_anchors(layout, label)
    search = _Search(layout, anchors, set(candidates), at_least)
    named = (anchor for anchor in anchors if _answers_to(layout.elements[anchor], label))
    reached = [result for anchor in anchors if (result := search.around(anchor))]
    remarks = [index for anchor in named for index in _remarks_on(layout, anchor) if index in candidates]
    if not reached and len(remarks) >= at_least:
        return remarks
    closest = min((reach for reach, _ in reached), default=None)
    return sorted({index for reach, found in reached if reach == closest for index in found})


def _remarks_on(layout: Layout, index: int) -> list[int]:
    """The words that share a box with one input and no other. Forms often mark their errors up as a list's rows."""
    element = layout.elements[index]
    if element.role not in INPUT_ROLES or element.group is None or layout.groups[element.group].kind != "box":
        return []
    others = [other for other in layout.members[element.group] if other != index]
    is_plain = all(
        layout.elements[other].role == "text" and layout.enclosing(other, "cell") is None for other in others
    )
    return others if is_plain else []


def _answers_to(element: Element, label: Label[str]) -> bool:
    return any(matches(label, name) for name in (element.label, *element.aliases))


def _begins_phrase(layout: Layout, index: int, label: Label[str], found: set[int]) -> bool:
    """Whether `label` is spread over this piece and the next ones, as a first and a last name in two cells are."""
    scope = layout.row_of(index)
    if scope is None:
        scope = layout.enclosing(index, "line", "cell")
    if scope is None or len(layout.members[scope]) > _MOST_PIECES or not found.isdisjoint(layout.members[scope]):
        return False
    words = [other for other in layout.members[scope] if other >= index and layout.elements[other].role in _WORDS]
    return any(
        matches(label, join(layout.elements[other].label for other in words[:count]))
        and (label.partial or not _is_fragment(layout, words[count - 1]))
        for count in range(2, len(words) + 1)
    )


def _is_fragment(layout: Layout, index: int) -> bool:
    """Whether it is only the highlighted start of a name, as `<mark>Buy milk</mark> powder` is after a search."""
    element = layout.elements[index]
    if element.role != "text" or element.group is None or layout.groups[element.group].kind != "line":
        return False
    following = layout.elements[index + 1 : index + 2]
    return any(
        piece.group == element.group
        and piece.role == "text"
        and not element.label.endswith(":")
        and fold(piece.label)[:1].isalpha()
        and piece.label[0].islower()
        and piece.box.left <= element.box.right + 6
        for piece in following
    )


class _Search:
    def __init__(self, layout: Layout, anchors: list[int], candidates: set[int], at_least: int) -> None:
        self._layout = layout
        self._candidates = candidates
        self._at_least = at_least
        self._held: dict[Node, list[int]] = {}
        self._lists_with_anchor = {
            layout.groups[row].parent for anchor in anchors if (row := layout.row_of(anchor)) is not None
        }

    def around(self, anchor: int) -> tuple[Reach, list[int]] | None:
        layout = self._layout
        reach = Reach.SURROUNDINGS if layout.row_of(anchor) is None else Reach.OWN_ROW
        if anchor in self._candidates and self._at_least == 1:
            return reach, [anchor]
        path = layout.around(anchor)
        for scope in (*path, None):
            held = self._within(scope)
            if held and self._is_title(anchor, scope):
                held = self._under(anchor, scope, held)
                own = [index for index in held if self._foreign_row(index, path) is None]
                if len(own) >= self._at_least and (reach is Reach.OWN_ROW or len(own) == len(held)):
                    return reach, own
                if len(held := [index for index in held if not self._is_rival(index, path)]) >= self._at_least:
                    return Reach.UNDER_TITLE, held
            elif held:
                own = [index for index in held if self._foreign_row(index, path) is None]
                # A control that each row has is not to be taken from a toolbar because a toast names the row.
                rows = {row for index in held if (row := self._foreign_row(index, path)) is not None}
                if reach is not Reach.OWN_ROW and rows and not (own and all(map(self._is_form_line, rows))):
                    return None
                if len(own := self._beside(anchor, scope, own)) >= self._at_least:
                    return reach, own
            if scope is not None and self._ends_search(anchor, scope):
                break
        return None

    def _within(self, scope: Node) -> list[int]:
        if scope not in self._held:
            self._held[scope] = [index for index in self._layout.members[scope] if index in self._candidates]
        return self._held[scope]

    def _foreign_row(self, index: int, path: list[int]) -> int | None:
        row = self._layout.row_of(index)
        return None if row in path else row

    def _is_form_line(self, row: int) -> bool:
        """Whether it only looks like a card, being a caption such as "Type:" and the input that this names."""
        caption, *rest = self._layout.inside(row)
        return (
            self._layout.groups[row].kind == "box"
            and caption.label.rstrip(" *").endswith((":", "："))
            and any(other.role in INPUT_ROLES and bare(other.label) == bare(caption.label) for other in rest)
        )

    def _is_rival(self, index: int, path: list[int]) -> bool:
        """Whether it lies in a list that has a row of the anchor's own."""
        row = self._foreign_row(index, path)
        return row is not None and self._layout.groups[row].parent in self._lists_with_anchor

    def _ends_search(self, anchor: int, scope: int) -> bool:
        layout = self._layout
        kind = layout.groups[scope].kind
        if layout.is_row(scope):
            return not self._is_caption(anchor, scope)
        return kind == "dialog" or (kind == "section" and not self._is_title(anchor, layout.groups[scope].parent))

    def _is_caption(self, anchor: int, row: int) -> bool:
        """Whether the row is one header cell across a table, and so names the rows below it."""
        cells = [self._layout.groups[cell] for cell in self._layout.children[row]]
        return len(cells) == 1 and cells[0].kind == "header_cell" and self._layout.members[row] == [anchor]

    def _is_title(self, anchor: int, scope: Node) -> bool:
        layout = self._layout
        element = layout.elements[anchor]
        if element.role == "heading":
            headings = (index for index in layout.members[scope] if layout.elements[index].role == "heading")
            return element.group == scope or next(headings) == anchor
        if scope is None or layout.members[scope][0] != anchor or element.role not in ("text", "button"):
            return False
        # A legend or caption stands on a line of its own, above what it names.
        following = layout.elements[anchor + 1 : anchor + 2]
        stands_alone = not any(are_level(element.box, other.box) for other in following)
        return stands_alone and (element.group == scope or self._is_section(scope))

    def _under(self, title: int, scope: Node, held: list[int]) -> list[int]:
        """A title governs what follows it, up to the next title of its rank."""
        layout = self._layout
        element = layout.elements[title]
        if element.role != "heading" and (self._is_section(scope) or self._is_marked_row(scope)):
            return held
        if element.role != "heading":
            # Plain words above a form name it. Above a list of named rows, they may be a toast.
            path = layout.around(title)
            if any((row := self._foreign_row(index, path)) is not None and self._is_named(row) for index in held):
                return []
            return [index for index in held if not self._has_own_name(index, title, scope)]
        peers = [
            index
            for index in layout.members[scope]
            if index != title and layout.elements[index].group == element.group and self._are_peers(title, index)
        ]
        start = title if peers and peers[0] < title else -1
        end = next((index for index in peers if index > title), len(layout.elements))
        return [index for index in held if start <= index < end]

    def _is_named(self, row: int) -> bool:
        """Whether it holds more than one control and that control's label."""
        return len({bare(element.label) for element in self._layout.inside(row)} - {""}) > 1 or any(
            element.is_control and not element.label for element in self._layout.inside(row)[1:]
        )

    def _is_section(self, scope: Node) -> bool:
        return scope is not None and self._layout.groups[scope].kind in ("section", "table", "dialog")

    def _is_marked_row(self, scope: Node) -> bool:
        return scope is not None and self._layout.groups[scope].kind == "row"

    def _are_peers(self, one: int, other: int) -> bool:
        a, b = self._layout.elements[one], self._layout.elements[other]
        return (
            a.role == b.role and are_aligned(a.box, b.box) and b.box.bottom - b.box.top >= a.box.bottom - a.box.top - 1
        )

    def _beside(self, anchor: int, scope: Node, held: list[int]) -> list[int]:
        """Where a page has no rows in its markup, such as a grid of bare cells, they are told by eye."""
        layout = self._layout
        box = layout.elements[anchor].box
        if scope is not None and layout.row_of(anchor) is not None and len(held) <= self._at_least:
            return held
        if level := [index for index in held if are_level(box, layout.elements[index].box)]:
            return level if len(level) >= self._at_least and layout.row_of(anchor) is None else held
        if layout.row_of(anchor) is not None:
            return held
        return [index for index in held if not self._has_own_name(index, anchor, scope)]

    def _has_own_name(self, index: int, anchor: int, scope: Node) -> bool:
        """Whether other words than the anchor introduce this candidate."""
        layout = self._layout
        element, words = layout.elements[index], layout.elements[anchor]
        earlier = range(index - 1, max(index - 12, -1), -1)
        beside = [i for i in earlier if i != anchor and are_level(layout.elements[i].box, element.box)]
        if any(self._are_peers(anchor, other) and words.role != "field" for other in beside):
            return True
        in_sentence = anchor > 0 and are_level(layout.elements[anchor - 1].box, words.box)
        if scope is not None and not in_sentence:
            return False
        branch = next((group for group in layout.around(index) if layout.groups[group].parent == scope), None)
        return (
            branch is not None and any(not other.is_control for other in layout.inside(branch)) and element.is_control
        )
