"""Dialogs that an app shows once, and that can never be seen again."""

from base64 import b64encode
from io import BytesIO

from msgspec import Struct


class Alert(Struct, frozen=True):
    """Shown when `app` is next opened."""

    app: str
    title: str
    lines: tuple[str, ...]
    picture: str = ""
    """Words that are drawn into a photo, and stand nowhere as text."""


def photo_of(words: str) -> str:
    """A data URL."""
    from PIL import Image, ImageDraw, ImageFont

    photo = Image.new("RGB", (544, 300), "#b98d5d")
    pen = ImageDraw.Draw(photo)
    pen.rectangle((0, 120, 544, 180), "#d8b888")
    pen.rounded_rectangle((62, 70, 482, 230), 14, "#fffdf6")
    pen.text((272, 150), words, "#1c1c22", ImageFont.load_default(92), anchor="mm")
    photo.save(stream := BytesIO(), "PNG")
    return f"data:image/png;base64,{b64encode(stream.getvalue()).decode()}"
