from io import BytesIO

import PIL.Image

from longtap.core.model import Image, Request
from longtap.models import open_model
from tests.support.chat_server import HttpReply, completion

KEY = "sk-test-0123456789"


def picture(kind="PNG", size=(280, 56)):
    buffer = BytesIO()
    PIL.Image.new("RGB", size).save(buffer, kind)
    return Image(buffer.getvalue())


REQUEST = Request("Be brief.", ("Look:", picture(), "What is it?"), max_tokens=50)


def message(text, stop_reason="end_turn", **usage):
    return HttpReply(body={"content": [{"type": "text", "text": text}], "stop_reason": stop_reason, "usage": usage})


def success(provider):
    return completion("fine") if provider == "openai" else message("fine")


def refusal(status, text, headers=None, **fields):
    return HttpReply(status, {"error": {"message": text, **fields}}, headers or {})


def in_turn(*replies):
    remaining = iter(replies)
    return lambda request: next(remaining)


async def ask(provider, base_url, request=REQUEST):
    model = open_model(f"{provider}:m", base_url)
    try:
        return await model.complete(request)
    finally:
        await model.close()
