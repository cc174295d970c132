import gc
import weakref

from longtap.core.action import Action
from longtap.devices.web import WebDevice, WebOptions, sweeping


async def test_old_requests_are_let_go_and_the_browser_goes_on(site, as_user, monkeypatch):
    monkeypatch.setattr(sweeping, "EVERY", 1)
    device, requests = await WebDevice.launch(WebOptions(url=f"{site.url}/tabs.html")), []
    try:
        device.page.on(
            "request", lambda request: request.is_navigation_request() and requests.append(weakref.ref(request))
        )
        for number in range(7):
            await device.act(Action("open", text=f"/form.html?{number}"))
        gc.collect()
        assert [request() is None for request in requests[1:4]] == [True] * 3
        assert await as_user(device).title() == "Form"
    finally:
        await device.close()
