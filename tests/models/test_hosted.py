"""Both HTTP providers against a loopback server."""

import socket
import subprocess
import sys
import threading
import time
import traceback

import pytest

from longtap.core.errors import ContextTooLongError, InputError, ModelError, NoVisionError
from longtap.core.model import Reply, Request, Usage
from longtap.models import estimate_image_tokens, open_model
from longtap.models.endpoint import find_endpoint
from longtap.models.openai import OpenAIModel
from tests.models.support import KEY, REQUEST, ask, in_turn, message, picture, refusal, success
from tests.support.chat_server import ChatServer, CutOff, HttpReply, completion


async def test_openai_sends_text_and_images_in_order_and_counts_tokens():
    usage = {"prompt_tokens": 900, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 640}}
    jpeg = picture("JPEG")
    with ChatServer(lambda request: completion("你好", usage=usage)) as server:
        reply = await ask("openai", server.base_url, Request("Be brief.", ("a", "b", jpeg, "", picture(), "c \ud83d")))
    assert reply == Reply("你好", Usage(900, 640, 7))
    [sent] = server.requests
    assert (sent.path, sent.system, sent.text) == ("/v1/chat/completions", "Be brief.", "a\nb\nc ?")
    assert sent.images == [jpeg.data, picture().data]
    content = sent.body["messages"][1]["content"]
    assert [part["type"] for part in content] == ["text", "image_url", "image_url", "text"]
    assert content[1]["image_url"]["url"].startswith("data:image/jpeg;")


async def test_a_reply_with_no_counts_gets_an_estimate_marked_as_such():
    with ChatServer(lambda request: CutOff("a black bar")) as server:
        reply = await ask("openai", server.base_url)
    assert reply == Reply("a black bar", Usage(29, 0, 4, estimated=True), cut_off=True)


def test_an_image_costs_by_its_size_up_to_where_servers_shrink_it():
    assert estimate_image_tokens(picture(size=(1280, 720))) == 46 * 26
    assert estimate_image_tokens(picture(size=(1440, 3200))) == 1600


async def test_anthropic_caches_the_prefix_and_counts_all_input():
    counts = {"input_tokens": 40, "cache_read_input_tokens": 1200, "cache_creation_input_tokens": 5, "output_tokens": 9}
    with ChatServer(lambda request: message("a bar", "max_tokens", **counts)) as server:
        reply = await ask("anthropic", server.base_url)
    assert reply == Reply("a bar", Usage(1245, 1200, 9), cut_off=True)
    [sent] = server.requests
    assert sent.path == "/v1/messages"
    assert "anthropic-version" in sent.headers
    assert sent.body["system"] == [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}]
    assert sent.body["messages"][0]["content"][1]["source"]["media_type"] == "image/png"


