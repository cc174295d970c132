import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.command import Command, Label, StateTest, Target
from longtap.core.screen import Point
from longtap.program import ProgramError, check, limits, parse, parse_step
from longtap.program.syntax import Assign, Branch, Expect, Expr, ForEach, Keep, Open, Text, ValueType, Worded

EXAMPLE = """# Add everyone.
for each person in people:
    open "Contacts"
    type "{person.name}" into "Name"
    if {person.country != "PT"}:
        send "Hello, {person.name}" to {person.phone} in Messages
list the unread messages -> unread: list of (sender, text)
answer "Added {len(people)} contacts; {len(unread)} unread"
"""


def text(*parts):
    return Text(parts)


def statement(line):
    return parse(line + ("\n    back" if line.endswith(":") else "")).steps[0].statement


def meaning(source):
    return [(step.id, step.statement, step.keep) for step in parse(source).walk()]


def problems(source):
    with pytest.raises(ProgramError) as raised:
        parse(source)
    return raised.value.problems


def test_steps_are_numbered_by_their_place_in_the_tree():
    program = parse(EXAMPLE)
    assert [(step.id, step.line) for step in program.walk()] == [
        ("1", 2), ("1.1", 3), ("1.2", 4), ("1.3", 5), ("1.3.1", 6), ("2", 7), ("3", 8),
    ]  # fmt: skip
    record = ValueType("record", fields=(("sender", None), ("text", None)))
    assert program.steps[1].keep == Keep("unread", ValueType("list", record))
    assert program.source == EXAMPLE


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + EXAMPLE,
        EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.replace("\n", "\r"),
        EXAMPLE.replace("    ", "\t"),
        EXAMPLE.replace("    ", "  "),
        EXAMPLE.replace("    ", "\xa0\xa0"),
        EXAMPLE.replace("\n", "  # a note: {not code\n\n"),
        "".join(f"   {line}\n" for line in EXAMPLE.splitlines()),
        EXAMPLE.replace('"Contacts"', "“Contacts”").replace('"Name"', '“Name"'),
        EXAMPLE.replace("for each", "For Each").replace("type", "TYPE").replace("into", "Into"),
    ],
)
def test_a_file_as_people_save_it_means_the_same(saved):
    assert meaning(saved) == meaning(EXAMPLE)


@pytest.mark.parametrize(
    "line",
    [
        "open the first unread message", "type a greeting", "check that it saved", "for the record, tap around",
        "Format the note as follows:", "if a pop-up appears, close it", "if {name} is away, skip them",
        "while you are there, mute it", "repeat the search", "return to the inbox", "call Ana (mobile)",
        "set brightness to 50", 'set the alarm to "7:00"', "answer the call", "continue as guest", "back up the phone",
        "read the latest message", "scroll to the bottom", "wait for the upload to finish", "tap the first row",
        "open Settings -> Bluetooth", "go to Settings -> Wi-Fi", "post it in #general", "open ticket # 5",
        'tag "Ana"', "打开设置", "check-in for the flight", "do not disturb anyone", "press and hold the power key",
        "home screen should be tidy", "define a new shortcut", "end call", "for each message, reply with thanks",
        'pick the 5" screen', "type the user's name", "extend the booking", "break the list in two",
    ],
)  # fmt: skip
def test_prose_is_an_open_step_with_all_its_words(line):
    step = parse(line).steps[0]
    assert isinstance(step.statement, Open)
    assert "".join(p if isinstance(p, str) else f"{{{p.source}}}" for p in step.statement.words.parts) == line
    assert step.keep is None


def test_words_that_look_like_keywords_do_not_change_a_header():
    assert statement("If the repeat toggle is on:") == Branch(Worded(text("the repeat toggle is on")))
    assert "otherwise" in problems("if {a}:\n  back\nOtherwise notify the user:\n  home")[0].suggestion
    assert "starts no block" in problems("Format the note as follows:\n  back")[0].message


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('do tap "Save" twice', Open(text('tap "Save" twice'))),
        ("do {item}", Open(text(Expr("item")))),
        ('click the "Save" button', Command("tap", target=Target(Label(text("Save")), "button"))),
        ('tap last dropdown near containing "x"',
         Command("tap", target=Target(None, "select", -1, Label(text("x"), True)))),
        ("press '{a} it's \\n'", Command("press", text("{a} it's \\n"))),
        (r'press "{{a}} \"b\"\n C:\temp #1"', Command("press", text('{a} "b"\n C:\\temp #1'))),
        ('press "{row["a}"]}}}"', Command("press", text(Expr('row["a}"]'), "}"))),
        ('expect "Saved" near "Ana"', Command("expect", text("Saved"), near=Label(text("Ana")))),
        ('expect "Go" is disabled', Expect(StateTest(Target(Label(text("Go"))), "enabled", True))),
        ("expect {a > 1}", Expect(Expr("a > 1"))),
        ("expect no errors", Expect(Worded(text("no errors")))),
        ('read text "Total"', Command("read", target=Target(Label(text("Total")), "text"))),
        ("wait 1.5 seconds", Command("wait", number=text("1.5"))),
        ("set found to []", Assign("set", "found", Expr("[]"))),
        ("for x in row.tags:", ForEach("x", Expr("row.tags"))),
        ("if not {a}:", Branch(Expr("not (a)"))),
        ('if "a: b" is not shown:', Branch(StateTest(Target(Label(text("a: b"))), "shown", True))),
    ],
)  # fmt: skip
def test_exact_forms(line, expected):
    assert statement(line) == expected


