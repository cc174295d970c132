"""`openai:NAME`: OpenAI, and any server with its chat completions API."""

from typing import Annotated, Any

import msgspec
from msgspec import Struct

from longtap.core.model import Image, Reply, Request, Usage
from longtap.models.endpoint import Vendor
from longtap.models.hosted import Answer, HostedModel
from longtap.models.parts import base64_text, joined_parts, media_type
from longtap.models.refusals import Refusal


class _Piece(Struct):
    type: str
    text: str = ""


class _Message(Struct):
    content: str | list[_Piece] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Details(Struct):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Counts(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class _Completion(Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _Counts | None = None


class OpenAIModel(HostedModel):
    vendor = Vendor(
        "openai", "https://api.openai.com/v1", "/chat/completions", ("OpenAI-Organization", "OpenAI-Project")
    )
    client_class = "AsyncOpenAI"
    key_header = ("Authorization", "Bearer ")

    def __init__(self, name: str, base_url: str | None) -> None:
        super().__init__(name, base_url)
        # OpenAI's reasoning models refuse the old name, and some other servers silently ignore the new one.
        self._limit_name = "max_completion_tokens" if self._endpoint.url == self.vendor.url else "max_tokens"
        self._sampling = {"temperature": 0}

    def _body(self, request: Request) -> dict[str, Any]:
        parts = joined_parts(request)
        # Servers for text-only models may take nothing but a string.
        content = parts[0] if len(parts) == 1 and isinstance(parts[0], str) else [_content(part) for part in parts]
        system = [{"role": "system", "content": request.system}] if request.system else []
        messages = [*system, {"role": "user", "content": content}]
        return {"model": self._model, "messages": messages, self._limit_name: request.max_tokens, **self._sampling}

    def _adapt(self, refusal: Refusal) -> bool:
        if refusal.status != 400:
            return False
        if self._limit_name == "max_tokens" and "'max_completion_tokens' instead" in refusal.body:
            self._limit_name = "max_completion_tokens"
            return True
        if self._sampling and "temperature" in refusal.body.lower():
            self._sampling = {}
            return True
        return False

    def _read(self, payload: bytes) -> Answer:
        completion = msgspec.json.decode(payload, type=_Completion, strict=False)
        choice, counts = completion.choices[0], completion.usage or _Counts()
        message = choice.message
        content = message.content or message.refusal or ""
        text = content if isinstance(content, str) else "".join(piece.text for piece in content if piece.type == "text")
        cached = (counts.prompt_tokens_details or _Details()).cached_tokens
        hidden = (counts.completion_tokens_details or _Details()).reasoning_tokens
        usage = Usage(counts.prompt_tokens or 0, cached or 0, counts.completion_tokens or 0)
        reasoned = bool(hidden or message.reasoning or message.reasoning_content or text.startswith("<think>"))
        return Answer(Reply(text, usage, choice.finish_reason == "length"), reasoned)


def _content(part: str | Image) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image_url", "image_url": {"url": f"data:{media_type(part)};base64,{base64_text(part)}"}}


create = OpenAIModel
