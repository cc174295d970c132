"""Screens drawn in a few lines. Rows and lines run across; everything else runs down."""

from longtap.core.screen import Box, Element, Group, Screen

WIDTH, HEIGHT = 100, 20


def thing(role):
    return lambda label="", ref=None, states=(), **fields: ("element", role, label, ref, frozenset(states), fields)


def holder(kind):
    return lambda *parts, **fields: ("group", kind, parts, fields)


button, link, field, checkbox, heading, text, item = map(
    thing, ["button", "link", "field", "checkbox", "heading", "text", "item"]
)
table, listing, row, cell, header_cell, section, dialog, line, box = map(
    holder, ["table", "list", "row", "cell", "header_cell", "section", "dialog", "line", "box"]
)


def sketch(*parts, page="p"):
    """A plain string is a text. Refs start with `page` unless given."""
    elements, groups = [], []

    def draw(part, parent, left, top):
        part = text(part) if isinstance(part, str) else part
        if part[0] == "element":
            _, role, label, ref, states, fields = part
            outline = Box(left, top, left + WIDTH - 10, top + HEIGHT - 2)
            ref = ref or f"{page}{len(elements)}"
            elements.append(Element(ref, role, label, outline, states=states, group=parent, **fields))
            return left + WIDTH, top + HEIGHT
        _, kind, children, fields = part
        index = len(groups)
        groups.append(None)
        right, bottom = left + (0 if children else WIDTH), top
        for child in children:
            corner = draw(child, index, *((right, top) if kind in ("row", "line") else (left, bottom)))
            right, bottom = max(right, corner[0]), max(bottom, corner[1])
        groups[index] = Group(f"{page}g{index}", kind, Box(left, top, right, bottom), parent, **fields)
        return right, bottom

    top = 0
    for part in parts:
        top = draw(part, None, 0, top)[1]
    return Screen("app", (1000, 800), tuple(elements), tuple(groups))
