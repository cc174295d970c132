"""A saved hierarchy dump or screenshot as the screen that the agent would see."""

import warnings
from io import BytesIO
from pathlib import Path

from longtap.core.errors import InputError, LongtapError, MissingExtraError
from longtap.core.screen import Screen
from longtap.tables import decode_text

MOST_BYTES = 30_000_000
MOST_DUMP_BYTES = 8_000_000
LONGEST_SIDE = 8_000
MOST_PIXELS = 25_000_000
_PICTURES = {b"\x89PNG": "PNG", b"\xff\xd8\xff": "JPEG", b"RIFF": "WEBP"}


def look_at_file(path: str | Path) -> Screen:
    """The file's content, not its name, tells a uiautomator dump from a PNG, JPEG or WebP picture."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"it is over the limit of {MOST_BYTES // 10**6} MB")
        return _screenshot(data) if data.startswith(tuple(_PICTURES)) else _dump(data)
    except MissingExtraError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from error
    except LongtapError as error:
        cause = str(error).rstrip(".")
        raise InputError(f"Cannot read {path}: {cause[:1].lower()}{cause[1:]}.") from error


def _dump(data: bytes) -> Screen:
    from longtap.devices.android.hierarchy import in_view, read_hierarchy

    if len(data) > MOST_DUMP_BYTES:
        raise InputError(f"it is no PNG, JPEG or WebP picture, and a dump has at most {MOST_DUMP_BYTES // 10**6} MB")
    return in_view(read_hierarchy(decode_text(data)))


def _screenshot(data: bytes) -> Screen:
    from PIL import Image, ImageOps

    from longtap.devices import ocr

    limits = f"the limits are {LONGEST_SIDE:,} pixels a side and {MOST_PIXELS // 10**6} million in all"
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(BytesIO(data), formats=tuple(_PICTURES.values()))
        width, height = picture.size
        if max(width, height) > LONGEST_SIDE or width * height > MOST_PIXELS:
            raise InputError(f"it is {width} by {height} pixels, and {limits}")
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise InputError(f"it is too large: {limits}") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError("the picture is cut off or damaged") from error
    if not ocr.is_installed():
        raise MissingExtraError("Reading a screenshot", "ocr")
    flat = BytesIO()
    Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).save(flat, "PNG", compress_level=1)
    return ocr.with_drawn_text(Screen("screenshot", upright.size, (), image=flat.getvalue()))
