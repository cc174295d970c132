"""Writes small uiautomator dumps, and checks a reading of any dump."""

import re
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from longtap.core.screen import Box
from longtap.core.words import fold

SIZE = (400, 800)


def node(kind, left, top, right, bottom, *children, flags="", desc="", id="", package="app", **attributes):
    given = {
        "class": f"android.widget.{kind}",
        "package": package,
        "resource-id": id,
        "content-desc": desc,
        "bounds": f"[{left},{top}][{right},{bottom}]",
        **dict.fromkeys(flags.split(), "true"),
        **{name.replace("_", "-"): value for name, value in attributes.items()},
    }
    return f"<node {' '.join(f'{name}={quoteattr(value)}' for name, value in given.items())}>{''.join(children)}</node>"


def text(words, left, top, width=100, height=30, **attributes):
    return node("TextView", left, top, left + width, top + height, text=words, **attributes)


def button(words, left, top, width=80, height=40, **attributes):
    return node("Button", left, top, left + width, top + height, text=words, flags="clickable", **attributes)


def window(*children, **attributes):
    return node("FrameLayout", 0, 0, *SIZE, *children, **attributes)


def dump(*windows):
    return f"<?xml version='1.0' encoding='UTF-8' ?><hierarchy rotation='0'>{''.join(windows)}</hierarchy>"


def labelled_controls(xml, size):
    """The words and box of each node on the screen that takes taps, found with none of the reader's own code."""
    for element in ElementTree.fromstring(xml).iter():
        if "true" in (element.get("clickable"), element.get("checkable")) and element.get("displayed") != "false":
            box = Box(*map(int, re.findall(r"-?\d+", element.get("bounds"))))
            words = [inner.get(name, "").strip() for inner in element.iter() for name in ("content-desc", "text")]
            label = next((word for word in words if word not in ("", "ON", "OFF")), None)
            if label and box.area and box.top < size[1] and box.left < size[0]:
                yield label, box


def lost_controls(xml, screen):
    """Those whose words the listing does not have at their place."""
    shown = [element for element in screen.elements if element.place == "visible"]
    return [
        label
        for label, box in labelled_controls(xml, screen.size)
        if not any(box.holds(e.box.center) and fold(label) in fold(f"{e.label} {e.value or ''}") for e in shown)
    ]
