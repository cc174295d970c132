import os

import pytest

# The hub's HTTP client overflows on a time-out of weeks, which some machines set.
os.environ["HF_HUB_ETAG_TIMEOUT"] = "300"

pytest_plugins = [
    "tests.support.android.fixtures",
    "tests.support.browser",
    "tests.support.shop",
    "tests.support.jobs",
    "tests.support.real_apps.fixtures",
]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test's runs, profiles and memory apart from the user's and from each other's."""
    folder = tmp_path / "home"
    monkeypatch.setenv("LONGTAP_HOME", str(folder))
    for default in ("LONGTAP_MODEL", "LONGTAP_BASE_URL"):
        monkeypatch.delenv(default, raising=False)
    return folder
