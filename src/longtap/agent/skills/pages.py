"""Kinds of screen: what stays of a page when its data is taken away."""

import re
from urllib.parse import unquote, urlsplit

from msgspec.structs import replace

from longtap.agent.skills.givens import Givens
from longtap.agent.skills.vocabulary import has_digit, words_of
from longtap.core.layout import layout_of
from longtap.core.roles import INPUT_ROLES
from longtap.core.screen import Screen
from longtap.core.words import bare
from longtap.memory.learned import Page

MOST_PAGES = 6
_SHARED_CONTROLS = 0.5
_SHARED_DIALOG_WORDS = 0.75
_NEXT_PAGE = re.compile(r"next(?: page)?|older|(?:load|show|see) more|more results|[›»>→]|2")


def page_of(screen: Screen, givens: Givens) -> Page:
    layout, hide = layout_of(screen), givens.session.secrets.hide
    # Only a label that is wholly a value is taken for data. Were a name "Save", one control would be left out.
    data = {bare(value) for value in givens.values.values()}
    labels = {
        bare(hide(screen.elements[index].label))
        for index in layout.members[layout.front]
        if screen.elements[index].is_control
        and (screen.elements[index].role in INPUT_ROLES or layout.row_of(index) is None)
    }
    parts = (bare(unquote(part)) for part in urlsplit(hide(screen.location)).path.split("/") if part)
    dialog = dialog_text(screen, givens)
    return Page(
        screen.app,
        tuple("*" if has_digit(part) or part in data else part for part in parts),
        frozenset(label for label in labels - data if label and not has_digit(label)),
        None if dialog is None else frozenset(words_of(dialog) - words_of(" ".join(givens.named.values()))),
    )


def dialog_text(screen: Screen, givens: Givens) -> str | None:
    """What the dialog in front says, with `#` for each number."""
    layout = layout_of(screen)
    if layout.front is None:
        return None
    members = (index for index in layout.members[layout.front] if layout.row_of(index) is None)
    said = " ".join(screen.elements[index].label for index in members if not screen.elements[index].is_control)
    return re.sub(r"\d+", "#", " ".join(givens.session.secrets.hide(said).split()))


def anywhere_in(page: Page) -> Page:
    """Any page of the same app, with the same dialog or none."""
    return Page(page.app, dialog=page.dialog)


def fits(known: Page, now: Page) -> bool:
    if known.app != now.app or (known.dialog is None) != (now.dialog is None):
        return False
    if not _share(known.dialog or frozenset(), now.dialog or frozenset(), _SHARED_DIALOG_WORDS, known.varies):
        return False
    if known.path is None:
        return True
    is_same_path = len(known.path) == len(now.path or ()) and all(
        part == other or "*" in (part, other) for part, other in zip(known.path, now.path or (), strict=True)
    )
    return is_same_path and _share(known.controls, now.controls, _SHARED_CONTROLS, known.varies)


def with_page(pages: tuple[Page, ...], new: Page) -> tuple[Page, ...]:
    """The same move was right on `new` too. Where it differs only a little from a known page, that part is data."""
    if any(fits(page, new) for page in pages):
        return pages
    for index, page in enumerate(pages):
        if blended := _blend(page, new):
            return (*pages[:index], blended, *pages[index + 1 :])
    return (*pages, new)[-MOST_PAGES:]


def _blend(one: Page, other: Page) -> Page | None:
    paths = one.path or (), other.path or ()
    if one.app != other.app or (one.dialog is None) != (other.dialog is None) or len(paths[0]) != len(paths[1]):
        return None
    path = tuple(part if part == twin else "*" for part, twin in zip(*paths, strict=True))
    controls, dialog = one.controls & other.controls, one.dialog and one.dialog & (other.dialog or frozenset())
    if path.count("*") > paths[0].count("*") + 1 or (one.controls and not controls) or (one.dialog and not dialog):
        return None
    return replace(one, path=one.path and path, controls=controls, dialog=dialog, varies=True)


def _share(known: frozenset[str], now: frozenset[str], least: float, varies: bool) -> bool:
    return (varies and known <= now) or len(known & now) >= least * len(known | now)


def has_next_page(screen: Screen) -> bool:
    layout = layout_of(screen)
    return any(
        element.is_control
        and "disabled" not in element.states
        and _NEXT_PAGE.fullmatch(bare(element.label))
        and not (element.label == "2" and layout.enclosing(index, "cell") is not None)
        for index, element in enumerate(screen.elements)
    )
