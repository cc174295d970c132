import pytest

VENDOR_VARIABLES = [
    f"{v}_{name}" for v in ("OPENAI", "ANTHROPIC") for name in ("API_KEY", "BASE_URL", "CUSTOM_HEADERS")
]


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in [*VENDOR_VARIABLES, "LONGTAP_API_KEY", "LONGTAP_MODEL_TIMEOUT"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LONGTAP_MODEL_RETRIES", "0")


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    return request.param
