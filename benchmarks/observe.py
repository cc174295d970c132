"""One observation of a page of 2,000 rows, by longtap and by browser-use, at the same viewport.

An observation is what a turn takes in: a screenshot, and the elements as text. Each is the first after a fresh
load of the page, so nothing is cached; the load is not timed.
"""

import argparse
import asyncio
import json
import statistics
import time

from support import peer
from support.contacts_site import contacts_site
from support.measure import count_tokens

from longtap.core.action import Action
from longtap.core.listing import list_screen
from longtap.devices.web import WebDevice, WebOptions


async def observe(url, repeats):
    device = await WebDevice.launch(WebOptions(viewport=peer.VIEWPORT))
    try:
        seconds = []
        for _ in range(repeats):
            await device.act(Action("open", text=url))
            start = time.perf_counter()
            screen = await device.observe()
            listing = list_screen(screen)
            seconds.append(time.perf_counter() - start)
        return {"seconds": seconds, "listing": listing, "has_screenshot": bool(screen.image)}
    finally:
        await device.close()


def figures(seconds, listing, has_screenshot):
    if not (has_screenshot and "Order 20" in listing and "Edit 20" in listing):
        raise SystemExit(f"The observation is incomplete (screenshot: {has_screenshot}):\n{listing[:1000]}")
    return {"milliseconds": round(1000 * statistics.median(seconds), 1), "listing_tokens": count_tokens(listing)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats

    peer.install()
    with contacts_site() as site:
        url = f"{site.url}orders"
        theirs = figures(**peer.run("observe", url=url, repeats=repeats).result)
        ours = figures(**asyncio.run(observe(url, repeats)))
    setting = {"repeats": repeats, "peer": peer.REQUIREMENT, "viewport": peer.VIEWPORT}
    ratio = round(theirs["milliseconds"] / ours["milliseconds"], 1)
    print(json.dumps({**setting, "browser_use": theirs, "longtap": ours, "times_as_fast": ratio}))


if __name__ == "__main__":
    main()