def test_else_and_elif_are_accepted():
    chain = "if {a}:\n back\n%s {b}:\n home\n%s:\n back"
    assert meaning(chain % ("elif", "else")) == meaning(chain % ("otherwise if", "otherwise"))


def test_a_capitalised_result_is_kept_when_the_program_uses_it():
    assert parse("find the total -> Total\nanswer {Total}").steps[0].keep == Keep("Total")


@pytest.mark.parametrize(
    ("source", "column", "suggestion"),
    [
        ('tpa "Save"', 1, 'tap "Save"'),
        ("scrol down", 1, "scroll down"),
        ('type "a" inot "Name"', 10, 'type "a" into "Name"'),
        ('type "a" "Name"', 10, 'type "a" into "Name"'),
        ('type "a"', 9, 'type "text" into "Field"'),
        ("for each x in people", 21, "for each x in people:"),
        ("repeat 3 times\n  back", 15, "repeat 3 times:"),
        ("if the list is empty\n  back", 21, "if the list is empty:"),
        ("if {a = 1}:\n  back", 4, "{a == 1}"),
        ("if {a} > 1:\n  back", 4, "{a > 1}"),
        ("total = 0", 1, "set total to {0}"),
        ('1. tap "Save"', 1, 'tap "Save"'),
        ("count them -> n: numbr", 18, "number"),
        ("count them -> {n}", 12, "-> n"),
        ('if {a}: tap "b"', 9, None),
        ("Define {n} as 3", 8, "define name(a, b):"),
        ('tap "Save', 5, None),
        ("send {name to Ana", 6, None),
        ("tap [12]", 5, None),
        ("tap (10, 20)", 5, None),
        ("otherwise:\n  back", 1, None),
        ("repeat 2 times:", 1, None),
        ("answer {x.__class__}", 8, None),
    ],
)
def test_slips_are_errors_with_a_place_and_a_suggestion(source, column, suggestion):
    (problem,) = problems(source)
    assert (problem.line, problem.column, problem.suggestion) == (1, column, suggestion)


def test_all_problems_are_shown_at_once_with_their_lines():
    with pytest.raises(ProgramError) as raised:
        parse('repeat 2 times:\n    tpa "Save"\n  back\ntap "x')
    assert [problem.line for problem in raised.value.problems] == [2, 3, 4]
    assert "line 2, column 5" in str(raised.value)
    assert 'did you mean `tap "Save"`?\n        tpa "Save"\n        ^' in str(raised.value)


@pytest.mark.parametrize(
    ("written", "target"),
    [
        ("[12]", Target(number=12)),
        ("button [12]", Target(role="button", number=12)),
        ('[12] button "Save"', Target(Label(text("Save")), "button", number=12)),
        ("(10, 20)", Target(point=Point(10, 20))),
    ],
)
def test_a_reply_may_aim_at_a_number_or_a_point(written, target):
    assert parse_step(f"tap {written}").statement == Command("tap", target=target)


@pytest.mark.parametrize("line", ["", "tap Save", "repeat 2 times:", "back\nhome", "set day to 2027-11-12"])
def test_a_reply_line_that_is_no_single_exact_step_is_refused(line):
    with pytest.raises(ProgramError):
        parse_step(line)


@pytest.mark.parametrize(
    "source",
    [
        "#" * (limits.PROGRAM_CHARACTERS + 1),
        "back\n" * (limits.PROGRAM_STEPS + 1),
        "a" * (limits.LINE_CHARACTERS + 1),
        "".join(f"{' ' * depth}repeat 2 times:\n" for depth in range(900)),
        "answer {" + "1+" * 2000 + "1}",
        "answer {" + "-" * 500 + "1}",
        "look -> x: " + "list of " * 2000 + "text",
    ],
    ids=range(7),
)
def test_input_past_a_limit_is_refused_and_the_limit_named(source):
    assert any("at most" in problem.message for problem in problems(source))


PIECES = [
    *["tap", "type", "into", "near", "expect", "new", "if", "otherwise", "for each", "in", "while", "repeat"],
    *["times", "define", "call", "return", "set", "to", "do"],
    *["append", "read", "list", "of", "wait", "is", "not", "shown", "button", "second", "answer", "break"],
    *["x", "f", "f(", "lambda", "for", "İ", "ſ", "٣", "²", "1", "007", "1e999"],
    *"\"'“”‘{}[]():,.#\\\t\n\0\ud800=*-", "->", '"a"', "{x}", "{x.y}", "{f(x)}", "[12]", "\n  ", ":\n  ",
]  # fmt: skip
SOUP = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])).map("".join), max_size=12)
MUTANTS = st.builds(
    lambda at, cut, piece: EXAMPLE[:at] + piece + EXAMPLE[at + cut :],
    st.integers(0, len(EXAMPLE)), st.integers(0, 9), st.sampled_from(PIECES),
)  # fmt: skip


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.one_of(SOUP.map("".join), MUTANTS, st.text()))
def test_any_text_parses_or_gets_a_located_error(source):
    for read in (parse_step, lambda text: check(parse(text), {"x": [{"y": "1"}]})):
        try:
            read(source)
        except ProgramError as error:
            assert error.problems
            assert all(p.line >= 1 and p.column >= 1 and p.message for p in error.problems)
            assert str(error).startswith("line ")


def test_a_table_can_be_written_out_on_one_line():
    rows = [{"name": f"Guest {number}", "note": "Window seat, no nuts"} for number in range(200)]
    (step,) = parse(f"set guests to {{{json.dumps(rows)}}}").steps
    assert json.loads(step.statement.value.source) == rows
