import json
from pathlib import Path

import pytest

from tests.exact.driver import Driver


@pytest.fixture
def stored(site):
    """All that the page has told its server, in order."""
    entries = []

    def store(request):
        entries.append(json.loads(request.body))
        return ""

    site.pages["/store"] = store
    return entries


@pytest.fixture
def visit(open_web, site, stored):
    async def open_page(path, patience=0.3):
        site.folder = Path(__file__).with_name("pages")
        run = Driver(await open_web(f"{site.url}/{path}"), patience)
        await run.stage.look()
        return run

    return open_page
