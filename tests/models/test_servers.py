"""The habits of particular servers, played by a loopback one."""

import asyncio
import dataclasses
import re
import threading
from pathlib import Path

import pytest

from longtap.core.errors import ContextTooLongError, DeclinedError, ModelError
from longtap.core.model import Request
from longtap.models import open_model
from longtap.models.gui_forms import form_of, pointing_question
from longtap.models.openai import OpenAIModel
from longtap.models.registry import PROVIDERS, Provider
from tests.models.support import KEY, REQUEST, ask, in_turn, message, picture, refusal
from tests.support.chat_server import ChatServer, CutOff, HttpReply, completion

HALF = 'do:\ntap "Billing"'


def choice(content, **fields):
    return HttpReply(body={"choices": [{"message": content, **fields}]})


@pytest.mark.parametrize(
    ("vendor", "reply", "reason"),
    [
        ("openai", completion(HALF, "content_filter"), "content_filter"),
        ("openai", choice({"content": None, "refusal": "I cannot help."}), "I cannot help"),
        ("anthropic", message(HALF, "refusal"), "no reason"),
        (
            "anthropic",
            HttpReply(body={"content": [], "stop_reason": "refusal", "stop_details": {"category": "cyber"}}),
            "cyber",
        ),
    ],
)
async def test_a_declined_request_gives_no_reply_to_carry_out(vendor, reply, reason):
    with ChatServer(lambda request: reply) as server, pytest.raises(DeclinedError, match=reason):
        await ask(vendor, server.base_url)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (refusal(200, "Slow down", code=429), "rate limit.*Slow down"),
        (choice({"content": HALF}, finish_reason="error", error={"code": 503, "message": "Gone"}), "failed.*Gone$"),
        (completion(HALF, "abort"), "failed.*abort"),
    ],
)
async def test_a_failure_inside_a_200_is_retried_and_then_named(failure, cause, monkeypatch):
    monkeypatch.setenv("LONGTAP_MODEL_RETRIES", "1")
    failure = dataclasses.replace(failure, headers={"Retry-After-Ms": "1"})
    with ChatServer(in_turn(failure, "fine", failure, failure)) as server:
        assert (await ask("openai", server.base_url)).text == "fine"
        with pytest.raises(ModelError, match=cause):
            await ask("openai", server.base_url)


async def test_a_pause_of_an_hour_is_not_waited_for(provider, monkeypatch):
    monkeypatch.setenv("LONGTAP_MODEL_RETRIES", "1")
    with (
        ChatServer(in_turn(refusal(429, "Later", {"Retry-After": "3600"}))) as server,
        pytest.raises(ModelError, match=r"rate limit.*3600"),
    ):
        await ask(provider, server.base_url)


async def test_a_limit_that_does_not_fit_beside_the_prompt_is_dropped_for_that_call():
    def vllm(request):
        if request.body.get("max_tokens", 0) + len(request.text) <= 8192:
            return "fine"
        return refusal(400, "This model's maximum context length is 8192 tokens.")

    with ChatServer(vllm) as server:
        model = open_model("openai:m", server.base_url)
        assert (await model.complete(Request("", ("Plan.",), 8192))).text == "fine"
        await model.complete(REQUEST)
        with pytest.raises(ContextTooLongError):
            await model.complete(Request("", ("x" * 9000,), 50))
        await model.close()
    assert [request.body.get("max_tokens") for request in server.requests] == [8192, None, 50, 50, None]


async def test_two_first_calls_at_once_both_get_what_a_reasoning_model_needs():
    both_asked = threading.Barrier(2, timeout=60)

    def reasoner(request):
        if request.body["max_tokens"] > 1000:
            return "fine"
        both_asked.wait()
        return refusal(400, "'temperature' does not support 0") if "temperature" in request.body else CutOff("")

    with ChatServer(reasoner) as server:
        model = open_model("openai:m", server.base_url)
        replies = await asyncio.gather(model.complete(REQUEST), model.complete(REQUEST))
        await model.close()
    assert [reply.text for reply in replies] == ["fine", "fine"]


@pytest.mark.parametrize(("name", "is_marked"), [("gpt-5.6-sol", True), ("gpt-6-luna", True), ("gpt-5.5", False)])
async def test_models_that_charge_for_caching_cache_the_prefix_alone(name, is_marked, monkeypatch):
    with ChatServer(lambda request: "fine") as server:
        monkeypatch.setattr(OpenAIModel, "vendor", dataclasses.replace(OpenAIModel.vendor, url=server.base_url))
        model = open_model(f"openai:{name}")
        await model.complete(REQUEST)
        await model.close()
    [sent] = server.requests
    assert (sent.system, sent.body["max_completion_tokens"]) == ("Be brief.", 50)
    assert (sent.body.get("prompt_cache_options") == {"mode": "explicit"}) == is_marked
    assert ["prompt_cache_breakpoint" in str(each) for each in sent.body["messages"]] == [is_marked, False]


async def test_a_prompt_that_ollama_cut_is_an_error():
    replies = (completion("fine", usage={"prompt_tokens": n}, system_fingerprint="fp_ollama") for n in (5003, 2050))
    request = Request("Be brief.", ("word " * 5000,))
    with ChatServer(in_turn(*replies)) as server:
        assert (await ask("openai", server.base_url, request)).text == "fine"
        with pytest.raises(ContextTooLongError, match="OLLAMA_CONTEXT_LENGTH"):
            await ask("openai", server.base_url, request)


async def test_an_action_that_ollama_took_out_of_the_text_is_read():
    call = {"function": {"name": "mobile_use", "arguments": '{"action": "click", "coordinate": [500, 250]}'}}
    asked = pointing_question(form_of("qwen3-vl:8b"), picture().data, "the door")
    with ChatServer(in_turn(choice({"content": "", "tool_calls": [call]}, finish_reason="tool_calls"))) as server:
        reply = await ask("openai", server.base_url, asked.request)
    assert asked.read(reply.text, (200, 400)).point == (100, 100)


async def test_the_provider_in_the_docs_works_and_gets_nothing_of_openais(tmp_path, monkeypatch):
    docs = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(PROVIDERS, "acme", Provider("acme_provider"))
    monkeypatch.setenv("ACME_API_KEY", "acme-key")
    for name, value in {"API_KEY": KEY, "ORG_ID": KEY, "CUSTOM_HEADERS": f"X-Gateway-Key: {KEY}"}.items():
        monkeypatch.setenv(f"OPENAI_{name}", value)
    with ChatServer(lambda request: "fine") as server:
        source = re.search(r"```python\n(.*?)```", docs, re.DOTALL)[1]
        (tmp_path / "acme_provider.py").write_text(source.replace("https://api.acme.example/v1", server.base_url))
        assert (await ask("acme", None)).text == "fine"
    [sent] = server.requests
    assert (sent.headers["authorization"], sent.body["max_tokens"]) == ("Bearer acme-key", 50)
    assert KEY not in str(sent.headers)
