"""Add 20 contacts to a small site, with longtap and with browser-use at its fastest settings.

Each sample is a whole process, from start to exit, and counts only if the site stored every contact. longtap
records every frame. Where a model is needed, a scripted stand-in answers at once with the ideal reply, so this
measures each tool's own cost and says nothing of a model's success.
"""

import argparse
import json
from functools import partial

from support import ChatServer, contacts_job, peer
from support.contacts_site import contacts_site, people, require_stored
from support.measure import input_tokens, medians, progress

SAME_VIEWPORT = ("--viewport", "{}x{}".format(*peer.VIEWPORT))


def with_browser_use(site, rows):
    with ChatServer(peer.ideal_reply) as model:
        job = {"words": peer.contacts_task(rows), "max_steps": 2 * len(rows) + 5}
        finished = peer.run("task", url=site.url, base_url=model.base_url, **job)
    if errors := finished.result["errors"]:
        raise SystemExit(f"browser-use lost time to errors: {errors}")
    return finished, model.requests


def from_program(options, site, rows):
    return contacts_job.run(site, rows, *options), []


def from_words(options, site, rows):
    with ChatServer(contacts_job.ideal_reply) as model:
        return contacts_job.run(site, rows, *options, model=model), model.requests


ARMS = {
    "browser_use": with_browser_use,
    "longtap_steps": partial(from_program, SAME_VIEWPORT),
    "longtap_words": partial(from_words, SAME_VIEWPORT),
    "longtap_steps_1280x800": partial(from_program, ()),
    "longtap_words_1280x800": partial(from_words, ()),
}


def sample(arm, rows):
    with contacts_site() as site:
        finished, requests = ARMS[arm](site, rows)
        require_stored(site, rows)
    progress(f"{arm}: {finished.seconds:.1f} s")
    return {
        "seconds": finished.seconds,
        "model_calls": len(requests),
        "input_tokens": sum(map(input_tokens, requests)),
        "images_sent": sum(len(request.images) for request in requests),
        "python_peak_mib": finished.peak_mib,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contacts", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    peer.install()
    rows = people(options.contacts)
    rounds = [{arm: sample(arm, rows) for arm in ARMS} for _ in range(options.repeats)]
    arms = {arm: medians([samples[arm] for samples in rounds]) for arm in ARMS}
    for figures in arms.values():
        figures["times_as_fast"] = round(arms["browser_use"]["seconds"] / figures["seconds"], 2)
    print(json.dumps({**vars(options), "peer": peer.REQUIREMENT, "viewport": peer.VIEWPORT, **arms}))


if __name__ == "__main__":
    main()
