"""`anthropic:NAME`: Anthropic's own API, which unlike its OpenAI-compatible one caches prompts."""

from io import BytesIO
from typing import Any

import msgspec
from msgspec import Struct

from longtap.core.model import Image, Reply, Request, Usage
from longtap.models.endpoint import Library, Vendor
from longtap.models.hosted import Answer, Body, HostedModel
from longtap.models.parts import base64_text, joined_parts, media_type
from longtap.models.refusals import declined

MESSAGES = Library("anthropic", "AsyncAnthropic", "/v1/messages", ("X-Api-Key", ""))
# No model looks at a longer side than the first. Beyond `_FEW_IMAGES`, the API refuses one longer than the second.
_LONGEST_SIDE, _LONGEST_SIDE_OF_MANY, _FEW_IMAGES = 2576, 2000, 20
_MOST_IMAGE_BYTES = 3_750_000
"""5 MB in base64."""


class _Block(Struct):
    type: str
    text: str = ""


class _Counts(Struct):
    input_tokens: int = 0
    """Only those that were neither read from the cache nor written to it."""
    output_tokens: int = 0
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None


class _StopDetails(Struct):
    category: str | None = None
    explanation: str | None = None


class _Message(Struct):
    content: list[_Block]
    stop_reason: str | None = None
    stop_details: _StopDetails | None = None
    usage: _Counts | None = None


class AnthropicModel(HostedModel):
    vendor = Vendor("anthropic", "https://api.anthropic.com", MESSAGES)

    def _body(self, request: Request) -> Body:
        parts = joined_parts(request)
        side = _LONGEST_SIDE_OF_MANY if sum(isinstance(part, Image) for part in parts) > _FEW_IMAGES else _LONGEST_SIDE
        message = {"role": "user", "content": [_content(part, side) for part in parts]}
        body = {"model": self._model, "max_tokens": request.max_tokens, "messages": [message]}
        if request.system:
            body["system"] = [{"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}]
        return body

    def _read(self, payload: bytes, request: Request) -> Answer:
        message = msgspec.json.decode(payload, type=_Message)
        if message.stop_reason == "refusal":
            details = message.stop_details or _StopDetails()
            raise declined(self.name, details.category, details.explanation)
        counts = message.usage or _Counts()
        cached = counts.cache_read_input_tokens or 0
        sent = counts.input_tokens + cached + (counts.cache_creation_input_tokens or 0)
        text = "".join(block.text for block in message.content if block.type == "text")
        cut_off = message.stop_reason in ("max_tokens", "model_context_window_exceeded")
        reasoned = any(block.type.endswith("thinking") for block in message.content)
        return Answer(Reply(text, Usage(sent, cached, counts.output_tokens), cut_off), reasoned)


def _content(part: str | Image, longest_side: int) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    image = _fitted(part, longest_side)
    return {"type": "image", "source": {"type": "base64", "media_type": media_type(image), "data": base64_text(image)}}


def _fitted(image: Image, longest_side: int) -> Image:
    import PIL.Image

    with PIL.Image.open(BytesIO(image.data)) as picture:
        if max(picture.size) <= longest_side and len(image.data) <= _MOST_IMAGE_BYTES:
            return image
        picture.thumbnail((longest_side, longest_side))
        picture.convert("RGB").save(smaller := BytesIO(), "JPEG", quality=85)
    return Image(smaller.getvalue())


create = AnthropicModel
