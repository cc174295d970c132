"""Takes secrets out of a screen before it is stored or shown to a model."""

import io

from msgspec import structs

from longtap.core.screen import Box, Screen
from longtap.core.secrets import Secrets


def redact(screen: Screen, secrets: Secrets) -> Screen:
    hidden = secrets.hide(screen)
    showing = [
        real.box
        for real, element in zip(screen.elements, hidden.elements, strict=True)
        if (real.label, real.value) != (element.label, element.value)
    ]
    if not showing or screen.image is None:
        return hidden
    return structs.replace(hidden, image=_blank(screen.image, screen.size, showing))


def _blank(data: bytes, size: tuple[int, int], boxes: list[Box]) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.open(io.BytesIO(data)).convert("RGB")
    scale = image.width / size[0]
    draw = ImageDraw.Draw(image)
    for box in boxes:
        draw.rectangle([side * scale for side in box], fill="black")
    output = io.BytesIO()
    image.save(output, "JPEG", quality=80)
    return output.getvalue()
