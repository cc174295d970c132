"""Finds the `read` step that stands for a value which the model copied from the screen."""

from collections.abc import Iterator
from contextlib import suppress

from longtap.agent.skills.aiming import as_written, label_readings
from longtap.agent.skills.explaining import Explainer
from longtap.agent.skills.givens import Givens, UnlearnableError
from longtap.agent.skills.trace import Deed
from longtap.agent.skills.vocabulary import asks_for_judgement, compares, has_digit, mentions, speaks_of_time
from longtap.core.command import Command, Label, Target
from longtap.core.errors import StepError
from longtap.core.labelled import readings
from longtap.core.layout import layout_of
from longtap.core.screen import Screen
from longtap.core.values import Value
from longtap.program import conform, write_command, write_target
from longtap.program.syntax import Keep, Text

_LONGEST_CAPTION = 40
_MOST_CAPTIONS = 30


def read_for(value: Value, keep: Keep, deed: Deed, explainer: Explainer) -> tuple[str, ...]:
    """The readings of a line that gives `value`. A label that the step speaks of is tried first."""
    for target in _candidates(deed.page, explainer):
        found = list(readings(deed.page, target).values())
        with suppress(StepError):
            if len(found) == 1 and conform(found[0], keep.type) == conform(value, keep.type):
                written = as_written(target)
                return tuple(
                    write_command(Command("read", target=Target(label, near=near)), keep)
                    for label in label_readings(written.label, explainer, "choice")
                    for near in label_readings(written.near, explainer, "choice")
                )
    raise UnlearnableError("no read step gives the value that the model took")


def read_body(index: int, keep: Keep, page: Screen) -> tuple[str, str] | None:
    """For the one text under a heading, such as a note: a check that it is the only one, and its `read`."""
    texts = [number for number, element in enumerate(page.elements) if element.role == "text"]
    headings = [number for number, element in enumerate(page.elements) if element.role == "heading"]
    if not headings or [number for number in texts if number > headings[0]] != [index]:
        return None
    one_more = write_target(Target[str](role="text", ordinal=len(texts) + 1))
    read = Command[str]("read", target=Target(role="text", ordinal=len(texts)))
    return f"expect {one_more} is not shown", write_command(read, keep)


def is_end_of_thread(page: Screen, index: int | None, target: Target[Text], givens: Givens) -> bool:
    """Whether a step that asks for the latest or the oldest text was answered by position, outside any table.

    A thread or a feed is in order of time. In a table the model may have compared the dates of a column.
    """
    is_plain = index is not None and layout_of(page).enclosing(index, "cell") is None
    return is_plain and target.ordinal in (1, -1) and target.near is None and speaks_of_time(givens.wording)


def _candidates(page: Screen, explainer: Explainer) -> Iterator[Target[str]]:
    captions = dict.fromkeys(element.label.partition(":")[0].strip() for element in page.elements)
    short = [caption for caption in captions if 0 < len(caption) <= _LONGEST_CAPTION and not has_digit(caption)]
    wording = explainer.givens.wording
    spoken_of = [Label(caption) for caption in short if mentions(wording, caption)]
    values = [Label(value) for value in explainer.givens.named.values() if value.strip()]
    yield from (Target(caption, near=value) for caption in spoken_of for value in values)
    yield from map(Target, [*spoken_of, *values])
    if len(short) <= _MOST_CAPTIONS and not (asks_for_judgement(wording) or compares(wording)):
        yield from (Target(Label(caption)) for caption in short)
