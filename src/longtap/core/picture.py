"""The screenshot as a model is shown it. A `Target`'s point is in its pixels, and an `Action`'s in the screen's.

A server shrinks a larger image, and the model then gives points on an image whose size nobody stated.
"""

from functools import lru_cache
from io import BytesIO

from longtap.core.model import Image
from longtap.core.screen import Point, Screen

LONGER_SIDE = 1568
"""The lowest of Anthropic's limits. With the next, it also keeps an image to their 1,568 patches of 28 pixels."""
SHORTER_SIDE = 768
"""The limit of OpenAI's models that cut an image into tiles."""


def picture_size(screen: Screen) -> tuple[int, int]:
    width, height = screen.size
    ratio = max(1, max(width, height) / LONGER_SIDE, min(width, height) / SHORTER_SIDE)
    return max(1, round(width / ratio)), max(1, round(height / ratio))


def picture_of(screen: Screen) -> Image | None:
    return _resized(screen.image, picture_size(screen)) if screen.image else None


def on_screen(point: Point, screen: Screen) -> Point:
    return _scaled(point, picture_size(screen), screen.size)


def in_picture(point: Point, screen: Screen) -> Point:
    return _scaled(point, screen.size, picture_size(screen))


def _scaled(point: Point, old: tuple[int, int], new: tuple[int, int]) -> Point:
    return Point(round(point.x * new[0] / old[0]), round(point.y * new[1] / old[1]))


@lru_cache(maxsize=32)
def _resized(data: bytes, size: tuple[int, int]) -> Image:
    import PIL.Image

    with PIL.Image.open(BytesIO(data)) as whole:
        if whole.size == size:
            return Image(data)
        whole.convert("RGB").resize(size).save(resized := BytesIO(), "JPEG", quality=85)
    return Image(resized.getvalue())
