"""A screen at the size that its encoder takes."""

from io import BytesIO

SIDE = 224


def thumbnail(image: bytes) -> bytes:
    """Raises `OSError` if it is not a picture."""
    from PIL import Image

    small = BytesIO()
    Image.open(BytesIO(image), formats=("JPEG", "PNG")).convert("RGB").resize((SIDE, SIDE)).save(small, "JPEG")
    return small.getvalue()
