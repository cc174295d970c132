"""PAL-UI's two summaries for a frame that no model saw, from how it differs from the frame before."""

from collections.abc import Iterable

from longtap.core.action import Action
from longtap.core.listing import name_of, page_name, quoted
from longtap.core.picture import in_picture
from longtap.core.screen import Element, Point, Screen

MOST_TEXTS = 4
LONGEST_TEXT = 60


def name_action(action: Action, screen: Screen | None = None) -> str:
    """Given the screen, a point is worded as a model would give it."""
    words = [action.kind.replace("_", " "), action.direction]
    if action.text or action.kind == "type":
        words.append(quoted(action.text, LONGEST_TEXT) + (" in" if action.element else ""))
    if action.element and action.element.label:
        words.append(name_of(action.element, LONGEST_TEXT))
    elif action.element and not action.point:
        words.append(action.element.role)
    if action.point:
        words.append(_place(action.point, screen))
    if action.onto and action.onto.label:
        words += ["to", name_of(action.onto, LONGEST_TEXT)]
    elif action.destination:
        words += ["to", _place(action.destination, screen)]
    return " ".join(filter(None, words))


def _place(point: Point, screen: Screen | None) -> str:
    return str(tuple(in_picture(point, screen) if screen else point))


def summarize(before: Screen | None, now: Screen, *, scrolled: bool = False) -> tuple[str, str]:
    """What the screen showed, and what came of the action that led to it."""
    if before is None:
        return _news(set(), now), ""
    old = {element.label for element in before.elements}
    news = _news(old, now)
    if _has_dialog(now) and not _has_dialog(before):
        return news, "a dialog opened"
    # A page is named after the first heading in view, which scrolling changes.
    if not scrolled and (page_name(before), before.location) != (page_name(now), now.location):
        return news, "another page"
    if looks_of(before.elements) == looks_of(now.elements):
        if [element.box for element in before.elements] != [element.box for element in now.elements]:
            return "", "something moved"
        return "", "no change" if before.image == now.image else "only the picture changed"
    unseen = len(old - {element.label for element in now.elements})
    return news, f"{unseen} out of view" if unseen else "ok"


def _has_dialog(screen: Screen) -> bool:
    return any(group.kind == "dialog" for group in screen.groups)


def _news(old: set[str], screen: Screen) -> str:
    fresh = [element for element in screen.elements if element.label and element.label not in old]
    # Messages and data say more about a screen than its buttons do.
    ranked = sorted(fresh, key=lambda element: element.is_control and element.role != "item")
    texts = list(dict.fromkeys(quoted(element.label, LONGEST_TEXT) for element in ranked))
    return ", ".join(texts[:MOST_TEXTS]) + (f" and {len(texts) - MOST_TEXTS} more" if len(texts) > MOST_TEXTS else "")


def looks_of(elements: Iterable[Element]) -> list[object]:
    """What must be equal for two screens to say the same."""
    return [(element.label, element.value, element.states - {"focused"}) for element in elements]
