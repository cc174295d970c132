"""The windows of a dump: which is the app, which stands in front of it, and which are only the phone's furniture."""

import re
from typing import NamedTuple

from longtap.core.screen import Box
from longtap.devices.android.hierarchy.geometry import common, height, width
from longtap.devices.android.hierarchy.nodes import Node

_SYSTEM = "com.android.systemui"
_KEYBOARD = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime\b|\.input(?:_|\b)", re.IGNORECASE)
_DIALOG_IDS = frozenset({"parentPanel", "design_bottom_sheet", "touch_outside", "grant_dialog"})


class Windows(NamedTuple):
    apps: list[Node]
    """From back to front."""
    keyboard: Box | None
    bars: list[Box]
    toasts: list[Node]


def package_of(window: Node) -> str:
    return window.attributes.get("package", "")


def sort_windows(roots: list[Node], screen: Box) -> Windows:
    """Dumps list windows in no fixed order, so the smaller of two is taken to be in front."""
    apps, bars, toasts, keyboard = [], [], [], None
    for root in roots:
        if root.kind == "Toast":
            toasts.append(root)
        elif _is_bar(root, screen):
            bars.append(root.box)
        elif len(roots) > 1 and (keys := _keyboard_in(root, screen)):
            keyboard = keys
        elif root.content or 2 * root.box.area > screen.area:
            apps.append(root)
    apps = [root for root in apps if root.content] or apps
    apps.sort(key=lambda root: (package_of(root) == _SYSTEM, _has_dialog_ids(root), -root.box.area))
    return Windows(apps, keyboard, bars, toasts)


def is_modal(window: Node, screen: Box) -> bool:
    """Whether it is a dialog that keeps taps from all that is behind it."""
    box = window.box
    is_centred = abs(box.center.x - screen.center.x) <= 2 and abs(box.center.y - screen.center.y) < height(screen) / 10
    return _has_dialog_ids(window) or (is_centred and box.left > 0 and box.top > 0)


def is_popup(window: Node, behind: list[Node], screen: Box) -> bool:
    """A menu or a list of suggestions. Another app's bubble is none, and nor is half of a split screen."""
    if behind:
        return any(package_of(o) == package_of(window) and common(o.box, window.box).area for o in behind)
    return window.box.top > 0 and window.box.left > 0 and 4 * window.box.area < 3 * screen.area


def _has_dialog_ids(window: Node) -> bool:
    return any(node.id in _DIALOG_IDS for node in window.walk())


def _is_bar(root: Node, screen: Box) -> bool:
    box = root.box
    is_across = width(box) >= width(screen) and 10 * height(box) < max(height(screen), width(screen))
    is_along = height(box) >= height(screen) and 10 * width(box) < width(screen)
    is_at_edge = box.top <= 0 or box.bottom >= screen.bottom
    return package_of(root) == _SYSTEM and is_at_edge and (is_across or is_along)


def _keyboard_in(root: Node, screen: Box) -> Box | None:
    """A keyboard's window is often the whole screen, and clear but for its keys."""
    nodes = root.walk()
    area = next((node for node in nodes if node.attributes.get("resource-id") == "android:id/inputArea"), None)
    if area is None and not _KEYBOARD.search(package_of(root)):
        return None
    keys = (area or root).content or (area or root).box
    if 4 * keys.top > screen.bottom or (area and area.content):
        return Box(0, keys.top, screen.right, screen.bottom)
    # A keyboard that lists no keys covers nothing that is known. An app of a keyboard's name is no keyboard.
    return Box(0, screen.bottom, screen.right, screen.bottom) if area or not root.content else None
