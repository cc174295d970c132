"""The stand-in's screen and apps: a browser tab, touched and read in device pixels."""

import asyncio
import base64
import time
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Error

from longtap.sandbox import VIEWPORT

DENSITY = 2
"""Device pixels to a CSS pixel. Screenshots are in CSS pixels, so they are half the device's size."""
LAUNCHER = "com.android.launcher3"
KEYBOARD = "com.google.android.inputmethod.latin"
UNKNOWN, HOME, BACK, WAKE_UP = 0, 3, 4, 224
KEYS = {19: "ArrowUp", 20: "ArrowDown", 29: "a", 61: "Tab", 62: "Space", 66: "Enter", 67: "Backspace", 111: "Escape"}
META = {0x1: "Shift", 0x2: "Alt", 0x1000: "Control"}
LONG_PRESS_MS = 400
DOUBLE_TAP_SECONDS = 0.3
TOUCH_SLOP = 8
SCRIPT = "(() => {\n%s\n})()" % "\n".join(  # noqa: UP031
    (Path(__file__).parent / name).read_text("utf-8") for name in ("system.js", "views.js")
)


class Display:
    def __init__(self, page, cdp, home, apps):
        self.page, self.cdp, self.home = page, cdp, home
        # As on many phones, a package's name says nothing of the name under its icon.
        self.packages = {f"com.example.app{number}": url for number, url in enumerate(apps.values(), 1)}
        self.natural_size = tuple(side * DENSITY for side in VIEWPORT)
        self.rotation = 0
        self.locked = False
        self.left_at = {}
        self.last_tap = (None, 0)
        self.toast = None
        page.on("dialog", self.show_toast)

    async def show_toast(self, alert):
        """A page raises a toast with `alert`."""
        self.toast = alert.message
        await alert.dismiss()

    @classmethod
    async def open(cls, browser, home, apps):
        context = await browser.new_context(viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]})
        await context.add_init_script(SCRIPT)
        page = await context.new_page()
        await page.goto(home)
        return cls(page, await context.new_cdp_session(page), home, apps)

    def package_at(self, address):
        found = [package for package, url in self.packages.items() if address.startswith(url)]
        return found[0] if found else LAUNCHER if address == self.home else "com.android.chrome"

    @property
    def package(self):
        return "com.android.systemui" if self.locked else self.package_at(self.page.url)

    async def call(self, name, *arguments):
        """None if the page was left meanwhile."""
        with suppress(Error):
            return await self.page.evaluate("([name, given]) => standIn[name](...given)", [name, list(arguments)])

    async def hierarchy(self):
        owners = {"apps": self.packages, "home": self.home, "launcher": LAUNCHER, "keyboard": KEYBOARD}
        return await self.call("hierarchy", owners | {"locked": self.locked}, DENSITY, self.rotation)

    async def screenshot(self, kind):
        # A capture that begins as the page is left may fail, or never answer.
        for patience in (1, 2, 4, 8, 16):
            with suppress(Error, TimeoutError):
                capture = self.cdp.send("Page.captureScreenshot", {"format": kind, "optimizeForSpeed": True})
                return base64.b64decode((await asyncio.wait_for(capture, patience))["data"])
        return b""

    async def next_change(self, milliseconds):
        return await self.call("nextChange", milliseconds) is not False

    async def rotate(self, rotation):
        width, height = VIEWPORT[::-1] if rotation % 2 else VIEWPORT
        self.rotation = rotation
        await self.page.set_viewport_size({"width": width, "height": height})

    async def go_to(self, address):
        self.left_at[self.package] = self.page.url
        # The page may be setting off somewhere by itself, which interrupts the first try.
        for _ in range(3):
            with suppress(Error):
                await self.page.goto(address, wait_until="domcontentloaded")
                return

    async def launch(self, package, afresh):
        self.left_at[self.package] = self.page.url
        await self.go_to(self.packages[package] if afresh else self.left_at.get(package, self.packages[package]))

    async def tap(self, x, y, milliseconds=100):
        began, place = time.monotonic(), (x / DENSITY, y / DENSITY)
        is_long = milliseconds >= LONG_PRESS_MS
        touched = await self.call("touch", *place, is_long)
        if self.package == LAUNCHER and touched in self.packages.values():
            await self.launch(self.package_at(touched), afresh=False)
        elif touched is not None and not is_long:
            count = 2 if self.last_tap[0] == place and began - self.last_tap[1] < DOUBLE_TAP_SECONDS else 1
            await self.page.mouse.move(*place)
            await self.page.mouse.down(click_count=count)
            await self.page.mouse.up(click_count=count)
        self.last_tap = (place, time.monotonic())

    async def swipe(self, start, end, flings):
        moved = [(a - b) / DENSITY * (3 if flings else 1) for a, b in zip(start, end, strict=True)]
        shift = [way - TOUCH_SLOP * ((way > 0) - (way < 0)) for way in moved]
        await self.call("swipe", start[0] / DENSITY, start[1] / DENSITY, *shift)

    async def drag(self, start, end):
        await self.page.mouse.move(start[0] / DENSITY, start[1] / DENSITY)
        await self.page.mouse.down()
        await self.page.mouse.move(end[0] / DENSITY, end[1] / DENSITY, steps=3)
        await self.page.mouse.up()

    async def insert(self, text):
        await self.page.keyboard.insert_text(text)

    async def press(self, code, meta=0):
        if code == HOME:
            await self.go_to(self.home)
        elif code == BACK:
            await self.go_back()
        elif code not in (UNKNOWN, WAKE_UP):
            await self.page.keyboard.press("+".join([*(name for bit, name in META.items() if meta & bit), KEYS[code]]))

    async def go_back(self):
        if await self.call("closeFront"):
            return
        history = await self.cdp.send("Page.getNavigationHistory")
        below = history["entries"][history["currentIndex"] - 1]["url"]
        if self.page.url in self.packages.values() or self.package_at(below) != self.package:
            await self.go_to(self.home)
        else:
            await self.page.go_back(wait_until="commit")
