import pytest

from longtap.devices.android import watching
from longtap.devices.android.automator import Automator
from longtap.devices.android.device import AndroidDevice
from longtap.devices.ocr import ReadingDevice
from longtap.sandbox import Sandbox
from tests.exact.driver import Driver

PATIENCE = 20
"""For steps that are meant to work. A test of a step that fails sets its own."""
STYLE = """<style>body { margin: 0; padding-top: 30px }
input, textarea, button, li, label { display: block; padding: 12px }</style>"""


@pytest.fixture(autouse=True)
def no_animations(monkeypatch):
    """The stand-in has none to wait out."""
    monkeypatch.setattr(watching, "QUIET", 0.03)


@pytest.fixture
def sandbox():
    with Sandbox() as served:
        yield served


@pytest.fixture
async def connect():
    """`await connect(phone)` gives a driver of that phone, which is also its `phone`."""
    devices = []

    async def driver_of(phone):
        devices.append(AndroidDevice(await Automator.connect(phone.serial)))
        driver = Driver(ReadingDevice(devices[-1]), PATIENCE)
        driver.phone = phone
        return driver

    yield driver_of
    for device in devices:
        await device.close()


@pytest.fixture
def app(site, plug_in, connect):
    """`await app(html)` gives a driver of a phone that shows this markup as its one app, at /app/."""

    async def show(html):
        site.pages["/"] = f'{STYLE}<a href="/app/">App</a>'
        site.pages["/app/"] = f"<!doctype html>{STYLE}{html}"
        phone = plug_in(f"{site.url}/", {"App": f"{site.url}/app/"})
        phone.run(phone.display.go_to(f"{site.url}/app/"))
        return await connect(phone)

    return show
