from io import BytesIO

import pytest
from PIL import Image

from longtap.devices.web import WebDevice, WebOptions
from longtap.devices.web.activity import Activity
from tests.support.browser import Response


@pytest.mark.parametrize("button", ["Fetch", "Request", "Form", "Timer", "Toast"])
async def test_the_outcome_of_a_save_is_on_screen_when_the_tap_returns(visit, site, button):
    site.pages["/slow"] = Response("Saved", delay=1.2)
    user = await visit("slow_save")
    await user.do("tap", button)
    assert "Saved" in await user.sees()
    assert len(site.posts) == (button not in ("Timer", "Toast"))


async def test_background_requests_are_not_waited_for(visit, site):
    site.pages.update({"/hang": Response(delay=120), "/tick": Response(delay=0.1)})
    user = await visit("polling")
    await user.do("tap", "Tap")
    screen = await user.device.observe()
    assert ([e.label for e in screen.elements], screen.notes) == (["Tapped"], ())


async def test_a_page_that_never_rests_is_reported(visit):
    user = await visit("restless")
    await user.do("tap", "Tap")
    assert (await user.device.observe()).notes == ("The screen is still moving.",)


async def test_a_scripted_animation_is_waited_for_on_a_page_that_was_once_restless(show, as_user):
    user = as_user(
        await show("""<button onclick="end = performance.now() + 1100; draw()">Open</button><p id=menu></p><script>
        let end = Infinity
        function draw() {
          menu.textContent = performance.now() < end ? performance.now() : "Opened"
          if (performance.now() < end) requestAnimationFrame(draw)
        }
        draw()</script>""")
    )
    await user.device.page.evaluate("end = 0; new Promise((resolve) => setTimeout(resolve, 500))")
    await user.do("tap", "Open")
    screen = await user.device.observe()
    assert (screen.elements[-1].label, screen.notes) == ("Opened", ())


async def test_harmless_needs_evidence(visit):
    user = await visit("effects")
    harmless = []
    for label in ("Unfold", "Fetch", "Store", "Cookie", "Later", "Link", "Scripted link", "Go", "Save and go"):
        assert (await user.do("home")).harmless
        if (await user.do("tap", label)).harmless:
            harmless.append(label)
    assert harmless == ["Unfold", "Link", "Go"]
    assert (await user.do("type", "Card", "1")).harmless
    assert not (await user.do("tap", "Pay")).harmless


async def test_waiting_for_a_change(visit):
    device = (await visit("form")).device
    await device.observe()
    assert not await device.wait_for_change(0.1)
    await device.page.evaluate("setTimeout(() => document.body.append('New'), 100)")
    assert await device.wait_for_change(30)
    await device.observe()
    await device.page.evaluate("setTimeout(() => (location = 'text.html'), 100)")
    assert await device.wait_for_change(30)


@pytest.mark.parametrize(
    "later", ["setInterval(save, 60000)", "setTimeout(save, 60000)", "addEventListener('pagehide', save)"]
)
async def test_input_is_not_harmless_on_a_page_that_can_save_it_later(show, as_user, later):
    user = as_user(await show(f"<label>Note <input></label><script>const save = () => {{}}; {later}</script>"))
    effect = await user.do("type", "Note", "milk")
    assert (effect.harmless, effect.quiet) == (False, True)


async def test_a_link_that_redirects_may_have_changed_something(show, site, as_user):
    site.pages["/approve"] = Response(status=303, headers={"Location": "/form.html"})
    assert not (await as_user(await show("<a href=/approve>Approve</a>")).do("tap", "Approve")).harmless


async def test_a_save_that_the_page_sends_late_is_not_cut_off_by_closing(site, as_user):
    site.pages["/"] = """<button onclick="this.append(1); dirty = 1">Save</button><script>let dirty = false, ticks = 0
        setInterval(() => dirty && ++ticks == 5 && fetch("/store", {method: "POST"}), 200)</script>"""
    device = await WebDevice.launch(WebOptions(url=site.url))
    try:
        await as_user(device).do("tap", "Save")
    finally:
        await device.close()
    assert site.posts == [("/store", "")]


async def test_a_write_to_local_storage_counts_though_the_page_leaves_before_it_is_reported(
    show, site, as_user, monkeypatch
):
    noted = Activity._on_storage
    monkeypatch.setattr(Activity, "_on_storage", lambda self, e: e["storageId"]["isLocalStorage"] or noted(self, e))
    site.pages["/next"] = "Next"
    user = as_user(
        await show("""<a href=/next onclick="localStorage.note = 1">Before</a>
        <button onclick="location = '/next'; localStorage.note = 2">After</button>
        <a href=/next onclick="localStorage.note">Reads</a>""")
    )
    for label, harmless in (("Before", False), ("After", False), ("Reads", True)):
        await user.do("home")
        assert (await user.do("tap", label)).harmless == harmless, label


@pytest.mark.parametrize("paint", ["c.style.background = 'black'", "c.getContext('2d').fillRect(0, 0, 300, 150)"])
@pytest.mark.parametrize(("kind", "event"), [("type", "oninput"), ("tap", "onclick")])
async def test_the_screenshot_is_of_the_settled_page(visit, site, paint, kind, event):
    late = f'<input aria-label=Ink {event}="className = 1; setTimeout(() => {{ {paint} }}, 300)">'
    site.pages["/late.html"] = f"<canvas id=c></canvas>{late}"
    user = await visit("late")
    await user.do(kind, "Ink", "x")
    picture = Image.open(BytesIO((await user.device.observe()).image))
    assert picture.convert("L").getpixel((100, 80)) < 20
