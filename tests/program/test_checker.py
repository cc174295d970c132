import pytest

from longtap.program import check, needs_model, parse

KNOWN = {"people": [{"name": "Ana", "phone": "1"}], "PASSWORD": "x"}
EACH = "for each p in people:\n  "


@pytest.mark.parametrize(
    ("source", "message", "suggestion"),
    [
        ("answer {peple}", "unknown variable `peple`", "people"),
        (EACH + 'tap "{name}"', "unknown variable `name`", "p.name"),
        (EACH + 'tap "A" near "{p.phon}"', "its columns are name, phone", "phone"),
        ("for each p in {sorted(people[1:], key='name')}:\n  greet {p['email']}", "no field `email`", None),
        ("answer {[p.age for p in people]}", "no field `age`", None),
        ("answer {people.name}", "is a list", None),
        ("define f(x):\n  greet {x.city}\n" + EACH + "call f(p)", "no field `city`", None),
        ("list them -> xs: list of (a, b)\nfor each x in xs:\n  greet {x.c}", "columns are a, b", None),
        ('tap "{x}"\nread "A" -> x', "before it is given a value", None),
        ("answer {lenght(people)}", "unknown function", "len"),
        ("answer {add_days(today())}", "add_days(day, days)", None),
        ("break", "outside any loop", None),
        ("define f():\n  continue\n" + EACH + "call f()", "outside any loop", None),
        ("return", "outside any function", None),
        ("define greet(a):\n  back\ncall gret(1)", "not defined", "greet"),
        ("define f(a):\n  back\ncall f()", "takes 1, not 0", None),
        ("define f():\n  back\ncall f() -> x", "returns nothing", None),
        ("define f():\n  back\ndefine f():\n  home", "already defined on line 1", None),
        (EACH + "define f():\n    back", "inside a block", None),
        ("set n to {0}\nset n to n + 1", "braces", "set n to {n + 1}"),
        ("set n to {0}\nwhile n < 3:\n  back", "braces", "{n < 3}"),
        ("define f(a):\n  set b to {a}\ncall f(1)\nanswer {b}", "unknown variable `b`", None),
    ],
)
def test_faults_are_found_before_the_run(source, message, suggestion):
    (problem,) = check(parse(source), KNOWN)
    assert message in problem.message
    assert suggestion is None or problem.suggestion == suggestion


def test_a_problem_points_at_the_name():
    (problem,) = check(parse(EACH + 'type "nme {nme}" into "A"'), KNOWN)
    assert (problem.line, problem.column) == (2, 14)


@pytest.mark.parametrize(
    "source",
    [
        EACH + "append {p.name} to names\nanswer {names}",
        EACH + "if {p.name != 'Ana'}:\n    greet {previous}\n  set previous to {p}",
        "call f(1)\ndefine f(a):\n  greet {a} with {PASSWORD} on {today}",
        "answer {sorted([p.name.lower() for p in people], key=len) + [max(people, key=lambda q: q.phone), true]}",
        EACH + "set p to {p + {'age': 1}}\n  greet {p.age}",
        "set brightness to 50\nif dialog is open:\n  back",
    ],
)
def test_sound_programs_pass(source):
    assert check(parse(source), KNOWN) == []


def test_needs_model_lists_open_steps_and_worded_conditions():
    program = parse('if "A" is shown:\n  greet them\nwhile more remain:\n  back\nexpect it saved\nexpect {1}')
    assert [step.id for step in needs_model(program)] == ["1.1", "2", "3"]
