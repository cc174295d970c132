"""What the contacts job costs in model calls and input text, with and without learned steps.

The job is given in words and planned as an open step. A scripted stand-in is the model. Planning and reflection count.
"""

import argparse
import json
import tempfile

from support import ChatServer, contacts_job
from support.contacts_site import contacts_site, people, require_stored
from support.measure import input_tokens


def cost(site, rows, *options, home=None):
    with ChatServer(contacts_job.ideal_reply) as model:
        seconds = contacts_job.run(site, rows, *options, model=model, home=home).seconds
    tokens = sum(map(input_tokens, model.requests))
    return {
        "items": len(rows),
        "model_calls": len(model.requests),
        "input_tokens": tokens,
        "seconds": round(seconds, 1),
    }


def first_run(count, *options):
    with contacts_site() as site:
        figures = cost(site, people(count), *options)
        require_stored(site, people(count))
    return figures


def second_run(count):
    everyone = people(2 * count)
    with contacts_site() as site, tempfile.TemporaryDirectory() as home:
        cost(site, everyone[:count], home=home)
        figures = cost(site, everyone[count:], home=home)
        require_stored(site, everyone)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=20)
    items = parser.parse_args().items
    figures = {
        "skills_off": first_run(items, "--without", "skills"),
        "first_run": first_run(items),
        "ten_times_the_items": first_run(10 * items),
        "second_run": second_run(items),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
