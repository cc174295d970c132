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
_LONGEST_PAUSE = 120
type Body = dict[str, Any]


class Answer(NamedTuple):
    reply: Reply
    reasoned: bool
    """True if hidden reasoning used some of the token limit."""


class HostedModel(ABC):
    vendor: ClassVar[Vendor]

    def __init__(self, name: str, base_url: str | None) -> None:
        self.name = f"{self.vendor.prefix}:{name}"
        self._model = name
        self._endpoint = find_endpoint(self.vendor, base_url)
        self._sdk: Any = None
        self._client: Any = None
        self._reasoning_room = 0

    @abstractmethod
    def _body(self, request: Request) -> Body: ...

    @abstractmethod
    def _read(self, payload: bytes, request: Request) -> Answer: ...

    def _amended(self, body: Body, refusal: Refusal) -> Body | None:
        """What to send instead, if the server named a part of `body` that it does not take."""
        return None

    def _late_status(self, payload: bytes) -> int | None:
        """The HTTP status of a failure that came after the server had sent 200."""
        return None

    async def prepare(self) -> None:
        """Import the vendor's library. That is slow, and a run that replays learned steps never has to."""
        self._sdk = self._sdk or await asyncio.to_thread(import_module, self.vendor.library.module)
        self._client = self._client or self._connect(self._sdk)

    async def complete(self, request: Request) -> Reply:
        room = self._reasoning_room
        reply, reasoned = await self._ask(request, room)
        if reply.cut_off and (reasoned or not reply.text) and not room:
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
        try:
            reply, reasoned = self._answer(await self._send(await asyncio.to_thread(self._body, request)), request)
        except Refusal as refusal:
            sent_images = any(isinstance(part, Image) for part in request.parts)
            # Not chained: the library's own error may quote the key.
            raise explain(refusal, self.name, self._endpoint, sent_images) from None
        if not reply.usage.input_tokens:
            guess = Usage(estimate_request_tokens(request), 0, estimate_tokens(reply.text), estimated=True)
            reply = replace(reply, usage=guess)
        return Answer(reply, reasoned)

    def _answer(self, payload: bytes, request: Request) -> Answer:
        try:
            return self._read(payload, request)
        except msgspec.DecodeError, UnicodeDecodeError:
            raise Refusal(200, payload.decode(errors="replace")) from None

    async def _send(self, body: Body) -> bytes:
        try:
            return await self._post(body)
        except Refusal as refusal:
            if amended := self._amended(body, refusal):
                return await self._send(amended)
            raise

    async def _post(self, body: Body) -> bytes:
        await self.prepare()
        library, sdk, client = self.vendor.library, self._sdk, self._client
        url, timeout = self._endpoint.url, self._endpoint.timeout
        # A redirect would carry the screen, and in some headers the key, to a server that the user did not name.
        options = {"headers": self._headers(sdk.Omit()), "follow_redirects": False}
        try:
            async with asyncio.timeout(timeout * _TIMEOUTS_PER_CALL):
                return bytes(await client.post(library.path, body=body, cast_to=bytes, options=options))
        except sdk.APIStatusError as error:
            raise Refusal(error.status_code, error.response.text, error.response.headers.get("retry-after")) from None
        except sdk.APITimeoutError, TimeoutError:
            hint = f"LONGTAP_MODEL_TIMEOUT sets the seconds to wait, now {timeout:g}."
            raise ModelError(f"The call to {self.name} at {url} timed out. {hint}") from None
        except sdk.APIConnectionError as error:
            reason = str(error.__cause__ or "") or "the connection was lost"
            raise ModelError(f"Cannot reach the model server at {url}: {reason}") from None

    def _connect(self, sdk: Any) -> Any:
        endpoint = self._endpoint
        return getattr(sdk, self.vendor.library.client_class)(
            api_key="given in _headers",  # Left empty, it would be looked for in the environment.
            base_url=endpoint.url,
            max_retries=endpoint.retries,
            timeout=sdk.Timeout(endpoint.timeout, connect=min(endpoint.timeout, _CONNECT_SECONDS)),
            http_client=sdk.DefaultAsyncHttpxClient(event_hooks={"response": [self._before_retrying]}),
        )

    async def _before_retrying(self, response: Any) -> None:
        """The libraries decide on a retry by the status and the headers alone."""
        if response.is_success:
            response.status_code = self._late_status(await response.aread()) or response.status_code
        # Anthropic's library would wait for days.
        if (pause := response.headers.get("retry-after", "")).isdecimal() and float(pause) > _LONGEST_PAUSE:
            response.headers["x-should-retry"] = "false"

    def _headers(self, omit: object) -> dict[str, object]:
        name, scheme = self.vendor.library.key_header
        key = self._endpoint.key
        withheld = (*self._endpoint.withheld_headers, *(() if key else ("Authorization",)))
        return dict.fromkeys(withheld, omit) | {name: scheme + key if key else omit}
