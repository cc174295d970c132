"""Replay learned steps over many items, with the sandbox's faults on, and compare the stored records with the job.

Each round adds 60 contacts and deletes 40 look-alike ones, on a phone with a new seed. All rounds share one memory.
Pop-ups, crashes, slow saves and reordered rows are on throughout, and labels and layout change midway in each round.
A record counts as wrong or missing even if its item was reported as failed.
A scripted stand-in is the model, so this measures replay and its guards, and says nothing of a model's success.
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from random import Random

from support import ChatServer
from support.measure import progress

import longtap
from longtap.sandbox import Sandbox
from tests.support import contacts_stand_in


def run_round(seed, size, model):
    start = Sandbox(seed).state.contacts
    people = contacts_stand_in.people(seed * size, size * 3 // 5)
    leavers = [contact.name for contact in Random(seed).sample(start, size - len(people))]
    faults = f"popups,crashes,slow=0.03,reorder,labels@{size // 3},layout@{size // 2}"
    by = Counter()

    def count(entry):
        if isinstance(entry.event, longtap.events.StepEnded):
            by[entry.event.by] += 1

    result = longtap.run(
        longtap.parse(contacts_stand_in.PROGRAM),
        device=longtap.Sandbox(seed, faults=faults),
        variables={"people": people, "leavers": leavers},
        model="openai:scripted",
        base_url=model.base_url,
        settings=longtap.Settings(keep_going=True),
        on_event=count,
    )
    state = longtap.Sandbox.stored_state(result.folder)
    stored = Counter((contact.name, contact.phone, contact.email) for contact in state.contacts)
    wanted = Counter((each.name, each.phone, each.email) for each in start if each.name not in leavers)
    wanted += Counter(tuple(person.values()) for person in people)
    failed = [item for item in result.items if item.outcome == "failed"]
    for item in failed:
        progress(item.reason)
    progress(f"seed {seed}: {result.status}, {result.model_calls} calls, {result.seconds:.0f} s. {result.reason}")
    return Counter(
        items=size,
        finished=sum(item.outcome == "done" for item in result.items),
        reported_as_failed=len(failed),
        replayed_with_no_call=by["skill"],
        model_calls=result.model_calls,
        wrong_or_doubled=(stored - wanted).total(),
        missing=(wanted - stored).total(),
        **Counter(incident.kind.replace(" ", "_") for incident in state.incidents),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--size", type=int, default=100, help="items in a round, at most 150")
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    totals = Counter()
    with tempfile.TemporaryDirectory() as home, ChatServer(contacts_stand_in.reply) as model:
        os.environ["LONGTAP_HOME"] = home
        for seed in range(options.first_seed, options.first_seed + options.rounds):
            totals.update(run_round(seed, options.size, model))
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
