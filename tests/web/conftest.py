from pathlib import Path

import pytest

from longtap.core.action import Action


class User:
    """Works a device by exact labels, with none of the matching that the agent adds."""

    def __init__(self, device):
        self.device = device

    async def find(self, label):
        found = [element for element in (await self.device.survey()).elements if element.label == label]
        assert found, f"nothing is labelled {label!r}"
        return max(found, key=lambda element: element.is_control)

    async def do(self, kind, label=None, text="", **more):
        return await self.device.act(Action(kind, label and await self.find(label), text=text, **more))

    async def sees(self):
        return [element.label for element in (await self.device.observe()).elements]

    async def title(self):
        return (await self.device.observe()).title


@pytest.fixture
def site(site):
    site.folder = Path(__file__).with_name("pages")
    return site


@pytest.fixture
def visit(open_web, site):
    async def visit_page(name, **options):
        return User(await open_web(f"{site.url}/{name}.html", **options))

    return visit_page


@pytest.fixture
def as_user():
    return User
