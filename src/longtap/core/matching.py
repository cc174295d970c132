"""Which elements of a screen a target means."""

from collections.abc import Iterator

from longtap.core.anchors import near
from longtap.core.command import Label, Target
from longtap.core.layout import Layout, layout_of
from longtap.core.roles import FIT, INPUT_ROLES, KIN, TOGGLE_ROLES, Purpose, Roles
from longtap.core.rows import rows_saying
from longtap.core.screen import PLAIN_ROLES, Element, Role, Screen
from longtap.core.words import bare, join, matches, matches_unspaced

# A control with no words is named after its icon or its class, which is not what people call it.
_BINS = ("destroy", "trash", "trash alt", "trash can", "bin")
_ICON_NAMES = {
    "delete": _BINS,
    "remove": _BINS,
    "edit": ("pencil", "pencil alt", "pen"),
    "close": ("×", "✕", "✖", "times", "xmark"),
    "settings": ("cog", "gear"),
}


def find(screen: Screen, target: Target[str], purpose: Purpose = "tap") -> list[Element]:
    """The best matches, in reading order. More than one is for the caller to refuse, unless `are_alike`."""
    return [screen.elements[index] for index in find_indexes(screen, target, purpose)]


def find_indexes(screen: Screen, target: Target[str], purpose: Purpose) -> list[int]:
    layout = layout_of(screen)
    front = set(layout.members[layout.front]) if layout.front is not None else set()
    best: list[int] = []
    for tier in _tiers(layout, target, purpose):
        if best and not screen.elements[tier[0]].is_control:
            break
        found = near(layout, target.near, tier, max(target.ordinal or 1, 1)) if target.near else tier
        if in_front := [index for index in found if index in front]:
            return pick(in_front, target.ordinal)
        best = best or found
        # Only a dialog's control outranks a better match, and only one that it hides.
        if best and (not front or any(screen.elements[index].place == "visible" for index in best)):
            break
    return pick(best, target.ordinal)


def are_alike(elements: list[Element]) -> bool:
    """Whether it makes no difference which of them is tapped."""
    return len(elements) == 1 or (bool(elements[0].effect) and len({element.effect for element in elements}) == 1)


def describe(screen: Screen, element: Element, purpose: Purpose = "tap") -> Target[str] | None:
    """The simplest target that finds just this element. It has no ordinal, so it survives a change of order."""
    layout = layout_of(screen)
    index = next((i for i, other in enumerate(screen.elements) if other.ref == element.ref), None)
    if index is None:
        return None
    names = [Label(name) for name in (element.label, *element.aliases) if name.strip()]
    plain = [Target(name, role) for name in names for role in (None, element.role)]
    anchored = (
        Target(target.label, target.role, near=Label(anchor))
        for anchor in neighbours(layout, index)
        for target in (*plain, Target[str](role=element.role))
    )
    for targets in (plain, anchored):
        for target in targets:
            found = find(screen, target, purpose)
            if any(other.ref == element.ref for other in found) and are_alike(found):
                return target
    return None


def neighbours(layout: Layout, index: int, limit: int = 8) -> list[str]:
    """The words around an element that could tell it from others like it, the closest and wordiest first."""
    own = layout.elements[index].label
    words: dict[str, None] = {}
    row = layout.row_of(index)
    for scope in (*layout.around(index), None) if row is None else (row,):
        closest = sorted(layout.members[scope], key=lambda other: (other > index, abs(other - index)))
        others = [layout.elements[i] for i in (closest if row is None else sorted(closest))[: 2 * limit]]
        for other in sorted(others, key=lambda other: (other.role == "button", not any(map(str.isalpha, other.label)))):
            if other.label.strip() and other.label != own:
                words[other.label] = None
        if len(words) >= limit:
            break
    return list(words)[:limit]


def pick(found: list[int], ordinal: int | None) -> list[int]:
    if ordinal is None:
        return found
    return found[-1:] if ordinal == -1 else found[ordinal - 1 : ordinal]


def _tiers(layout: Layout, target: Target[str], purpose: Purpose) -> Iterator[list[int]]:
    """Candidates from the best fit to the worst. No tier is empty, and none mixes controls with plain text."""
    fits = _roles(target, purpose)
    namings = [layout.members[None]] if target.label is None else _named(layout, target.label)
    # A button that answers to the name only by its tooltip still beats plain text, but not a field that bears it.
    split = next((n for n, roles in enumerate(fits) if roles & PLAIN_ROLES), len(fits)) if target.role is None else 1
    for ranks in (fits[:split], fits[split:]):
        for named in namings:
            for roles in ranks:
                if tier := [index for index in named if layout.elements[index].role in roles]:
                    yield tier
    if target.label and target.role is None and (tier := _introduced(layout, target.label, purpose)):
        yield tier


def _introduced(layout: Layout, label: Label[str], purpose: Purpose) -> list[int]:
    """Words that name no control may stand beside one that has no name, or a name of the page's own making."""
    if purpose == "check":
        toggles = [index for index, element in enumerate(layout.elements) if element.role in TOGGLE_ROLES]
        return [index for index in near(layout, label, toggles) if _is_beside(layout, index, label)]
    if purpose not in ("type", "choose", "upload"):
        return []
    takers = frozenset[Role]().union(*FIT[purpose])
    captions = (index for index in layout.might_answer_to(label) if layout.elements[index].role == "text")
    following = (index + 1 for index in captions if matches(label, layout.elements[index].label))
    return [
        index
        for index in following
        if index < len(layout.elements)
        and layout.elements[index].role in takers
        # A drop-down goes by its current choice, but a field that has a label is not to be taken for another.
        and (layout.elements[index].role not in INPUT_ROLES or not layout.elements[index].label)
        and layout.row_of(index) in (None, layout.row_of(index - 1))
    ]


def _is_beside(layout: Layout, index: int, label: Label[str]) -> bool:
    return layout.row_of(index) is not None or any(matches(label, words) for words in neighbours(layout, index, 2))


def _roles(target: Target[str], purpose: Purpose) -> tuple[Roles, ...]:
    if target.role is None:
        return FIT[purpose]
    kin = KIN.get(target.role, frozenset())
    if target.label is None and target.role not in TOGGLE_ROLES:
        kin = frozenset()
    return frozenset({target.role}), kin - PLAIN_ROLES, kin & PLAIN_ROLES


def _named(layout: Layout, label: Label[str]) -> list[list[int]]:
    """Those that bear the label, that answer to it, that would but for a space, and whose icon means it."""
    bearing, answering, unspaced = [], [], []
    for index in layout.might_answer_to(label):
        element = layout.elements[index]
        if matches(label, element.label):
            bearing.append(index)
        elif any(matches(label, alias) for alias in element.aliases):
            answering.append(index)
        elif element.is_control and matches_unspaced(label, element.label):
            unspaced.append(index)
    if not bearing:
        lines = (line for line in layout.lines if len(line) > 1 and not layout.elements[line[0]].is_control)
        bearing = [line[0] for line in lines if matches(label, join(layout.elements[index].label for index in line))]
    if not (bearing or answering):
        bearing = rows_saying(layout, label)
    icons = (Label(name) for name in _ICON_NAMES.get(bare(label.text), ()))
    pictured = {index for icon in icons for index in layout.might_answer_to(icon) if layout.elements[index].is_control}
    return [bearing, answering, unspaced, sorted(pictured)]
