"""What can be told of a screenshot without reading it."""

import io

from PIL import Image

_DARKEST_INK = 12
_PIXELS_PER_BYTE = 25
"""A picture of one colour packs tighter than this. Most screens do not, and so need no decoding."""


def size_of(picture: bytes) -> tuple[int, int]:
    return Image.open(io.BytesIO(picture)).size


def is_black(picture: bytes) -> bool:
    """As a secure window is captured. The system's bars at the edges may still show."""
    image = Image.open(io.BytesIO(picture))
    if len(picture) * _PIXELS_PER_BYTE > image.width * image.height:
        return False
    image.draft("L", (image.width // 8, image.height // 8))
    width, height = image.size
    middle = image.crop((width // 12, height // 12, width - width // 12, height - height // 12))
    return not any(middle.convert("L").histogram()[_DARKEST_INK:])
