"""A request's parts in the form that every provider starts from."""

import base64
from itertools import groupby

from longtap.core.model import Image, Request


def joined_parts(request: Request) -> list[str | Image]:
    """Images, with one text between them: chat templates run texts together, and some servers refuse a blank one."""
    parts: list[str | Image] = []
    for is_text, run in groupby(request.parts, lambda part: isinstance(part, str)):
        if not is_text:
            parts.extend(run)
        elif (text := "\n".join(map(str, run))).strip():
            # A page can hold half of an emoji, which neither UTF-8 nor a tokenizer takes.
            parts.append(text.encode(errors="replace").decode())
    return parts


def media_type(image: Image) -> str:
    return "image/png" if image.data.startswith(b"\x89PNG") else "image/jpeg"


def base64_text(image: Image) -> str:
    return base64.b64encode(image.data).decode()
