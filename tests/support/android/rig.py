"""What stand-in phones share: an adb server, a browser, and a thread that runs them beside the code under test."""

import asyncio
import threading
from contextlib import ExitStack, contextmanager

from playwright.async_api import async_playwright

from longtap.devices.web import find_browser
from longtap.devices.web.browser import launch_settings
from tests.support.android.adb_server import adb_server
from tests.support.android.display import Display
from tests.support.android.phone import StandInPhone


class Rig:
    """`rig.adb("devices")` runs the adb command and gives what it prints."""

    def __enter__(self):
        with ExitStack() as stack:
            self._loop = asyncio.new_event_loop()
            stack.callback(self._loop.close)
            thread = threading.Thread(target=self._loop.run_forever, daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(self._loop.call_soon_threadsafe, self._loop.stop)
            self.adb = stack.enter_context(adb_server())
            playwright = self.run(async_playwright().start())
            stack.callback(lambda: self.run(playwright.stop()))
            self._browser = self.run(playwright.chromium.launch(**launch_settings(find_browser())))
            stack.callback(lambda: self.run(self._browser.close()))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    @contextmanager
    def phone(self, home, apps, *, connected=True):
        """`home` is the address of the launcher, and `apps` maps names to the addresses of their first screens."""
        display = self.run(Display.open(self._browser, home, apps))
        phone = StandInPhone(display, self.run)
        phone.plug_in()
        try:
            if connected:
                self.adb("connect", phone.serial)
            yield phone
        finally:
            self.adb("disconnect", phone.serial)
            phone.unplug()
            self.run(display.page.context.close())
        if phone.faults:
            raise phone.faults[0]
