"""A recorded episode, in the one form that every data set is read into, for scoring and for training."""

from collections.abc import Callable
from io import BytesIO
from typing import Literal

import PIL.Image
from msgspec import Struct, structs

from longtap.core.errors import InputError
from longtap.core.screen import Box, Direction, Element, Screen

# "other" is an action that no data set records, such as a hover. It matches nothing.
MoveKind = Literal[
    "tap", "long press", "type", "choose", "scroll", "open", "back", "home", "enter", "recents", "wait", "done",
    "give up", "other",
]  # fmt: skip
POINTING: frozenset[MoveKind] = frozenset({"tap", "long press"})
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}

type Size = tuple[int, int]
type Spot = tuple[float, float]
type Area = tuple[float, float, float, float]
"""Left, top, right, bottom."""


class Move(Struct, frozen=True, omit_defaults=True):
    """One action, recorded or predicted."""

    kind: MoveKind
    point: Spot | None = None
    text: str = ""
    direction: Direction | None = None
    """The side that a scroll reveals, which is against the finger's motion."""

    def rescaled(self, old: Size, new: Size) -> Move:
        return structs.replace(self, point=self.point and rescale(self.point, old, new))


class Sighting(Struct, frozen=True):
    """A frame of one of longtap's own runs."""

    screen: Callable[[], Screen]
    action: str = ""
    """What led to it, as the history words it."""


class RecordedStep(Struct, frozen=True):
    """A screen, and what was done on it."""

    move: Move
    image: Callable[[], bytes]
    """Loads the screenshot. Scoring never calls it."""
    grid: Size | None = None
    """The size on which the data set gives points and boxes, such as 1000 by 1000. None is the screenshot's pixels."""
    number: int = 0
    """Its place in the whole recording, from 0. Some conversions leave steps out."""
    instruction: str = ""
    """This one step in words. It gives the answer away, so only a low-level benchmark shows it."""
    targets: tuple[Area, ...] = ()
    """The boxes of what was aimed at."""
    elements: tuple[Element, ...] = ()
    sightings: tuple[Sighting, ...] = ()
    """In longtap's own runs: the frames since the step before. The move was made on the last."""
    lines: str = ""
    """In longtap's own runs: the move as a reply words it."""

    def screen(self, with_elements: bool = True) -> Screen:
        """In the screenshot's pixels, unless it is of longtap's own run."""
        if self.sightings:
            return self.sightings[-1].screen()
        image = self.image()
        size = size_of(image)
        grid = self.grid or size

        def placed(element: Element) -> Element:
            corners = (*rescale(element.box[:2], grid, size), *rescale(element.box[2:], grid, size))
            return structs.replace(element, box=Box(*map(round, corners)))

        return Screen("screen", size, tuple(map(placed, self.elements)) if with_elements else (), image=image)


class Episode(Struct, frozen=True):
    id: str
    task: str
    """The whole goal. It is empty in a file that has step instructions alone."""
    steps: tuple[RecordedStep, ...]
    groups: tuple[str, ...] = ()
    """The parts of the data set that it is also reported under, such as "mobile/icon"."""
    notes: tuple[str, ...] = ()
    """What the reader had to assume. Every result repeats them."""


def rescale(point: Spot, old: Size, new: Size) -> Spot:
    return point if old == new else (point[0] * new[0] / old[0], point[1] * new[1] / old[1])


def holds(area: Area, point: Spot) -> bool:
    return area[0] <= point[0] <= area[2] and area[1] <= point[1] <= area[3]


def centre(area: Area) -> Spot:
    return (area[0] + area[2]) / 2, (area[1] + area[3]) / 2


def swipe(start: Spot, end: Spot) -> Move:
    """The scroll that a finger makes, along the axis on which it goes further."""
    across, down = end[0] - start[0], end[1] - start[1]
    if abs(across) > abs(down):
        return Move("scroll", direction="right" if across < 0 else "left")
    return Move("scroll", direction="down" if down < 0 else "up")


def size_of(image: bytes) -> Size:
    try:
        with PIL.Image.open(BytesIO(image), formats=("PNG", "JPEG")) as picture:
            return picture.size
    except (OSError, PIL.Image.DecompressionBombError) as error:
        raise InputError("A screenshot of the data set is not a PNG or JPEG file that can be read.") from error
