"""The steps that read a value, a page, a list or a table."""

import re
import time
from collections.abc import Callable

from longtap.agent.exact.locating import ambiguity, locate
from longtap.agent.exact.searching import node_of, ref_of, rewind, seek, sweep
from longtap.agent.exact.stage import Stage
from longtap.core.command import Label, Target
from longtap.core.errors import StepError
from longtap.core.labelled import own_value, readings
from longtap.core.layout import Layout, Node, layout_of
from longtap.core.main_list import is_evidently_empty, is_placeholder, main_list
from longtap.core.matching import find
from longtap.core.records import Column, body_of, columns_of, find_header, record_of
from longtap.core.rows import text_of
from longtap.core.screen import Element, Screen
from longtap.core.scrollers import WAYS, hides_more, origin_of, scroller_of
from longtap.core.stitching import Sighting, View, positions
from longtap.core.values import Value
from longtap.core.wording import explain_absence, name_label, name_target

_LOADING = re.compile(r"loading( more)?\W*", re.IGNORECASE)
_LOAD_DELAY = 0.3
"""Seconds for a list that was scrolled to its end to start loading more."""


async def read_value(stage: Stage, target: Target[str], shown: Screen | None) -> Value:
    if target.number is not None or target.point is not None:
        return own_value(_readable(await locate(stage, target, "read", shown)))
    values = await seek(stage, lambda page: readings(page, target), stage.patience)
    page = await stage.whole()
    if not values and find(page, target, "read"):
        raise StepError(f"No value stands beside {name_target(target)}. To read its own words, use containing.")
    if not values:
        raise StepError(explain_absence(page, target))
    if len(set(map(str, values.values()))) > 1:
        raise ambiguity(page, target, list(values))
    index, value = next(iter(values.items()))
    _readable(page.elements[index])
    return value


def _readable(element: Element) -> Element:
    if "password" in element.states:
        raise StepError("A password field cannot be read.")
    return element


async def read_list(stage: Stage, near: Label[str] | None) -> list[str]:
    def texts(layout: Layout, container: Node) -> dict[int, str]:
        rows = body_of(layout, container, find_header(layout, container, guess=False))
        said = {row: text_of(layout, layout.members[row]) for row in rows}
        # A row that is nothing but a button is named by it.
        return {row: text or text_of(layout, layout.members[row], buttons=True) for row, text in said.items()}

    return [text for text in await _read_rows(stage, near, texts, table=False) if text]


async def read_table(stage: Stage, near: Label[str] | None) -> list[dict[str, str]]:
    columns: list[Column] | None = None

    def records(layout: Layout, container: Node) -> dict[int, dict[str, str]]:
        nonlocal columns
        # The header may scroll away, and then the first row in view is data.
        header = find_header(layout, container, guess=columns is None)
        if columns is None:
            columns = [] if header is None else columns_of(layout, header)
        return {row: record_of(layout, row, columns) for row in body_of(layout, container, header)}

    return await _read_rows(stage, near, records, table=True)


async def _read_rows[T](
    stage: Stage, near: Label[str] | None, read: Callable[[Layout, Node], dict[int, T]], *, table: bool
) -> list[T]:
    def choose(page: Screen) -> list[Node]:
        return main_list(layout_of(page), near, table=table)

    def is_ready(page: Screen) -> bool:
        return not _is_loading(page) and bool(choose(page) or is_evidently_empty(layout_of(page), near))

    await seek(stage, is_ready, stage.patience)
    layout = layout_of(await stage.whole())
    if not (chosen := choose(layout.screen)):
        if is_evidently_empty(layout, near):
            return []
        where = f" near {name_label(near)}" if near else ""
        is_list = table and main_list(layout, near, table=False)
        advice = "Its rows have no columns: use read list" if is_list else "To get all the text, use read screen"
        raise StepError(f"Found no {'table' if table else 'list'}{where}. {advice}.")
    container, node = ref_of(layout, chosen[0]), scroller_of(layout, chosen[0])
    scroller = ref_of(layout, node)
    is_virtual = any(hides_more(layout, node, way) for way in WAYS)
    views: list[View] = []
    values: list[list[T]] = []

    def note(page: Screen) -> None:
        layout = layout_of(page)
        node = node_of(layout, container)
        if node is None and container is not None:
            node = next(iter(choose(page)), None)
        rows = read(layout, node)
        order = [] if is_placeholder(layout, list(rows)) else list(rows)
        if is_virtual:
            # Recycled nodes keep their place in the markup as they move.
            order.sort(key=lambda row: layout.groups[row].box.top)
            # The edge may leave only a wordless strip of a row.
            order = [row for row in order if row not in (order[0], order[-1]) or _sighting(layout, row).words]
        view = View([_sighting(layout, row) for row in order], origin_of(layout, node, scroller_of(layout, node)))
        if not is_virtual and views and _extends(views[-1], view):
            del views[-1], values[-1]
        if order or not views:
            views.append(view)
            values.append([rows[row] for row in order])

    note(await rewind(stage, scroller, "up"))
    has_moved = True
    while has_moved:
        has_moved = False
        async for page in sweep(stage, scroller, "down", thorough=True):
            note(page)
            has_moved = True
        patience = stage.patience if _is_loading(await stage.whole()) else _LOAD_DELAY
        if has_moved := has_moved and await stage.changes_by(time.monotonic() + patience):
            note(await stage.whole())
    return _merge(views, values)


def _is_loading(page: Screen) -> bool:
    return any(not element.is_control and _LOADING.fullmatch(element.label) for element in page.elements)


def _sighting(layout: Layout, row: int) -> Sighting:
    words = (text_of(layout, [index]) for index in layout.members[row])
    return Sighting(layout.groups[row].ref, tuple(filter(None, words)), layout.groups[row].box.top)


def _extends(earlier: View, later: View) -> bool:
    return not earlier.rows or (bool(later.rows) and earlier.rows[0][:2] == later.rows[0][:2])


def _merge[T](views: list[View], values: list[list[T]]) -> list[T]:
    """Each row as it was when most of it could be seen."""
    best: dict[int, tuple[int, T]] = {}
    for start, view, seen in zip(positions(views), views, values, strict=True):
        for place, (row, value) in enumerate(zip(view.rows, seen, strict=True), start):
            if place not in best or len(row.words) > best[place][0]:
                best[place] = len(row.words), value
    return [value for _, value in best.values()]
