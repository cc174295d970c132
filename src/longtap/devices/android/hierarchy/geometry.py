"""Arithmetic on boxes."""

from collections.abc import Iterable, Sequence

from longtap.core.screen import Box

_SLIVER = 8
"""Pixels. A thinner strip cannot be tapped."""


def height(box: Box) -> int:
    return box.bottom - box.top


def width(box: Box) -> int:
    return box.right - box.left


def common(one: Box, other: Box) -> Box:
    """Its area is 0 if they do not meet."""
    return Box(max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3]))


def hull(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def outside(box: Box, obstacle: Box) -> Box | None:
    """The largest part of `box` that lies to one side of `obstacle`."""
    if not common(box, obstacle).area:
        return box
    sides = (
        box._replace(bottom=obstacle.top),
        box._replace(top=obstacle.bottom),
        box._replace(right=obstacle.left),
        box._replace(left=obstacle.right),
    )
    usable = (side for side in sides if min(width(side), height(side)) >= _SLIVER)
    return max(usable, key=lambda side: side.area, default=None)


def tappable_part(box: Box, obstacles: Sequence[Box]) -> Box | None:
    """`box`, cut down until a tap at its centre meets no obstacle."""
    part: Box | None = box
    while part is not None:
        x, y = part.center
        obstacle = next((o for o in obstacles if o[0] <= x < o[2] and o[1] <= y < o[3]), None)
        if obstacle is None:
            break
        part = outside(part, obstacle)
    return part
