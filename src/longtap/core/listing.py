"""A screen as numbered text, for a model or a person to read."""

import json
import re
from collections.abc import Iterator
from itertools import groupby

from longtap.core.model import estimate_tokens
from longtap.core.picture import in_picture
from longtap.core.screen import Element, Point, Screen

LONGEST_TEXT = 300
MOST_OPTIONS = 15
_LONGEST_TILE = 3
_SHORTEST_RUN = 4
_COUNT = re.compile("[1-9][0-9]?")

type Numbered = list[tuple[int, Element]]


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…({len(text) - most} more characters)"


def quoted(text: str, most: int = LONGEST_TEXT) -> str:
    """One line in quotes, so that a screen's text cannot pass for a part of the prompt."""
    return json.dumps(clip(text, most), ensure_ascii=False)


def name_of(element: Element, most: int = LONGEST_TEXT) -> str:
    label = quoted(element.label, most)
    return label if element.role == "text" else f"{element.role} {label}"


def page_name(screen: Screen) -> str:
    """The app, with what best says which of its pages this is."""
    headings = (element.label for element in screen.elements if element.role == "heading")
    names = [name for name in dict.fromkeys([screen.title, next(headings, "")]) if name and name != screen.app]
    if len(names) == 2 and names[1] in names[0]:
        names.pop()
    return f"{screen.app} {quoted(', '.join(names), 80)}" if names else screen.app


def list_screen(screen: Screen, budget: int | None = None) -> str:
    """Element `[n]` is `screen.elements[n - 1]`. What shares a row shares a line.

    Over `budget` tokens, plain text is cut before controls are, since the controls are what can be acted on.
    """
    numbered = list(enumerate(screen.elements, 1))
    kept = numbered if budget is None else _within(numbered, budget)
    lines = [*_heading(screen), *_rows(screen, kept)]
    if len(kept) < len(numbered):
        lines.append(f"({len(numbered) - len(kept)} more elements are not listed; labels still find them)")
    if cut := next((number for number, element in kept if _is_cut(element)), None):
        lines.append(f"(a long text is cut in the middle: read [{cut}] gives all of it)")
    return "\n".join([*lines, *_footing(screen)])


def _within(numbered: Numbered, budget: int) -> Numbered:
    kept = []
    controls_budget = budget // 2
    for number, element in numbered:
        cost = estimate_tokens(_entry(number, element))
        if element.is_control and controls_budget >= cost:
            controls_budget -= cost
            budget -= cost
            kept.append(number)
    chosen = set(kept)
    for number, element in numbered:
        if number not in chosen and (budget := budget - estimate_tokens(_entry(number, element))) >= 0:
            chosen.add(number)
    return [pair for pair in numbered if pair[0] in chosen]


def _heading(screen: Screen) -> Iterator[str]:
    yield " ".join(filter(None, [screen.app, screen.title and quoted(screen.title, 100), clip(screen.location, 200)]))
    if screen.tabs:
        yield "Other tabs: " + ", ".join(quoted(tab, 60) for tab in screen.tabs[:MOST_OPTIONS])
    if any(group.kind == "dialog" for group in screen.groups):
        yield "A dialog is open."


def _footing(screen: Screen) -> Iterator[str]:
    if more := screen.more.union(*(group.more for group in screen.groups)):
        yield f"(scrolling {' or '.join(sorted(more))} shows more)"
    yield from (f"({note})" for note in screen.notes)


def _rows(screen: Screen, numbered: Numbered) -> Iterator[str]:
    for line in _lines(screen, numbered):
        entries = []
        for run in _counting_runs(line):
            if len(run) >= _SHORTEST_RUN:
                (start, first), (end, last) = run[0], run[-1]
                entries.append(f"[{start}] to [{end}] {name_of(first)} to {quoted(last.label)}{_remarks(first)}")
            else:
                entries += [_entry(number, element, _place(screen, number, line)) for number, element in run]
        yield " ".join(entries)


def _lines(screen: Screen, numbered: Numbered) -> list[Numbered]:
    """Small tiles that stand side by side, as a calendar's days do, share a line whatever their markup."""

    def row_of(pair: tuple[int, Element]) -> int:
        number, element = pair
        around = list(screen.ancestors(element.group))
        rows = (index for kind in ("row", "line") for index in around if screen.groups[index].kind == kind)
        return next(rows, -number)

    lines: list[Numbered] = []
    tile = None
    for _, members in groupby(numbered, row_of):
        line = list(members)
        before, element = tile, line[0][1]
        tile = element if len(line) == 1 and len(element.label) <= _LONGEST_TILE else None
        if (
            before
            and tile
            and before.box.left < tile.box.left
            and before.box.top <= tile.box.center.y <= before.box.bottom
        ):
            lines[-1] += line
        else:
            lines.append(line)
    return lines


def _counting_runs(line: Numbered) -> Iterator[Numbered]:
    """Neighbours that differ only in a label that counts up by one."""

    def key(pair: tuple[int, Element]) -> object:
        number, element = pair
        if not _COUNT.fullmatch(element.label) or element.value or element.options or element.detail:
            return number
        return int(element.label) - number, element.role, element.states

    return (list(run) for _, run in groupby(line, key))


def _place(screen: Screen, number: int, line: Numbered) -> Point | None:
    """Its centre in the picture, if nothing else can tie it to what is there."""
    element = screen.elements[number - 1]
    if element.place != "visible" or element.role in ("text", "heading"):
        return None
    neighbours = screen.elements[max(number - 2, 0) : number + 1]
    has_twin = sum((other.role, other.label) == (element.role, element.label) for other in neighbours) > 1
    is_figure = bool(element.detail) and element.role in ("item", "image", "slider")
    is_needed = has_twin or is_figure or not any(other.label for _, other in line)
    return in_picture(element.box.center, screen) if is_needed else None


def _entry(number: int, element: Element, place: Point | None = None) -> str:
    label = _abridged(element.label)
    entry = f"[{number}] {label}" if element.role == "text" else f"[{number}] {element.role} {label}"
    if element.value:
        entry += f" = {_abridged(element.value)}"
    entry += _remarks(element)
    if place:
        entry += f" at ({place.x}, {place.y})"
    if element.options:
        entry += " of " + "|".join(quoted(option, 40) for option in element.options[:MOST_OPTIONS])
        if len(element.options) > MOST_OPTIONS:
            entry += f" and {len(element.options) - MOST_OPTIONS} more"
    return entry


def _remarks(element: Element) -> str:
    remarks = ", ".join(filter(None, [*sorted(element.states - {"multiline"}), element.detail]))
    return remarks and f" ({remarks})"


def _room_for(text: str) -> int:
    """Cut by bytes, a long text costs about as many tokens in any script."""
    return len(text.encode(errors="replace")[:LONGEST_TEXT].decode(errors="ignore"))


def _is_cut(element: Element) -> bool:
    return any(len(text) > _room_for(text) for text in (element.label, element.value or ""))


def _abridged(text: str) -> str:
    """The end is kept too: in a log or a thread it is the newest part."""
    room = _room_for(text)
    if len(text) <= room:
        return quoted(text)
    end = len(text) - room // 5
    return f"{quoted(text[: room - room // 5])} …({len(text) - room} more characters)… {quoted(text[end:])}"
