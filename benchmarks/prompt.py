"""The size of a turn's prompt in GPT-2 tokens: its fixed prefix, and the whole of it early and late in a long loop.

A scripted stand-in answers the loop's open step. The site starts with a screenful of contacts, so that the
screen is as full at the first item as at the last, and any growth is the context's own.
"""

import argparse
import json
import re

from support import ChatServer, contacts_job, is_reflection
from support.contacts_site import contacts_site, people, require_stored
from support.measure import count_tokens, input_tokens

SCREENFUL = 50


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=200)
    items = parser.parse_args().items

    everyone = people(SCREENFUL + items)
    with contacts_site() as site, ChatServer(contacts_job.ideal_reply) as model:
        site.contacts += everyone[:SCREENFUL]
        contacts_job.run(site, everyone[SCREENFUL:], "--without", "skills", model=model)
        require_stored(site, everyone)

    plan, *turns = (request for request in model.requests if not is_reflection(request))
    (prefix,) = {turn.system for turn in turns}
    tokens_at = {int(re.search(r"# Current step \(item (\d+)", turn.text)[1]): input_tokens(turn) for turn in turns}
    figures = {
        "items": items,
        "fixed_prefix_tokens": count_tokens(prefix),
        "plan_tokens": input_tokens(plan),
        "tokens_at_item_2": tokens_at[2],
        "tokens_at_last_item": tokens_at[items],
        "largest_turn_tokens": max(map(input_tokens, turns)),
        "growth": round(tokens_at[items] / tokens_at[2], 3),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
