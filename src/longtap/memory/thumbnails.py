"""A screen at the size that its encoder takes."""

from io import BytesIO

SIZE = (224, 224)


def thumbnail(image: bytes) -> bytes:
    from PIL import Image

    small = BytesIO()
    Image.open(BytesIO(image)).convert("RGB").resize(SIZE).save(small, "JPEG")
    return small.getvalue()


def is_thumbnail(data: bytes) -> bool:
    from PIL import Image

    try:
        image = Image.open(BytesIO(data), formats=["JPEG"])
        return (image.size, image.mode) == (SIZE, "RGB") and bool(image.load())
    except OSError, Image.DecompressionBombError:
        return False
