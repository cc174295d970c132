"""A 20-item job in words on each of four real apps, through the command line, judged by what the app stored.

It needs a capable model. Each job starts with an empty memory. Other options go to `longtap run`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from random import Random

from support.contacts_site import write_table
from support.measure import progress

from tests.support import real_apps

ITEMS = 20
NAMES = ("Ana", "Björn", "Chidi", "Dana", "Émile", "Farah", "Goran", "Hana")
SURNAMES = ("Okafor", "O'Neil", "Silva", "Silva Costa", "Tanaka")
THINGS = ("invoice", "printer", "roof", "roof gutter", "backup", "garden", "passport", "bike")
VERBS = ("Check", "Fix", "Order", "Renew", "Sell")


def pairs(dice, firsts, seconds, count):
    return dice.sample([f"{first} {second}" for first in firsts for second in seconds], count)


@contextmanager
def django(dice):
    rows = [
        {
            "name": name,
            "phone": f"00351 {dice.randrange(10**8):08}",
            "kind": dice.choice(["friend", "family", "work"]),
            "favourite": dice.choice(["yes", "no"]),
            "birthday": dice.choice(["", f"19{dice.randint(50, 99)}-0{dice.randint(1, 9)}-{dice.randint(10, 28)}"]),
        }
        for name in pairs(dice, NAMES, SURNAMES, ITEMS)
    ]
    blank = {"email": "", "company": None, "notes": ""}
    wanted = [
        blank | row | {"favourite": row["favourite"] == "yes", "birthday": row["birthday"] or None} for row in rows
    ]
    with real_apps.django_admin() as app:
        yield app, "Log in as admin with {PASSWORD}, and add each of the rows as a contact.", rows, app.contacts, wanted


@contextmanager
def roundup(dice):
    titles = pairs(dice, VERBS, THINGS, ITEMS + 8)
    statuses = ["deferred", "need-eg", "in-progress", "resolved"]
    rows = [
        {"title": title, "status": dice.choice(statuses), "note": f"Seen by {dice.choice(NAMES)}"}
        for title in dice.sample(titles, ITEMS)
    ]
    changes = {row["title"]: {"status": row["status"], "notes": [row["note"]]} for row in rows}
    with real_apps.roundup() as app:
        app.seed({"title": title} for title in titles)
        wanted = [issue | changes.get(issue["title"], {}) for issue in app.issues()]
        task = (
            "Log in as admin with {PASSWORD}. For each of the rows, give the issue of that title its status and note."
        )
        yield app, task, rows, app.issues, wanted


@contextmanager
def tiddlywiki(dice):
    notes = {
        title: f"Ask {dice.choice(NAMES)} by day {dice.randint(1, 28)}" for title in pairs(dice, VERBS, THINGS, ITEMS)
    }
    with real_apps.tiddlywiki() as app:
        rows = [{"title": title, "text": text} for title, text in notes.items()]
        yield app, "Make a tiddler of each of the rows.", rows, app.tiddlers, notes


@contextmanager
def todomvc(dice):
    titles = pairs(dice, VERBS, THINGS, ITEMS + 8)
    wishes = {title: dice.choice(["add", "complete", "delete"]) for title in dice.sample(titles, ITEMS)}
    listed = [title for title in titles if wishes.get(title) != "add"]
    left = [title for title in listed if wishes.get(title) != "delete"] + [t for t in wishes if wishes[t] == "add"]
    with real_apps.todomvc(dice.choice(real_apps.TODOMVC_FLAVOURS)) as app:
        app.seed({"title": title} for title in listed)
        rows = [{"todo": title, "action": wish} for title, wish in wishes.items()]
        wanted = [{"title": title, "completed": wishes.get(title) == "complete"} for title in left]
        yield (
            app,
            "For each of the rows, do its action (add, complete or delete) to that to-do.",
            rows,
            app.todos,
            wanted,
        )


JOBS = {job.__name__: job for job in (django, roundup, tiddlywiki, todomvc)}


def attempt(name, seed, folder, options):
    with JOBS[name](Random(f"{name} {seed}")) as (app, task, rows, stored, wanted):
        table = write_table(folder / f"{name}.csv", rows)
        secrets = {"PASSWORD": app.password} if hasattr(app, "password") else {}
        command = [sys.executable, "-m", "longtap", "run", task, "--web", app.url, "--data", f"rows={table}"]
        command += ["--yes", "--json", *(f"--secret={each}" for each in secrets), *options]
        environment = os.environ | secrets | {"LONGTAP_HOME": str(folder / name)}
        result = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False).stdout)
        if (found := stored()) != wanted:
            progress(f"{name} holds {found}\nin place of {wanted}")
    return {"right": found == wanted} | {key: result[key] for key in ("status", "reason", "model_calls", "usage")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--apps", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the runs")
    given, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := given.keep or Path(scratch)).mkdir(exist_ok=True)
        print(json.dumps({name: attempt(name, given.seed, folder, options) for name in given.apps}))


if __name__ == "__main__":
    main()
