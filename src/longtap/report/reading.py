"""Reads a journal into what the page shows."""

from collections import Counter
from collections.abc import Iterator

from longtap.core.errors import InputError
from longtap.journal.events import Begun, ProgramSet
from longtap.journal.log import Journal
from longtap.program import ProgramError, parse, show
from longtap.program.problems import split_lines
from longtap.report.shapes import Listing, ProgramLine, Report, Row, Summary
from longtap.report.tree import Tree

type Address = tuple[int, ...]


def read_report(journal: Journal) -> Report:
    unended = "running" if journal.in_use else "interrupted"
    entries = list(journal.entries())
    if not entries or not isinstance(begun := entries[0].event, Begun):
        raise InputError(f"Run {journal.id} stopped before it began, so there is nothing to report.")
    tree = Tree(journal)
    for entry in entries:
        tree.absorb(entry)
    tally, ended = tree.tally, tree.tally.ended
    summary = Summary(
        journal.id,
        begun.task or begun.name,
        entries[0].time,
        ended.status if ended else unended,
        ended.reason if ended else "",
        show(ended.answer) if ended else "",
        tally.seconds,
        tally.actions,
        tally.model_calls,
        tally.usage,
        Counter(closed.outcome for closed in tally.items.values() if closed.item.index),
    )
    programs = [_listing(program) for program in tree.programs]
    return Report(summary, programs, tree.rows, tree.frames.all, tree.changes, tree.texts.all(), _opening(tree))


def walk(rows: list[Row], above: Address = ()) -> Iterator[tuple[Address, Row]]:
    for index, row in enumerate(rows):
        yield (*above, index), row
        yield from walk(row.children, (*above, index))


def _listing(program: ProgramSet) -> Listing:
    try:
        steps = {step.line: step.id for step in parse(program.source).walk()}
    except ProgramError:
        # A secret that is also a keyword has been hidden in the stored program.
        steps = {}
    lines = enumerate(split_lines(program.source.rstrip()), 1)
    return Listing([ProgramLine(text, steps.get(number, "")) for number, text in lines], program.why)


def _opening(tree: Tree) -> Address:
    """The first failure that stands, else where the run stopped, else a mended failure, else the first action."""
    steps = [(path, row) for path, row in walk(tree.rows) if row.kind == "step"]
    failures = [path for path, row in steps if row.outcome == "failed"]
    settled = {key for key, closed in tree.tally.items.items() if closed.outcome != "failed"}
    standing = [path for path in failures if tree.rows[path[0]].item not in settled]
    ended = tree.tally.ended
    if ended and ended.status == "done":
        choices = failures + [path for path, row in steps if row.after]
    else:
        choices = standing + [path for path, row in steps[-1:] if row.outcome != "done" or not ended]
    # A model call that draws lessons from the run may follow its end.
    choices += [(index,) for index, row in enumerate(tree.rows) if row.kind != "call"][-1:]
    return next(iter(choices), ())
