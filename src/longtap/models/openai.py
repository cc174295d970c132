"""`openai:NAME`: OpenAI, and any server with its chat completions API."""

import re
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from longtap.core.errors import ContextTooLongError
from longtap.core.model import Image, Reply, Request, Usage
from longtap.models.endpoint import Library, Vendor
from longtap.models.hosted import Answer, Body, HostedModel
from longtap.models.parts import base64_text, joined_parts, media_type
from longtap.models.refusals import Refusal, declined
from longtap.models.tokens import estimate_request_tokens

CHAT_COMPLETIONS = Library(
    "openai",
    "AsyncOpenAI",
    "/chat/completions",
    ("Authorization", "Bearer "),
    ("OpenAI-Organization", "OpenAI-Project"),
)
_FIRST_WITH_CACHE_MARKS = (5, 6)
_LIMIT_TOO_HIGH = re.compile(r"max_(completion_|new_)?tokens|maximum context length", re.I)


class _Piece(Struct):
    type: str
    text: str = ""


class _Function(Struct):
    name: str
    arguments: str


class _ToolCall(Struct):
    function: _Function


class _Message(Struct):
    content: str | list[_Piece] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    tool_calls: list[_ToolCall] | None = None

    @property
    def text(self) -> str:
        pieces = [_Piece("text", self.content)] if isinstance(self.content, str) else self.content or []
        # Ollama takes a GUI model's action out of the text, though no tool was offered.
        calls = (each.function for each in self.tool_calls or ())
        return "".join(piece.text for piece in pieces if piece.type == "text") + "".join(
            f'<tool_call>{{"name": "{call.name}", "arguments": {call.arguments}}}</tool_call>' for call in calls
        )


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
    system_fingerprint: str | None = None


class OpenAIModel(HostedModel):
    vendor = Vendor("openai", "https://api.openai.com/v1", CHAT_COMPLETIONS)

    def __init__(self, name: str, base_url: str | None) -> None:
        super().__init__(name, base_url)
        is_openai = self._endpoint.url == OpenAIModel.vendor.url
        # OpenAI's reasoning models refuse the old name, and some other servers silently ignore the new one.
        self._limit_name = "max_completion_tokens" if is_openai else "max_tokens"
        self._sampling = {"temperature": 0}
        self._marks_cache = is_openai and _gpt_version(name) >= _FIRST_WITH_CACHE_MARKS

    def _body(self, request: Request) -> Body:
        parts = joined_parts(request)
        # Servers for text-only models may take nothing but a string.
        content = parts[0] if len(parts) == 1 and isinstance(parts[0], str) else [_content(part) for part in parts]
        body: Body = {"model": self._model, self._limit_name: request.max_tokens, **self._sampling}
        prefix: object = request.system
        if self._marks_cache:
            # Left alone, these models charge extra to cache each whole request, which is never sent again.
            body["prompt_cache_options"] = {"mode": "explicit"}
            prefix = [_content(request.system) | {"prompt_cache_breakpoint": {"mode": "explicit"}}]
        system = [{"role": "system", "content": prefix}] if request.system else []
        return body | {"messages": [*system, {"role": "user", "content": content}]}

    def _amended(self, body: Body, refusal: Refusal) -> Body | None:
        if refusal.status != 400:
            return None
        if "max_tokens" in body and "'max_completion_tokens' instead" in refusal.body:
            self._limit_name = "max_completion_tokens"
            return _without(body, "max_tokens") | {self._limit_name: body["max_tokens"]}
        if "temperature" in body and "temperature" in refusal.body.lower():
            self._sampling = {}
            return _without(body, "temperature")
        limit = next((name for name in ("max_tokens", "max_completion_tokens") if name in body), None)
        # vLLM counts the limit against the context. With none, a reply gets the room that is left, which is less.
        return _without(body, limit) if limit and _LIMIT_TOO_HIGH.search(refusal.body) else None

    def _late_status(self, payload: bytes) -> int | None:
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            match msgspec.json.decode(payload):
                case {"error": {"code": int(code)}} | {"choices": [{"error": {"code": int(code)}}]}:
                    return code if 400 <= code < 600 else None
                case {"choices": [{"finish_reason": "error" | "abort"}]}:
                    return 502
        return None

    def _read(self, payload: bytes, request: Request) -> Answer:
        completion = msgspec.json.decode(payload, type=_Completion, strict=False)
        choice, counts = completion.choices[0], completion.usage or _Counts()
        message, text = choice.message, choice.message.text
        if message.refusal or choice.finish_reason in ("content_filter", "refusal"):
            raise declined(self.name, message.refusal or choice.finish_reason)
        cached = (counts.prompt_tokens_details or _Details()).cached_tokens
        hidden = (counts.completion_tokens_details or _Details()).reasoning_tokens
        usage = Usage(counts.prompt_tokens or 0, cached or 0, counts.completion_tokens or 0)
        if completion.system_fingerprint == "fp_ollama":
            _require_whole_prompt(request, usage.input_tokens)
        reasoned = bool(hidden or message.reasoning or message.reasoning_content or text.startswith("<think>"))
        return Answer(Reply(text, usage, choice.finish_reason == "length"), reasoned)


def _gpt_version(name: str) -> tuple[int, int]:
    found = re.match(r"gpt-(\d+)(?:\.(\d+))?", name)
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def _without(body: Body, name: str) -> Body:
    return {key: value for key, value in body.items() if key != name}


def _require_whole_prompt(request: Request, counted: int) -> None:
    """Ollama says nothing when it cuts a prompt's start, but then counts its whole context, or half of it and two."""
    if counted >= 2048 and counted % 2048 in (0, 2) and estimate_request_tokens(request) > 1.5 * counted:
        raise ContextTooLongError(
            f"Ollama cut the request to {counted} tokens to fit its context. Start it with a larger "
            "OLLAMA_CONTEXT_LENGTH, such as 32768."
        )


def _content(part: str | Image) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image_url", "image_url": {"url": f"data:{media_type(part)};base64,{base64_text(part)}"}}


create = OpenAIModel
