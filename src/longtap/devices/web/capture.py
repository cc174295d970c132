"""Reading a tab: the listing of each of its documents, joined into one, and a screenshot."""

import asyncio
from base64 import b64decode

from msgspec import Struct
from msgspec.structs import replace

from longtap.core.listing import quoted
from longtap.core.picture import in_picture
from longtap.core.screen import Box, Direction, Element, Group, Point, Screen
from longtap.core.sites import site_of
from longtap.devices.web.tab import Tab
from longtap.devices.web.world import DocumentGoneError, RefusedError, World

FRAME_LIMIT = 3.0
"""Seconds. One stuck advert must not make the whole page unreadable."""
JPEG_QUALITY = 70


class View(Struct):
    """Where a frame's document lies in the top one, and the part of the screen that shows it."""

    x: float
    y: float
    scale: float
    clip: Box


class FrameSlot(Struct):
    ref: str
    name: str
    box: Box
    view: View
    position: int
    """How many elements come before the frame."""
    group: int | None = None


class Listing(Struct):
    """What walk.js returns."""

    document: str
    url: str
    title: str
    size: tuple[int, int]
    elements: list[Element]
    groups: list[Group]
    frames: list[FrameSlot]
    more: frozenset[Direction]
    whole: bool
    hosts: int
    """How many elements may hide a closed shadow root."""
    passed: list[str | Point]
    """What came and went since the last action: a message, or the place of a control that flashed."""
    unread_frames: int = 0


def note_passing(screen: Screen, passed: list[str | Point]) -> Screen:
    told = "; ".join(
        f"{quoted(each)} showed" if isinstance(each, str) else f"a flash at {tuple(in_picture(each, screen))}"
        for each in passed
    )
    return replace(screen, notes=(*screen.notes, f"Since the last action, in order: {told}.")) if told else screen


async def screenshot(tab: Tab) -> bytes:
    shot = await tab.main.send("Page.captureScreenshot", format="jpeg", quality=JPEG_QUALITY, optimizeForSpeed=True)
    return b64decode(shot["data"])


async def list_document(tab: Tab, world: World, view: View | None = None, *, everything: bool) -> Listing:
    listing = await world.call(Listing, "capture", everything, view)
    while listing.hosts and await world.open_closed_roots():
        listing = await world.call(Listing, "capture", everything, view)
    tab.documents[listing.document] = world
    inner = await asyncio.gather(*(_list_frame(tab, world, slot, everything) for slot in listing.frames))
    for slot, frame in reversed(list(zip(listing.frames, inner, strict=True))):
        if frame:
            _splice(listing, slot, frame)
        else:
            listing.unread_frames += 1
    return listing


async def _list_frame(tab: Tab, outer: World, slot: FrameSlot, everything: bool) -> Listing | None:
    # The second try finds the frame anew, in case it has just moved to another process.
    for _ in range(2):
        try:
            async with asyncio.timeout(FRAME_LIMIT):
                world = await tab.world_in_frame(outer, slot.ref)
                listing = await list_document(tab, world, slot.view, everything=everything)
                await _mark_covered(outer, slot, listing, everything)
                return listing
        except DocumentGoneError, RefusedError:
            tab.drop_frame(slot.ref)
        except TimeoutError:
            break
    return None


async def _mark_covered(outer: World, slot: FrameSlot, listing: Listing, everything: bool) -> None:
    """A frame cannot see what the document around it lays on top."""
    view = slot.view

    def point_in_frame(box: Box) -> tuple[float, float]:
        x, y = Box(
            *map(max, box[:2], view.clip[:2], strict=True), *map(min, box[2:], view.clip[2:], strict=True)
        ).center
        return (x - view.x) / view.scale, (y - view.y) / view.scale

    visible = [element for element in listing.elements if element.place == "visible"]
    clear = await outer.call(list[bool], "uncoveredInFrame", slot.ref, [point_in_frame(each.box) for each in visible])
    covered = {element.ref for element, is_clear in zip(visible, clear, strict=True) if not is_clear}
    if everything:
        listing.elements = [replace(e, place="covered") if e.ref in covered else e for e in listing.elements]
    elif covered:
        listing.elements = [element for element in listing.elements if element.ref not in covered]
        listing.whole = False


def _splice(listing: Listing, slot: FrameSlot, frame: Listing) -> None:
    """Put a frame's content in its place, inside a group that scrolls the frame."""
    root = len(listing.groups)

    def moved(group: int | None) -> int:
        return root if group is None else root + 1 + group

    listing.groups.append(Group(f"{frame.document}.page", "box", slot.box, slot.group, frame.more))
    listing.groups += [replace(group, parent=moved(group.parent)) for group in frame.groups]
    elements = [replace(element, group=moved(element.group)) for element in frame.elements]
    site = site_of(frame.url)
    elements = [replace(e, site=e.site or site) if e.role == "field" else e for e in elements]
    if len(elements) == 1 and elements[0].role == "field" and slot.name:
        # An editor that fills a frame is called what the page around it calls the frame.
        editor = elements[0]
        elements = [replace(editor, label=slot.name, aliases=tuple(filter(None, (editor.label, *editor.aliases))))]
    listing.elements[slot.position : slot.position] = elements
    listing.whole &= frame.whole
    listing.unread_frames += frame.unread_frames
