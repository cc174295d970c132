"""What the agent needs from a model."""

import math
from typing import Protocol

from msgspec import Struct


class Image(Struct, frozen=True):
    data: bytes
    """A JPEG or PNG."""


class Request(Struct, frozen=True):
    """One call. There is no conversation: each request is a fresh view of the run."""

    system: str
    """The same for every call of its kind, so that servers can cache it."""
    parts: tuple[str | Image, ...]
    max_tokens: int = 4096


class Usage(Struct, frozen=True, omit_defaults=True):
    input_tokens: int = 0
    """All input, cached or not."""
    cached_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    """True if a server reported no counts, so that they were worked out from the request's size."""

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.input_tokens + other.input_tokens,
            self.cached_tokens + other.cached_tokens,
            self.output_tokens + other.output_tokens,
            self.estimated or other.estimated,
        )


class Reply(Struct, frozen=True):
    text: str
    usage: Usage = Usage()
    cut_off: bool = False
    """True if the reply ran into `max_tokens`."""


class Model(Protocol):
    @property
    def name(self) -> str:
        """`PROVIDER:NAME`, for the journal."""

    async def complete(self, request: Request) -> Reply:
        """Raises `ModelError` when retries are spent or cannot help."""

    async def close(self) -> None:
        """Release connections or weights."""


def estimate_tokens(text: str) -> int:
    """A tokenizer's count, roughly: a token for 3.5 ASCII characters, two Cyrillic letters or one Chinese character."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return math.ceil(len(text) / 3.5 + extra_bytes / 3)
