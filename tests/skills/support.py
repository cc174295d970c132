"""A scripted stand-in that retypes values and points at numbers, as real models do, and pages for it to work on."""

import re

from tests.support.shop import section

ADD = "for each person in people:\n    add {person.name} of {person.city} as a customer\n"
POP_UP = (
    "<dialog id=d><p>Join our newsletter</p><button onclick=d.close()>Not now</button><button>Join</button></dialog>"
    "<script>d.showModal()</script>"
)


def current(request):
    return section(request, "Current step")


def number_of(request, entry, row=""):
    """The `[n]` of an element in the listing, within the line that holds `row`."""
    line = next(line for line in section(request, "Screen now").splitlines() if row in line and entry in line)
    return re.search(rf"(\[\d+\]) {re.escape(entry)}", line)[1]


def retyping(request):
    """Adds a customer, from wherever it stands, with no variable and no check."""
    name, city = re.match(r"add (.*) of (.*) as a customer", current(request)).groups()
    screen = section(request, "Screen now")
    if 'button "Not now"' in screen:
        return 'do:\ntap "Not now"'
    if 'field "Name"' not in screen:
        return "do:\ndone" if re.search(r'(Save|Store)" => ok', section(request, "Your turns")) else 'do:\ntap "Add"'
    field = number_of(request, 'field "Name"')
    lines = [f'type "{name}" into {field}']
    lines += [f'type "{city}" into "City"'] if city != '""' else []
    return "\n".join(["do:", *lines, 'tap "Store"' if 'button "Store"' in screen else 'tap "Save"'])


class Tickets:
    """A table whose rows each have the same buttons. What is pressed is stored, and closes the ticket."""

    def __init__(self, shop, names, buttons=("Resolve",)):
        self.shop, self.names, self.buttons = shop, list(names), buttons
        shop.pages["/"] = self.page

    def page(self, handler):
        closed = {record["name"] for record in self.shop.saved}
        self.names.reverse()
        rows = (
            f"<tr><td>{name}<td><form method=post action=/save><input type=hidden name=name value='{name}'>"
            + " ".join(f"<button name=how value={button}>{button}</button>" for button in self.buttons)
            + "</form>"
            for name in self.names
            if name not in closed
        )
        return f"<h1>Desk</h1><table><tr><th>Subject<th>Action{''.join(rows)}</table>"
