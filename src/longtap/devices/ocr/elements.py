"""Which parts of a screen are read from its picture, and the elements that come of them."""

from collections import Counter
from hashlib import blake2b
from io import BytesIO
from typing import NamedTuple

from msgspec.structs import replace
from PIL import Image

from longtap.core.errors import DeviceError
from longtap.core.layout import are_level
from longtap.core.screen import Box, Element, Group, Screen
from longtap.core.wording import UNREAD_NOTE
from longtap.core.words import Phrase
from longtap.devices.ocr import engine
from longtap.devices.ocr.engine import Line

_MARK = "ocr:"
_FEW_CONTROLS = 3
_LEAST_SIDE = 8


class Patch(NamedTuple):
    """A part of the screen that is only pixels."""

    ref: str
    """Of the element that it is. Empty for the whole screen."""
    box: Box
    picture: Image.Image


type Reading = dict[str, list[Line]]
"""By the ref of a patch."""


def is_read(part: Element | Group) -> bool:
    return part.ref.startswith(_MARK)


def with_drawn_text(screen: Screen) -> Screen:
    return with_reading(screen, read_patches(screen, patches_of(screen)))


def _bare_areas(screen: Screen) -> dict[str, Box]:
    """The visible canvases that are more than a backdrop. Failing those, a whole screen that has no words."""
    width, height = screen.size
    visible = [element for element in screen.elements if element.place == "visible"]
    drawn = {
        element.ref: Box(
            *map(max, element.box[:2], (0, 0), strict=True), *map(min, element.box[2:], (width, height), strict=True)
        )
        for element in visible
        if "drawn" in element.states
    }
    if not drawn and not any(element.label or element.value for element in visible):
        return {"": Box(0, 0, width, height)}
    return {
        ref: box
        for ref, box in drawn.items()
        if min(box.right - box.left, box.bottom - box.top) >= _LEAST_SIDE and not _is_backdrop(box, visible)
    }


def _is_backdrop(box: Box, elements: list[Element]) -> bool:
    over = [element for element in elements if element.is_control and box.holds(element.box.center)]
    return any(element.role == "field" for element in over) or sum(bool(e.label) for e in over) > _FEW_CONTROLS


def patches_of(screen: Screen) -> list[Patch]:
    if screen.image is None or not (areas := _bare_areas(screen)):
        return []
    try:
        picture = Image.open(BytesIO(screen.image)).convert("RGB")
    except OSError as error:
        raise DeviceError(f"The screenshot cannot be read: {error}.") from error
    across, down = picture.width / screen.size[0], picture.height / screen.size[1]
    return [
        Patch(ref, box, picture.crop((box.left * across, box.top * down, box.right * across, box.bottom * down)))
        for ref, box in areas.items()
    ]


def read_patches(screen: Screen, patches: list[Patch]) -> Reading | None:
    """None if there is something to read and nothing to read it with."""
    patches = [patch for patch in patches if not engine.is_blank(patch.picture)]
    if patches and not engine.is_installed():
        return None
    known = [element for element in screen.elements if element.place == "visible" and element.label]
    reading: Reading = {}
    for patch in patches:
        lines = [Line(text, _placed(box, patch)) for text, box in engine.read_lines(patch.picture)]
        reading[patch.ref] = [line for line in lines if not any(_says(element, line) for element in known)]
        # Canvases may lie over one another.
        known += [Element("", "text", *line) for line in lines]
    return reading


def _placed(box: Box, patch: Patch) -> Box:
    left, top, right, bottom = patch.box
    across, down = (right - left) / patch.picture.width, (bottom - top) / patch.picture.height
    sides = (left + box.left * across, top + box.top * down, left + box.right * across, top + box.bottom * down)
    return Box(*map(round, sides))


def _says(element: Element, line: Line) -> bool:
    """Whether the line is only a picture of what the tree already has."""
    if "drawn" in element.states or not element.box.holds(line.box.center):
        return False
    return element.box.area < 4 * line.box.area or bool(Phrase(line.text).starts([element.label]))


def with_reading(screen: Screen, reading: Reading | None) -> Screen:
    """Each patch's text follows the element that the patch is."""
    if reading is None:
        return replace(screen, notes=(*screen.notes, UNREAD_NOTE))
    if not any(reading.values()):
        return screen
    groups, elements = list(screen.groups), []
    for element in screen.elements:
        elements.append(element)
        if element.ref and (lines := reading.get(element.ref)):
            elements += _arrange(lines, element.ref, element.box, element.group, groups)
    if lines := reading.get(""):
        elements += _arrange(lines, "", Box(0, 0, *screen.size), None, groups)
    return replace(screen, elements=tuple(elements), groups=tuple(groups))


def _arrange(lines: list[Line], ref: str, box: Box, parent: int | None, groups: list[Group]) -> list[Element]:
    """Adds the groups to `groups`. Texts that stand side by side are a row, for `near` and `read table`."""
    bands: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.center.y):
        if bands and are_level(bands[-1][0].box, line.box):
            bands[-1].append(line)
        else:
            bands.append([line])
    has_rows = sum(len(band) > 1 for band in bands) > 1
    groups.append(Group(f"{_MARK}{ref}", "list" if has_rows else "box", box, parent))
    outer, elements, seen = len(groups) - 1, [], Counter[str]()
    for number, band in enumerate(bands):
        group = outer
        if has_rows and len(band) > 1:
            top, bottom = min(line.box.top for line in band), max(line.box.bottom for line in band)
            groups.append(Group(f"{_MARK}{ref}.{number}", "row", Box(box.left, top, box.right, bottom), outer))
            group = len(groups) - 1
        for text, place in sorted(band, key=lambda line: line.box.left):
            seen[text] += 1
            digest = blake2b(f"{ref} {text} {seen[text]}".encode(), digest_size=6).hexdigest()
            elements.append(Element(_MARK + digest, "text", text, place, group=group))
    return elements
