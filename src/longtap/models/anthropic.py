"""`anthropic:NAME`: Anthropic's own API, which unlike its OpenAI-compatible one caches prompts."""

from typing import Any

import msgspec
from msgspec import Struct

from longtap.core.model import Image, Reply, Request, Usage
from longtap.models.endpoint import Library, Vendor
from longtap.models.hosted import Answer, Body, HostedModel
from longtap.models.parts import base64_text, joined_parts, media_type
from longtap.models.refusals import declined

MESSAGES = Library("anthropic", "AsyncAnthropic", "/v1/messages", ("X-Api-Key", ""))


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
        message = {"role": "user", "content": [_content(part) for part in joined_parts(request)]}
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


def _content(part: str | Image) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image", "source": {"type": "base64", "media_type": media_type(part), "data": base64_text(part)}}


create = AnthropicModel
