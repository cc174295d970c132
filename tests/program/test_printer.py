from datetime import date
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.command import Command, Label, Target, Verb
from longtap.core.screen import Direction, Point, Role
from longtap.program import Scope, parse_step, write_command
from longtap.program.commands import EXAMPLES

words = st.text() | st.text("\"'\\{}n\n\r#“” ->")
labels = st.builds(Label, words, st.booleans())
roles = st.sampled_from(get_args(Role))
ordinals = st.none() | st.just(-1) | st.integers(1, 125)
targets = st.one_of(
    st.builds(Target, labels, st.none() | roles, ordinals, st.none() | labels),
    st.builds(Target, st.none(), roles, ordinals, st.none() | labels),
    st.builds(Target, st.none() | labels, st.none() | roles, number=st.integers(0, 999)),
    st.builds(Target, point=st.builds(Point, st.integers(0, 4000), st.integers(0, 4000))),
)


def verbs(names, **fields):
    return st.builds(Command, st.sampled_from(names.split("|")), **fields)


commands = st.one_of(
    verbs("back|home|read screen"),
    verbs("open|switch to tab|press|ask|search history", text=words),
    verbs("scroll", direction=st.sampled_from(get_args(Direction)), target=st.none() | targets),
    verbs("scroll to|tap|double tap|long press|hover|check|uncheck|read", target=targets),
    verbs("drag", target=targets, through=st.lists(targets, max_size=3).map(tuple), destination=targets),
    verbs("type|choose|upload", text=words, target=targets),
    verbs("expect|expect new|expect no|wait for", text=words, near=st.none() | labels),
    verbs("read list|read table", near=st.none() | labels),
    verbs("wait|look back|read frame", number=st.integers(0, 999).map(str)),
)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(commands)
def test_a_written_command_reads_back_the_same(command):
    line = write_command(command)
    assert line.splitlines() == [line]
    parsed = parse_step(line).statement
    assert Scope({}, date.min).bind(parsed) == command
    assert parse_step(write_command(parsed)).statement == parsed


def test_lines_in_the_usual_spelling_are_written_as_they_came():
    assert set(EXAMPLES) == set(get_args(Verb))
    for line in [
        *EXAMPLES.values(),
        'type "{{{row["a b"]}}} { {"a": 1}.a }" into second field near containing "{x}"',
        "read table -> rows: list of (name, paid: yes/no, days: list of date)",
        "wait {n * 2} seconds",
    ]:
        step = parse_step(line)
        assert write_command(step.statement, step.keep) == line
