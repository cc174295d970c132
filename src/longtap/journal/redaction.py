"""Takes secrets out of a screen before it is stored or shown to a model."""

import io
from collections.abc import Iterable

from msgspec import structs

from longtap.core.screen import Box, Element, Screen
from longtap.core.secrets import Secrets

_MARGIN = 2


def redact(screen: Screen, secrets: Secrets) -> Screen:
    if not secrets:
        return screen
    boxes = [element.box for element in showing_secrets(screen.elements, secrets)]
    return structs.replace(secrets.hide(screen), image=blank(screen, boxes))


def showing_secrets(elements: Iterable[Element], secrets: Secrets) -> list[Element]:
    """A button's own text may be only one of its aliases."""
    return [e for e in elements if any(map(secrets.names_in, (e.label, e.value or "", *e.aliases)))]


def blank(screen: Screen, boxes: list[Box]) -> bytes | None:
    if not boxes or screen.image is None:
        return screen.image
    from PIL import Image, ImageDraw

    image = Image.open(io.BytesIO(screen.image)).convert("RGB")
    scale = image.width / screen.size[0]
    draw = ImageDraw.Draw(image)
    for left, top, right, bottom in boxes:
        sides = (left - _MARGIN, top - _MARGIN, max(left, right) + _MARGIN, max(top, bottom) + _MARGIN)
        draw.rectangle([side * scale for side in sides], fill="black")
    output = io.BytesIO()
    image.save(output, "JPEG", quality=80)
    return output.getvalue()
