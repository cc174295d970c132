"""The lines of text in a picture. The models come with the package, and run on this machine."""

import math
import os
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from PIL import Image, ImageStat

from longtap.core.screen import Box

_MOST_PIXELS = 1_500_000
"""A larger picture is scaled down. Time grows with the area, and large screens have large letters."""
_LEAST_SIDE = 64
_LEAST_CONTRAST = 24


class Line(NamedTuple):
    text: str
    box: Box


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def is_blank(picture: Image.Image) -> bool:
    return all(high - low < _LEAST_CONTRAST for low, high in ImageStat.Stat(picture).extrema)


def read_lines(picture: Image.Image) -> list[Line]:
    """`picture` is RGB. One that was read lately costs nothing."""
    scale = min(1.0, math.sqrt(_MOST_PIXELS / (picture.width * picture.height)))
    width, height = (max(1, round(side * scale)) for side in picture.size)
    # The engine blows a thin strip up until it is thick enough, whatever its length.
    sheet = Image.new("RGB", (max(width, _LEAST_SIDE), max(height, _LEAST_SIDE)), picture.getpixel((0, 0)))
    sheet.paste(picture.resize((width, height)))
    lines = _read(sheet.size, sheet.tobytes())
    return [Line(text, Box(*(round(side / scale) for side in box))) for text, box in lines]


@lru_cache(maxsize=8)
def _read(size: tuple[int, int], pixels: bytes) -> tuple[Line, ...]:
    found = _engine()(Image.frombytes("RGB", size, pixels))
    if not getattr(found, "txts", None):
        return ()
    return tuple(
        Line(" ".join(text.split()), Box(*map(int, corners.min(axis=0)), *map(int, corners.max(axis=0))))
        for text, score, corners in zip(found.txts, found.scores, found.boxes, strict=True)
        if score >= _least_score(text.strip())
    )


def _least_score(text: str) -> float:
    """An icon is often read as one character, most often a Chinese one."""
    return 0.8 if len(text) > 1 else 0.9 if text.isascii() else 0.99


@cache
def _engine() -> Any:
    # ONNX Runtime reports to its makers unless this is set before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    # Text on a screen is never upside down, and the picture already has the size to be read at.
    sizes = {"Global.max_side_len": 10_000, "Det.limit_type": "max", "Det.limit_side_len": 10_000}
    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False, **sizes})
