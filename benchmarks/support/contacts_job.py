"""longtap adding contacts to the benchmark site, from a program or from a task in words."""

import tempfile
from pathlib import Path

from .contacts_site import write_table
from .measure import run_longtap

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


def run(site, people, *options, model=None):
    """With a `model` endpoint the job is given in words."""
    job = [TASK, "--yes", "--model", "openai:scripted", "--base-url", model.base_url] if model else [PROGRAM]
    with tempfile.TemporaryDirectory() as scratch:
        table = write_table(Path(scratch, "people.csv"), people)
        return run_longtap("run", *job, "--web", site.url, "--data", f"people={table}", "--json", *options)
