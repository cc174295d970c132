"""What the models behind HTTP share. The vendors' libraries connect and retry, honouring Retry-After."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

import msgspec
from msgspec.structs import replace

from longtap.core.errors import ModelError
from longtap.core.model import Image, Reply, Request, Usage, estimate_tokens
from longtap.models.endpoint import Vendor, find_endpoint
from longtap.models.refusals import Refusal, explain
from longtap.models.tokens import estimate_request_tokens

_CONNECT_SECONDS = 10
_TIMEOUTS_PER_CALL = 3
_REASONING_TOKENS = 16_000


class Answer(NamedTuple):
    reply: Reply
    reasoned: bool
    """True if hidden reasoning used some of the token limit."""


class HostedModel(ABC):
    vendor: ClassVar[Vendor]
    client_class: ClassVar[str]
    key_header: ClassVar[tuple[str, str]]
    """The header's name, and what stands before the key in it."""

    def __init__(self, name: str, base_url: str | None) -> None:
        self.name = f"{self.vendor.prefix}:{name}"
        self._model = name
        self._endpoint = find_endpoint(self.vendor, base_url)
        self._client: Any = None
        self._reasoning_room = 0

    @abstractmethod
    def _body(self, request: Request) -> dict[str, Any]: ...

    @abstractmethod
    def _read(self, payload: bytes) -> Answer: ...

    def _adapt(self, refusal: Refusal) -> bool:
        """Change what `_body` sends if the server named a parameter that it does not take, and say so."""
        return False

    async def complete(self, request: Request) -> Reply:
        reply, reasoned = await self._ask(request, self._reasoning_room)
        if reply.cut_off and reasoned and not self._reasoning_room:
            # `max_tokens` is meant for the visible reply. If the server has no more room, the cut-off one stands.
            with suppress(ModelError):
                longer, _ = await self._ask(request, _REASONING_TOKENS)
                self._reasoning_room = _REASONING_TOKENS
                return replace(longer, usage=reply.usage + longer.usage)
        return reply

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.close()

    async def _ask(self, request: Request, extra_tokens: int) -> Answer:
        request = replace(request, max_tokens=request.max_tokens + extra_tokens)
        while True:
            try:
                reply, reasoned = await self._post(self._body(request))
            except Refusal as refusal:
                if self._adapt(refusal):
                    continue
                sent_images = any(isinstance(part, Image) for part in request.parts)
                # Not chained: the library's own error may quote the key.
                raise explain(refusal, self.name, self._endpoint, sent_images) from None
            if not reply.usage.input_tokens:
                guess = Usage(estimate_request_tokens(request), 0, estimate_tokens(reply.text), estimated=True)
                reply = replace(reply, usage=guess)
            return Answer(reply, reasoned)

    async def _post(self, body: dict[str, Any]) -> Answer:
        # The import takes about a second, which a run that replays learned steps never has to pay.
        sdk = import_module(self.vendor.prefix) if self._client else await self._connect()
        url, timeout = self._endpoint.url, self._endpoint.timeout
        # A redirect would carry the screen, and in some headers the key, to a server that the user did not name.
        options = {"headers": self._headers(sdk.Omit()), "follow_redirects": False}
        try:
            async with asyncio.timeout(timeout * _TIMEOUTS_PER_CALL):
                payload: bytes = await self._client.post(self.vendor.path, body=body, cast_to=bytes, options=options)
        except sdk.APIStatusError as error:
            raise Refusal(error.status_code, error.response.text, error.response.headers.get("retry-after")) from None
        except (sdk.APITimeoutError, TimeoutError):
            hint = f"LONGTAP_MODEL_TIMEOUT sets the seconds to wait, now {timeout:g}."
            raise ModelError(f"The call to {self.name} at {url} timed out. {hint}") from None
        except sdk.APIConnectionError as error:
            reason = str(error.__cause__ or "") or "the connection was lost"
            raise ModelError(f"Cannot reach the model server at {url}: {reason}") from None
        try:
            return self._read(payload)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise Refusal(200, payload.decode(errors="replace")) from None

    async def _connect(self) -> Any:
        sdk = await asyncio.to_thread(import_module, self.vendor.prefix)
        endpoint = self._endpoint
        self._client = self._client or getattr(sdk, self.client_class)(
            api_key="given in _headers",  # Left empty, it would be looked for in the environment.
            base_url=endpoint.url,
            max_retries=endpoint.retries,
            timeout=sdk.Timeout(endpoint.timeout, connect=min(endpoint.timeout, _CONNECT_SECONDS)),
        )
        return sdk

    def _headers(self, omit: object) -> dict[str, object]:
        name, scheme = self.key_header
        key = self._endpoint.key
        withheld = (*self._endpoint.withheld_headers, *(() if key else ("Authorization",)))
        return dict.fromkeys(withheld, omit) | {name: scheme + key if key else omit}
