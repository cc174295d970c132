"""longtap adding contacts to the benchmark site, from a program or from a task in words."""

import tempfile
from pathlib import Path

from longtap.journal.log import Journal

from . import is_reflection
from .contacts_site import write_table
from .measure import LONGTAP, run_process

PROGRAM = Path(__file__).with_name("add-contacts.steps")
TASK = "Add everyone in people as a contact"

# A planner sees only the first screen, so it cannot name the form's fields and leaves them to an open step.
PLAN = """```
for each person in people:
    add a contact with {person.name}, {person.phone} and {person.email}
    expect "{person.email}"
```"""


def ideal_reply(request):
    """The scripted stand-in. It names the form's fields only once the request has shown them."""
    if is_reflection(request):
        return "lesson: Open the form, fill in its three fields and save."
    if "# Current step" not in request.text:
        return PLAN
    open_form, *fill_form = (line.strip() for line in PROGRAM.read_text().splitlines()[1:])
    if 'field "Email"' in request.text.partition("# Screen now")[2]:
        saw, lines = "The empty form.", [*fill_form, "done"]
    elif all(line in request.text for line in fill_form):
        saw, lines = "The list of contacts.", [open_form, *fill_form, "done"]
    else:
        saw, lines = "The list of contacts.", [open_form]
    return "\n".join([f"saw: {saw}", "do:", *lines])


def run(site, people, *options, model=None, home=None):
    """With a `model` endpoint the job is given in words. With no `home`, nothing learned earlier can help it."""
    job = [TASK, "--yes", "--model", "openai:scripted", "--base-url", model.base_url] if model else [PROGRAM]
    with tempfile.TemporaryDirectory() as scratch:
        table, home = write_table(Path(scratch, "people.csv"), people), home or scratch
        command = (LONGTAP, "run", *job, "--web", site.url, "--data", f"people={table}", "--json", *options)
        finished = run_process(*command, LONGTAP_HOME=home)
        _require_every_frame(Path(home, "runs", finished.result["run"]), finished.result["actions"])
    return finished


def _require_every_frame(folder, actions):
    with Journal(folder) as journal:
        screenshots = sum(bool(journal.frame(number).image) for number in range(1, journal.frame_count + 1))
    if screenshots < actions:
        raise SystemExit(f"The run recorded {screenshots} screenshots for {actions} actions.")
