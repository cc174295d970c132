"""The report of a real run of about 1,000 frames: the time to write it, its size, and the time to open and use it.

The run adds contacts to the benchmark site, with a scripted stand-in as the model, so every item has a prompt.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from support import ChatServer, contacts_job
from support.contacts_site import contacts_site, people, require_stored, write_table
from support.measure import LONGTAP, medians, run_process

from longtap.devices.web import find_browser
from longtap.devices.web.browser import launch_settings

FRAMES_PER_ITEM = 5
SAMPLES = 5
# The first moment at which the tree and a screenshot are painted, by the page's own clock.
WATCH_OPENING = """
const check = () => document.querySelector("#screens img")?.naturalWidth
    ? requestAnimationFrame(() => (window.openedAt = performance.now()))
    : requestAnimationFrame(check);
check();
"""


def make_run(home, items):
    everyone = people(items)
    table = write_table(home / "people.csv", everyone)
    with contacts_site() as site, ChatServer(contacts_job.ideal_reply) as model:
        job = [contacts_job.TASK, "--yes", "--model", "openai:scripted", "--base-url", model.base_url]
        run_process(LONGTAP, "run", *job, "--web", site.url, "--data", f"people={table}", LONGTAP_HOME=str(home))
        require_stored(site, everyone)


def seconds_for(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def use(browser, report):
    def painted():
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.add_init_script(WATCH_OPENING)
        page.goto(report.as_uri())
        return {
            "seconds_to_open": page.wait_for_function("window.openedAt").json_value() / 1000,
            "seconds_to_load_all": page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart") / 1000,
            "seconds_to_step": seconds_for(lambda: (page.keyboard.press("ArrowRight"), painted())),
            "seconds_to_search": seconds_for(lambda: (page.fill("#search", "save"), painted())),
            "frames": int(page.get_attribute("#scrubber", "max")),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1000)
    items = -(-parser.parse_args().frames // FRAMES_PER_ITEM)

    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        make_run(Path(home), items)
        report = Path(home, "report.html")
        writing = seconds_for(lambda: run_process(LONGTAP, "report", "--output", report, LONGTAP_HOME=home))
        with playwright.chromium.launch(**launch_settings(find_browser())) as browser:
            opening = medians([use(browser, report) for _ in range(SAMPLES)])
        size = round(report.stat().st_size / 1e6, 1)
    print(json.dumps({"items": items, "seconds_to_write": round(writing, 2), "megabytes": size, **opening}))


if __name__ == "__main__":
    main()
