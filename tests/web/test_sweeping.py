import asyncio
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


async def test_a_stream_that_outlasts_its_request_may_still_end(site, monkeypatch):
    monkeypatch.setattr(sweeping, "EVERY", 1)
    streams = asyncio.Queue()
    server = await asyncio.start_server(lambda _, writer: streams.put_nowait(writer), "127.0.0.1")
    device = await WebDevice.launch(WebOptions(url=f"{site.url}/form.html"))
    try:
        page = device.page
        sweeper = sweeping.Sweeper(page)
        async with page.expect_request("**/feed"):
            url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/feed"
            await page.evaluate("url => void fetch(url).then((reply) => reply.text())", url)
        sweeper.count_action()
        stream = await streams.get()
        async with page.expect_response("**/feed"):
            stream.write(b"HTTP/1.1 200 OK\r\nAccess-Control-Allow-Origin: *\r\nContent-Length: 2\r\n\r\no")
        sweeper.count_action()
        async with page.expect_event("requestfinished"):
            stream.write(b"k")
        stream.close()
        assert await page.title() == "Form"
    finally:
        server.close()
        await device.close()
