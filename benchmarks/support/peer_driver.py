"""Drive browser-use at its fastest documented settings. `peer.run` starts this in the peer's own environment."""

import asyncio
import json
import os
import signal
import sys
import tempfile
import time

from browser_use import Agent, BrowserProfile, BrowserSession, ChatOpenAI
from browser_use.browser.watchdogs.aboutblank_watchdog import AboutBlankWatchdog

LOOPBACK_ONLY = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


async def do_nothing(*_):
    pass


# Its blank page shows a logo that is fetched from the vendor, and no setting turns that off.
AboutBlankWatchdog._show_dvd_screensaver_loading_animation_cdp = do_nothing


def new_session(browser, viewport):
    width, height = viewport
    profile = BrowserProfile(
        executable_path=browser,
        args=LOOPBACK_ONLY,
        chromium_sandbox=os.geteuid() != 0,
        downloads_path=tempfile.mkdtemp(),
        enable_default_extensions=False,
        headless=True,
        viewport={"width": width, "height": height},
        highlight_elements=False,
        minimum_wait_page_load_time=0,
        wait_between_actions=0,
        wait_for_network_idle_page_load_time=0,
    )
    return BrowserSession(browser_profile=profile)


async def task(url, words, base_url, max_steps, **browser):
    agent = Agent(
        words,
        llm=ChatOpenAI(model="scripted", base_url=base_url, api_key="unused", max_retries=0),
        browser_session=new_session(**browser),
        initial_actions=[{"navigate": {"url": url}}],
        calculate_cost=False,
        flash_mode=True,
        use_judge=False,
        use_vision=False,
    )
    history = await agent.run(max_steps=max_steps)
    return {"errors": [error for error in history.errors() if error]}


async def observe(url, repeats, **browser):
    """Each sample is what an agent's step takes in: the elements as text, and a screenshot."""
    session = new_session(**browser)
    await session.start()
    try:
        seconds = []
        for _ in range(repeats):
            await session.navigate_to(url)
            start = time.perf_counter()
            state = await session.get_browser_state_summary(include_screenshot=True, cached=False)
            listing = state.dom_state.llm_representation()
            seconds.append(time.perf_counter() - start)
        return {"seconds": seconds, "listing": listing, "has_screenshot": bool(state.screenshot)}
    finally:
        await session.kill()


job = {"task": task, "observe": observe}[sys.argv[1]]
# It ends only the shell script that starts Debian's browser, so the rest of this process's group is ended here.
os.setpgrp()
try:
    print(json.dumps(asyncio.run(job(**json.loads(sys.argv[2])))))
finally:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(os.getpid(), signal.SIGTERM)
