"""A run's program with what has been learned written into it."""

from msgspec import Struct

from longtap.agent.skills.export import written_out
from longtap.core.errors import InputError
from longtap.core.secrets import without_marks
from longtap.journal.events import Begun, NotLearned, ProgramSet, Saw, StepBegan
from longtap.journal.home import find_run
from longtap.journal.log import Journal
from longtap.memory.learned import LearnedStore
from longtap.program import needs_model, parse


class Export(Struct, frozen=True):
    program: str
    open_lines: dict[str, str]
    """The lines that still need a model, each with the reason."""


def export(run: str | None = None) -> Export:
    """The program of a run, by default the latest, with its learned steps as exact steps."""
    task = source = line = ""
    apps, reasons = set(), {}
    with Journal(find_run(run)) as journal:
        for entry in journal.entries(Begun, ProgramSet, Saw, StepBegan, NotLearned):
            match without_marks(entry.event):
                case Begun() as begun:
                    task = begun.task
                case ProgramSet() as program:
                    source = program.source
                case Saw(app=app):
                    apps.add(app)
                case StepBegan() as step:
                    line = step.source
                case NotLearned(why=why):
                    reasons[line] = why
        if not source:
            raise InputError(f"Run {journal.id} stopped before it had a program.")
    with LearnedStore() as store:
        exported = written_out(parse(source), store, apps, task)
    still_open = (step.source for step in needs_model(parse(exported)))
    return Export(exported, {line: reasons.get(line, "too few examples of it have been seen") for line in still_open})
