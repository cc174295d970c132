"""uiautomator2's dump has two dots for each character beyond U+FFFF. Asked about single views, it gives them whole."""

import re
from collections.abc import Mapping
from xml.etree import ElementTree

from longtap.core.screen import Box

_JAVA_PATTERN = r"(?s).*[\x{10000}-\x{10FFFF}].*"
WITH_EMOJI = {
    "text": ({"textMatches": _JAVA_PATTERN}, "text"),
    "content-desc": ({"descriptionMatches": _JAVA_PATTERN}, "contentDescription"),
}
"""For an attribute of the dump: the selector of the views that have such a character in it, and its name in a view."""

_BEYOND = re.compile("[\U00010000-\U0010ffff]")


def may_have_lost_emoji(xml: str, attribute: str) -> bool:
    return ".." in xml and re.search(rf""" {attribute}=(?:"[^"]*|'[^']*)\.\.""", xml) is not None


def restore_emoji(xml: str, attribute: str, views: list[tuple[str, Mapping[str, int]]]) -> str:
    """`views` are the whole texts, each with its bounds."""
    if not views:
        return xml
    try:
        root = ElementTree.fromstring(xml)
    except ElementTree.ParseError:
        return xml
    for text, bounds in views:
        dotted, middle = _BEYOND.sub("..", text), Box(*(bounds[side] for side in Box._fields)).center
        for node in root.iter("node"):
            if node.get(attribute) == dotted and Box(*map(int, re.findall(r"-?\d+", node.attrib["bounds"]))).holds(
                middle
            ):
                node.set(attribute, text)
    return ElementTree.tostring(root, "unicode")
