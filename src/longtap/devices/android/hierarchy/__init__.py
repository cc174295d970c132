"""From a uiautomator or Appium dump to a `Screen`."""

from msgspec.structs import replace

from longtap.core.screen import Box, Screen
from longtap.devices.android.hierarchy.building import parts_of_window
from longtap.devices.android.hierarchy.covering import cover, float_controls
from longtap.devices.android.hierarchy.nodes import HierarchyError, Node, parse
from longtap.devices.android.hierarchy.parts import Bunch, Part, Piece, flatten
from longtap.devices.android.hierarchy.windows import is_modal, is_popup, package_of, sort_windows

__all__ = ["HierarchyError", "in_view", "read_hierarchy"]


def read_hierarchy(xml: str, size: tuple[int, int] | None = None) -> Screen:
    """Every element, whatever its place: what `Device.survey` gives. `app` is the package in front.

    `size` is the display's, as it is turned now. Without it, the dump's own extent is used.
    A tap at the centre of a visible element's box reaches that element. Raises `HierarchyError`.
    """
    roots, outermost = parse(xml)
    # From Android 11, uiautomator2 also lists the windows of other displays, which no tap of ours reaches.
    roots = [root for root in roots if root.attributes.get("display-id", "0") == "0"] or roots
    screen = Box(0, 0, *(size or _extent(roots, outermost)))
    windows = sort_windows(roots, screen)
    parts: list[Part] = []
    app = ""
    for number, window in enumerate(windows.apps):
        own = parts_of_window(window, screen)
        float_controls(own, screen)
        modal = is_modal(window, screen)
        cover(parts, [screen if modal else window.box])
        if modal or is_popup(window, windows.apps[:number], screen):
            own = [Bunch(f"{window.ref}!", "dialog", window.box, own)]
        if modal or not app or 2 * window.box.area > screen.area:
            app = package_of(window)
        parts += own
    cover(parts, [*windows.bars, windows.keyboard] if windows.keyboard else windows.bars)
    parts += [Piece(toast.ref, "text", toast.text, toast.box) for toast in windows.toasts if toast.text]
    has_keyboard = windows.keyboard is not None
    return Screen(app, (screen.right, screen.bottom), *flatten(parts), keyboard=has_keyboard, refs_by_place=True)


def in_view(screen: Screen) -> Screen:
    """Only the visible elements: what `Device.observe` gives."""
    visible = tuple(element for element in screen.elements if element.place == "visible")
    return replace(screen, elements=visible, whole=len(visible) == len(screen.elements))


def _extent(roots: list[Node], outermost: dict[str, str]) -> tuple[int, int]:
    """A window that keeps off the top left corner is taken to be in the middle."""
    stated = [outermost.get(side, "") for side in ("width", "height")]
    if all(side.isdecimal() and len(side) < 6 for side in stated):
        return int(stated[0]), int(stated[1])
    boxes = [root.box for root in roots]
    first = min(boxes, key=lambda box: box.left + box.top)
    across, down = (first.left, first.top) if first.left > 0 and first.top > 0 else (0, 0)
    return max(box.right for box in boxes) + across, max(box.bottom for box in boxes) + down
