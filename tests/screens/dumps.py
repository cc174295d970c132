"""Writes small uiautomator dumps."""

from xml.sax.saxutils import quoteattr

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
