"""A stock list, and a job that counts its articles again. Its pages and data are unlike the contacts job's."""

from contextlib import contextmanager
from random import Random

from tests.support.shop import open_shop, section

from . import is_reflection

LISTED = 300
WORDS = ("Schraube", "écrou", "washer", "垫圈", "hinge", "bracket", "tuerca", "rivet", "болт", "clamp")
PROGRAM = """\
for each row in rows:
    open "/"
    tap "Count" near "{row.code}"
    record the count {row.count} with the remark {row.remark}
    expect "Counted {row.code}"
ask "All counted?"
"""
FILL = ['type "{row.count}" into "Count"', 'type "{row.remark}" into "Remark"', 'tap "Save"']
EXACT_PROGRAM = PROGRAM.replace("record the count {row.count} with the remark {row.remark}", "\n    ".join(FILL))


def articles(count):
    dice = Random(count)
    return [
        {"code": f"A-{number:05}", "count": str(dice.randrange(1000)), "remark": " ".join(dice.sample(WORDS, 3))}
        for number in range(count)
    ]


def to_count(count):
    """From all over the list, so that a small job scrolls as often as a large one."""
    return Random(0).sample(articles(LISTED), count)


def reply(request):
    """The scripted stand-in."""
    if is_reflection(request):
        return "lesson: Count an article from its row."
    return "\n".join(["do:", *FILL, 'expect new "Counted"', "done"]) if section(request, "Current step") else PROGRAM


def _table(count):
    cells = "<tr><td>{code}<td>{remark}<td>{count}<td><a href='/count?{code}'>Count</a>"
    return "<table><tr><th>Code<th>Name<th>Stock<th>Action" + "".join(map(cells.format_map, articles(count)))


def _form(request):
    return (
        f"<form method=post action=/save><input type=hidden name=code value={request.path.partition('?')[2]}>"
        "<label>Count <input name=count></label> <label>Remark <input name=remark></label> <button>Save</button></form>"
    )


@contextmanager
def stock_site(long_list):
    """`/all` has `long_list` rows."""
    with open_shop() as site:
        listed = _table(LISTED)
        site.pages["/"] = lambda _: "".join(f"<p>Counted {each['code']}</p>" for each in site.saved[-1:]) + listed
        site.pages |= {"/all": _table(long_list), "/count": _form}
        yield site
