"""AndroidWorld's accessibility forest as a uiautomator dump. Its flat list of elements leaves the rows out."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

_ACCESSIBILITY_OVERLAY = 4
_TEXTS = {
    "text": "text", "resource-id": "view_id_resource_name", "class": "class_name", "package": "package_name",
    "content-desc": "content_description", "hint": "hint_text", "drawing-order": "drawing_order",
}  # fmt: skip
_FLAGS = (
    "checkable", "checked", "clickable", "editable", "enabled", "focused", "scrollable", "long-clickable", "password",
    "selected", "visible-to-user",
)  # fmt: skip


def is_landscape(forest: Any) -> bool:
    boxes = [window.bounds_in_screen for window in forest.windows]
    return bool(boxes) and max(box.right for box in boxes) > max(box.bottom for box in boxes)


def as_dump(forest: Any, rotation: int) -> str:
    hierarchy = Element("hierarchy", rotation=str(rotation))
    for window in forest.windows:
        if window.window_type == _ACCESSIBILITY_OVERLAY:
            continue
        nodes = {node.unique_id: node for node in window.tree.nodes}
        children = {child for node in nodes.values() for child in node.child_ids}
        waiting = [(hierarchy, number) for number in nodes if number not in children]
        for parent, number in waiting:
            if (node := nodes.pop(number, None)) is not None:
                made = SubElement(parent, "node", _attributes(node))
                waiting += [(made, child) for child in node.child_ids]
    return tostring(hierarchy, "unicode")


def _attributes(node: Any) -> dict[str, str]:
    box = node.bounds_in_screen
    return {
        **{name: str(getattr(node, field)) for name, field in _TEXTS.items()},
        **{flag: str(getattr(node, f"is_{flag.replace('-', '_')}")).lower() for flag in _FLAGS},
        "bounds": f"[{box.left},{box.top}][{box.right},{box.bottom}]",
    }