async def test_a_reasoning_model_gets_the_parameters_and_room_it_needs_from_then_on():
    def reasoner(request):
        if "max_tokens" in request.body:
            return refusal(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        if "temperature" in request.body:
            return refusal(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        usage = {"prompt_tokens": 10, "completion_tokens": 50, "completion_tokens_details": {"reasoning_tokens": 50}}
        enough = request.body["max_completion_tokens"] > 1000
        return completion("done", usage=usage) if enough else completion(None, "length", usage=usage)

    with ChatServer(reasoner) as server:
        model = open_model("openai:m", server.base_url)
        assert await model.complete(REQUEST) == Reply("done", Usage(20, 0, 100))
        server.requests.clear()
        assert await model.complete(REQUEST) == Reply("done", Usage(10, 0, 50))
        await model.close()
    assert len(server.requests) == 1


async def test_the_vendors_key_and_account_stay_away_from_another_server(provider, monkeypatch):
    for name in ["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]:
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", f"X-Gateway-Key: {KEY}\nauthorization: Bearer {KEY}")
    with ChatServer(lambda request: success(provider)) as server:
        await ask(provider, server.base_url)
        monkeypatch.setenv("LONGTAP_API_KEY", "own-key\n")
        await ask(provider, server.base_url)
    without, with_own = (request.headers for request in server.requests)
    assert KEY not in f"{without}{with_own}"
    assert not {"authorization", "x-api-key"} & without.keys()
    assert with_own.get("x-api-key", with_own.get("authorization")) in ("own-key", "Bearer own-key")


async def test_the_vendors_key_goes_to_the_address_in_the_vendors_variable(provider, monkeypatch):
    with ChatServer(lambda request: success(provider)) as server:
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.base_url)
        await ask(provider, None)
    assert KEY in str(server.requests[0].headers)


@pytest.mark.parametrize("base_url", [None, "https://api.openai.com/v1/", "https://api.openai.com/v1/chat/completions"])
def test_openai_itself_gets_its_own_key(base_url, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("LONGTAP_API_KEY", "for-another-server")
    endpoint = find_endpoint(OpenAIModel.vendor, base_url)
    assert (endpoint.url, endpoint.key) == ("https://api.openai.com/v1", KEY)
    assert KEY not in repr(endpoint)


async def test_a_redirect_is_not_followed(provider):
    with (
        ChatServer(lambda request: success(provider)) as other,
        ChatServer(lambda request: HttpReply(307, headers={"Location": other.origin + request.path})) as server,
        pytest.raises(ModelError, match="Check the address"),
    ):
        await ask(provider, server.base_url)
    assert not other.requests


async def test_a_retry_waits_as_long_as_the_server_asks(provider, monkeypatch):
    monkeypatch.delenv("LONGTAP_MODEL_RETRIES")
    arrivals = []
    replies = in_turn(refusal(429, "Slow down", {"Retry-After": "1"}), success(provider))
    with ChatServer(lambda request: arrivals.append(time.monotonic()) or replies(request)) as server:
        assert (await ask(provider, server.base_url)).text == "fine"
    # A lower bound, which load cannot break. The library's own first pause is at most half a second.
    assert arrivals[1] - arrivals[0] >= 0.95


@pytest.mark.parametrize(
    ("reply", "kind", "cause"),
    [
        (refusal(401, f"Incorrect API key provided: {KEY}"), ModelError, "did not accept the key in LONGTAP_API_KEY"),
        (refusal(401, "Incorrect API key provided: sk-test-******6789"), ModelError, "did not accept the key"),
        (refusal(404, "The model `m` does not exist"), ModelError, "no such model"),
        (refusal(404, "model: m", type="not_found_error"), ModelError, "no such model"),
        (refusal(400, "Invalid content type. image_url is only supported by certain models."), NoVisionError, "vision"),
        (refusal(400, "m is not a multimodal model"), NoVisionError, "vision"),
        (refusal(404, "No endpoints found that support image input"), NoVisionError, "vision"),
        (refusal(500, "image input is not supported - hint: provide the mmproj"), NoVisionError, "vision"),
        (refusal(400, "This model's maximum context length is 8192 tokens."), ContextTooLongError, "too long"),
        (refusal(400, "prompt is too long: 210000 tokens > 200000 maximum"), ContextTooLongError, "too long"),
        (refusal(400, "request (9000 tokens) exceeds the available context size"), ContextTooLongError, "too long"),
        (refusal(400, "At most 1 image(s) may be provided in one prompt."), ContextTooLongError, "more images"),
        (refusal(404, "This model is only supported in v1/responses"), ModelError, "not served through chat"),
        (refusal(400, "Provider returned error", metadata={"raw": '{"detail": "Bad role"}'}), ModelError, "Bad role$"),
        (refusal(429, "You exceeded your current quota", code="insufficient_quota"), ModelError, "quota or credit"),
        (refusal(400, "Your credit balance is too low"), ModelError, "quota or credit"),
        (refusal(429, "Too many tokens", {"Retry-After": "900"}), ModelError, "rate limit.*900"),
        (refusal(529, "Overloaded"), ModelError, "failed or is overloaded"),
        (HttpReply(404, "<h1>Not Found</h1>"), ModelError, "no chat API"),
        (HttpReply(200, "<h1>Log in to the Wi-Fi</h1>"), ModelError, "other than a model's reply.*Wi-Fi"),
        (HttpReply(200, {"choices": []}), ModelError, "other than a model's reply"),
    ],
)
async def test_an_error_names_its_cause_and_never_the_key(provider, reply, kind, cause, monkeypatch):
    monkeypatch.setenv("LONGTAP_API_KEY", KEY)
    with ChatServer(lambda request: reply) as server, pytest.raises(ModelError, match=cause) as caught:
        await ask(provider, server.base_url)
    assert caught.type is kind
    assert "6789" not in "".join(traceback.format_exception(caught.value)).replace(server.origin, "")


async def test_a_server_that_wants_a_key_says_where_to_put_it(provider):
    with ChatServer(lambda request: HttpReply(401)) as server, pytest.raises(ModelError, match="Set LONGTAP_API_KEY"):
        await ask(provider, server.base_url)


async def test_a_server_that_is_down_is_named(provider):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        with pytest.raises(ModelError, match=f"Cannot reach the model server at {url}"):
            await ask(provider, url)


async def test_a_silent_server_times_out(provider, monkeypatch):
    monkeypatch.setenv("LONGTAP_MODEL_TIMEOUT", "0.1")
    over = threading.Event()
    with ChatServer(lambda request: over.wait() and "late") as server:
        with pytest.raises(ModelError, match=r"timed out.*LONGTAP_MODEL_TIMEOUT"):
            await ask(provider, server.base_url)
        over.set()


@pytest.mark.parametrize(
    ("spec", "base_url", "variables", "cause"),
    [
        ("gpt-5", None, {}, "PROVIDER:NAME"),
        ("openai:", None, {}, "PROVIDER:NAME"),
        ("ollama:qwen3-vl", None, {}, "openai:NAME with --base-url"),
        ("openai:m", None, {"LONGTAP_API_KEY": KEY}, "Set OPENAI_API_KEY"),
        ("anthropic:m", None, {}, "Set ANTHROPIC_API_KEY"),
        ("openai:m", None, {"OPENAI_API_KEY": f"“{KEY}”"}, "Copy the key again"),
        ("openai:m", "localhost:8000", {}, "must be an address"),
        ("openai:m", "http://127.0.0.1:port", {}, "valid host and port"),
        ("openai:m", f"http://me:{KEY}@127.0.0.1/v1", {}, "no password"),
        ("openai:m", "http://127.0.0.1/v1", {"LONGTAP_MODEL_TIMEOUT": "soon"}, "LONGTAP_MODEL_TIMEOUT"),
    ],
)
def test_what_cannot_work_is_refused_on_opening(spec, base_url, variables, cause, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=cause) as caught:
        open_model(spec, base_url)
    assert KEY not in str(caught.value)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r'pip install "\.\[local\]"'):
        open_model("local:any")


def test_no_vendor_library_is_imported_before_the_first_call():
    code = (
        "import sys, longtap.models as models;"
        "print([models.open_model(spec, 'http://127.0.0.1/v1').name for spec in ('OpenAI:qwen:2b', 'anthropic:m')],"
        "{'openai', 'anthropic', 'torch'} & set(sys.modules))"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.strip() == "['openai:qwen:2b', 'anthropic:m'] set()"
