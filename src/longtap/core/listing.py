"""A screen as numbered text, for a model or a person to read."""

import json
from collections.abc import Iterator
from itertools import groupby

from longtap.core.model import estimate_tokens
from longtap.core.screen import Element, Screen

LONGEST_TEXT = 300
MOST_OPTIONS = 15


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
    return "\n".join([*lines, *_footing(screen)])


def _within(numbered: list[tuple[int, Element]], budget: int) -> list[tuple[int, Element]]:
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


def _rows(screen: Screen, numbered: list[tuple[int, Element]]) -> Iterator[str]:
    def row_of(pair: tuple[int, Element]) -> int:
        number, element = pair
        around = list(screen.ancestors(element.group))
        rows = (index for kind in ("row", "line") for index in around if screen.groups[index].kind == kind)
        return next(rows, -number)

    for _, members in groupby(numbered, row_of):
        yield " ".join(_entry(number, element) for number, element in members)


def _entry(number: int, element: Element) -> str:
    # Cut by bytes, a long text costs about as many tokens in any script.
    most = len(element.label.encode(errors="replace")[:LONGEST_TEXT].decode(errors="ignore"))
    entry = f"[{number}] {name_of(element, most)}"
    if element.value:
        entry += f" = {quoted(element.value)}"
    if states := sorted(element.states - {"multiline"}):
        entry += f" ({', '.join(states)})"
    if element.options:
        entry += " of " + "|".join(quoted(option, 40) for option in element.options[:MOST_OPTIONS])
        if len(element.options) > MOST_OPTIONS:
            entry += f" and {len(element.options) - MOST_OPTIONS} more"
    return entry
