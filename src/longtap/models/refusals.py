"""Turns a server's refusal into an error that names the cause. Servers agree on little, so their words count too."""

import re
from contextlib import suppress

import msgspec

from longtap.core.errors import ContextTooLongError, DeclinedError, ModelError, NoVisionError
from longtap.models.endpoint import Endpoint

_MAX_QUOTE = 300
_NO_CREDIT = re.compile(r"insufficient[ _](quota|credit|balance|funds)|credit balance|billing|usage limits", re.I)
_BAD_KEY = re.compile(r"(invalid|incorrect)[ _-]api[ _-]key|api[ _-]key (is )?(not valid|invalid)", re.I)
_TOO_LONG = re.compile(
    r"context[ _](length|window|size|limit)|maximum model length|(prompt|input) (is )?too long"
    r"|too many (input )?tokens|exceeds the maximum number of tokens",
    re.I,
)
_TOO_MANY_IMAGES = re.compile(r"at most [1-9]\d* image|too many images|too much media", re.I)
_NOT_FOR_CHAT = re.compile(r"only supported in v1/responses|not a chat model", re.I)
_IMAGE = r"(image|vision|multi-?modal)"
_NO_VISION = re.compile(
    rf"(not|n't|no endpoints found that) (a |support |accept ).{{0,30}}{_IMAGE}"
    rf"|{_IMAGE}.{{0,40}}(not |un|only )(supported|enabled)|unknown variant .image_url|at most 0 image"
    r"|content.? must be a string|required for image input",
    re.I,
)
_NO_MODEL = re.compile(
    r"model.{0,120}(not[ _]found|not exist|not available)|(invalid|unknown|no such|not a valid) model"
    r"|not_found_error|is pinned to",
    re.I,
)


class Refusal(Exception):
    """An HTTP response that holds no reply."""

    def __init__(self, status: int, body: str, retry_after: str | None = None) -> None:
        super().__init__(status)
        self.status = status
        self.body = _without_reply(body)[:10_000]
        self.retry_after = retry_after


def explain(refusal: Refusal, model: str, endpoint: Endpoint, sent_images: bool) -> ModelError:
    kind, cause = _cause(refusal, model, endpoint, sent_images)
    words = _message(refusal.body)
    if endpoint.key:
        # OpenAI echoes a wrong key with its middle starred out.
        words = re.sub(r"\S+\*{4,}\S*", "[key]", words.replace(endpoint.key, "[key]"))
    return kind(f"{cause} The server said (HTTP {refusal.status}): {_quote(words) or 'nothing'}")


def declined(model: str, *reasons: str | None) -> DeclinedError:
    """What the model wrote until then is only a part of a reply, and must not be carried out."""
    reason = _quote(": ".join(filter(None, reasons))) or "no reason was given"
    return DeclinedError(f"{model} or its safety filter declined the request ({reason}).")


def _quote(words: str) -> str:
    return "".join(filter(str.isprintable, " ".join(words.split())))[:_MAX_QUOTE]


def _cause(refusal: Refusal, model: str, endpoint: Endpoint, sent_images: bool) -> tuple[type[ModelError], str]:
    status, body, url = refusal.status, refusal.body, endpoint.url
    if status == 401 or _BAD_KEY.search(body) or (status == 403 and not endpoint.key):
        if not endpoint.key:
            return ModelError, f"{url} needs a key. Set {endpoint.key_variable}."
        return ModelError, f"{url} did not accept the key in {endpoint.key_variable}."
    if status == 402 or (_NO_CREDIT.search(body) and "rate_limit" not in body):
        return ModelError, f"The quota or credit of the account at {url} is used up."
    if status == 429:
        wait = f" It asks for a pause (Retry-After: {refusal.retry_after})." if refusal.retry_after else ""
        return ModelError, f"The rate limit at {url} is reached.{wait}"
    if status == 413 or _TOO_LONG.search(body):
        return ContextTooLongError, f"The request is too long for the context of {model}."
    if _TOO_MANY_IMAGES.search(body):
        return ContextTooLongError, f"The request has more images than {model} takes."
    if _NOT_FOR_CHAT.search(body):
        return ModelError, f"{model} is not served through chat completions. Choose another model."
    if sent_images and _NO_VISION.search(body):
        return NoVisionError, f"{model} has no vision: it does not take images."
    if _NO_MODEL.search(body):
        return ModelError, f"{url} has no such model as {model}, or the key may not use it."
    if status in (404, 405) or 300 <= status < 400:
        return ModelError, f"There is no chat API at {url}. Check the address: most OpenAI-compatible ones end in /v1."
    if status >= 500:
        return ModelError, f"The server at {url} failed or is overloaded."
    if status < 300:
        return ModelError, f"{url} answered with something other than a model's reply."
    return ModelError, f"{url} refused the request to {model}."


def _without_reply(body: str) -> str:
    """The words of a reply that broke off are about the screen, and would pass for a cause."""
    with suppress(msgspec.DecodeError):
        match msgspec.json.decode(body):
            case {"choices": [{"message": _, **rest}]}:
                return msgspec.json.encode(rest).decode()
    return body


def _message(body: str) -> str:
    with suppress(msgspec.DecodeError):
        match msgspec.json.decode(body):
            # OpenRouter's own message is only "Provider returned error".
            case {"error": {"metadata": {"raw": str(raw)}}}:
                return _message(raw)
            case {"error": {"message": str(text)} | str(text)} | {"message": str(text)} | {"detail": str(text)}:
                return text
    return body
