"""The records that tasks are about, and how a goal spells them out."""

import csv
from collections.abc import Iterable
from io import StringIO
from random import Random

from longtap.core.values import Value
from longtap.sandbox import PhoneState
from longtap.sandbox.apps.contacts import Contact


def with_look_alikes[R](records: list[R], random: Random, count: int) -> list[R]:
    """Records of a new phone, each from another pair, so that its look-alike is not among them."""
    return [records[2 * pair + random.randrange(2)] for pair in random.sample(range(len(records) // 2), count)]


def take_out[R](records: list[R], random: Random, count: int) -> list[R]:
    """Remove records for the task to add. Their look-alikes stay, and make it seem done already."""
    taken = with_look_alikes(records, random, count)
    remove(records, taken)
    return taken


def remove[R](records: list[R], unwanted: Iterable[R]) -> None:
    for record in unwanted:
        records.remove(record)


def new_people(start: PhoneState, random: Random, count: int) -> list[Contact]:
    taken = take_out(start.contacts, random, count)
    return [Contact(person.id, person.name, person.phone) for person in taken]


def rows_of(records: Iterable[object], *columns: str) -> list[Value]:
    return [{column: getattr(record, column) for column in columns} for record in records]


def table_of(records: Iterable[object], *columns: str) -> str:
    """CSV with a header, on lines of its own."""
    stream = StringIO()
    rows = ([getattr(record, column) for column in columns] for record in records)
    csv.writer(stream, lineterminator="\n").writerows([columns, *rows])
    return f"\n{stream.getvalue().rstrip()}"
