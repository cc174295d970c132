from datetime import date

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.errors import StepError
from longtap.program import (
    Change,
    Computed,
    Cursor,
    Finished,
    Interpreter,
    Item,
    ItemEnded,
    ItemStarted,
    Judge,
    Perform,
    ProgramError,
    Scope,
    apply_change,
    parse,
)

TODAY = date(2027, 3, 10)


def start(source, **variables):
    return Interpreter(parse(source), Scope(variables, TODAY))


def events(interpreter, judgements=()):
    """Each event, answered only once the caller asks for the next."""
    judgements = iter(judgements)
    while True:
        event = interpreter.next()
        yield event
        match event:
            case Perform():
                interpreter.complete("7")
            case Judge():
                interpreter.decide(next(judgements))
            case Finished():
                return


def words(interpreter, event):
    return interpreter.scope.render(event.step.statement.words)


def performed(interpreter, judgements=()):
    return [words(interpreter, e) for e in events(interpreter, judgements) if isinstance(e, Perform)]


def run_to(interpreter, wanted):
    next(e for e in events(interpreter) if isinstance(e, Perform) and words(interpreter, e) == wanted)
    return interpreter


def answer(source, **variables):
    return list(events(start(source, **variables)))[-1].answer


def test_control_flow():
    source = """
for each n in {range(9)}:
    if {n == 0}:
        continue
    otherwise if {n == 1}:
        repeat 2 times:
            one
    otherwise if {n > 2}:
        break
    otherwise:
        two
    after {n}
while more remain:
    again
"""
    assert performed(start(source), [True, False]) == ["one", "one", "after 1", "two", "after 2", "again"]


def test_functions_have_locals_and_share_the_main_programs_variables():
    source = """
set calls to {0}
set n to "mine"
call factorial(4) -> result: text
answer {[result, calls, n, seen]}
define factorial(n):
    set calls to {calls + 1}
    append {n} to seen
    set below to {n - 1}
    if {n == 1}:
        return 1
    call factorial(below) -> rest
    return {rest * (below + 1)}
"""
    assert answer(source) == ["24", 4, "mine", [4, 3, 2, 1]]


def test_visible_shows_locals_and_hides_bookkeeping():
    interpreter = run_to(start("define f(a):\n  here\nfor each x in xs:\n  call f(x + 1)", xs=[1]), "here")
    assert interpreter.scope.visible() == {"xs": [1], "x": 1, "a": 2}


def test_a_loop_runs_over_the_list_as_it_was():
    assert answer("for each x in xs:\n  append {x} to xs\nanswer {xs}", xs=[1, 2]) == [1, 2, 1, 2]
    assert answer("for each x in xs:\n  append {x} to found\nanswer {found}", xs=[]) == []


def test_items_are_outermost_passes_and_lone_steps():
    source = "define f():\n  first\n  for each x in xs:\n    repeat 2 times:\n      act\nif {1}:\n  call f()\nanswer 1"
    seen = list(events(start(source, xs=["a", "b"])))
    items = [
        Item("2/2.1/1.1", "1.1"),
        Item("2/2.1/1.2#1", "1.2", 1, 2, "x", "a"),
        Item("2/2.1/1.2#2", "1.2", 2, 2, "x", "b"),
        Item("3", "3"),
    ]
    bounds = [event for event in seen if isinstance(event, ItemStarted | ItemEnded)]
    assert bounds == [kind(item) for item in items for kind in (ItemStarted, ItemEnded)]


def test_finished_passes_and_branches_leave_the_active_path():
    interpreter = start("before\nwhile more remain:\n  if {1}:\n    inner\n    continue\nafter")
    paths = [
        (event.step.source, interpreter.path())
        for event in events(interpreter, [True, False])
        if isinstance(event, Perform | Judge | Computed)
    ]
    assert paths == [
        ("before", ()),
        ("while more remain:", ("2#1",)),
        ("if {1}:", ("2#1",)),
        ("inner", ("2#1", "2.1")),
        ("continue", ("2#1", "2.1")),
        ("while more remain:", ("2#2",)),
        ("after", ()),
    ]


def test_an_unanswered_event_comes_again_and_a_refused_result_changes_nothing():
    interpreter = run_to(start("count -> n: number"), "count")
    with pytest.raises(StepError):
        interpreter.complete("many")
    assert interpreter.next() == Perform(interpreter.step)
    interpreter.complete("3 rows")
    assert interpreter.scope.visible() == {"n": 3}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('fail "bad {x}"', "bad a"),
        ("expect {x == 'b'}", "does not hold"),
        ("expect it saved", "does not hold"),
        ("expect {x}", "on screen"),
        ("set y to {x * 2}", "expected a number"),
        ("for each c in x:\n      back", "expected a list"),
        ("call f(x)", "nest at most"),
    ],
)
def test_a_failed_item_names_its_step_and_can_be_skipped(line, reason):
    interpreter = start(
        f"define f(x):\n  if {{x == 'a'}}:\n    {line}\n  did {{x}}\nfor each v in vs:\n  call f(v)", vs=["a", "b"]
    )
    with pytest.raises(StepError, match=reason):
        performed(interpreter, [False])
    assert (interpreter.step.id, interpreter.item.value) == ("1.1.1", "a")
    interpreter.skip_item()
    assert performed(interpreter) == ["did b"]
    assert interpreter.scope.variables == {"vs": ["a", "b"], "v": "b"}


def test_skipping_a_condition_that_failed_skips_its_otherwise_too():
    interpreter = start("if {1 / 0}:\n  one\notherwise:\n  two\nthree")
    with pytest.raises(StepError):
        interpreter.next()
    interpreter.skip_item()
    assert performed(interpreter) == ["three"]


def test_what_is_saved_per_step_does_not_grow_with_the_job():
    interpreter = start("for each row in rows:\n  append {row} to done", rows=[{"n": "x" * 20}] * 2000)
    sizes = [
        len(msgspec.json.encode((interpreter.cursor, interpreter.scope.take_changes()))) for _ in events(interpreter)
    ]
    assert len(interpreter.scope.variables["done"]) == 2000
    assert max(sizes[1:]) < 300


def blocks(leaves):
    def wrap(head, body):
        return [head, *(f"  {line}" for line in body)]

    def nest(inner):
        heads = st.sampled_from(["for each x in {log[:2]}:", "repeat 2 times:", "if {n % 2}:", "if so:", "while so:"])
        return st.one_of(
            st.builds(wrap, heads, inner),
            st.builds(lambda a, b: wrap("if so:", a) + wrap("otherwise:", b), inner, inner),
            st.builds(lambda a, b: a + b, inner, inner),
        )

    return st.recursive(st.sampled_from(leaves).map(lambda line: [line]), nest, max_leaves=8)


LEAVES = ["act -> x", "set n to {n + 1}", "append {x} to log", "set own to {x}", "break", "continue", "fail 'no'"]


def advance(interpreter, says_yes):
    try:
        event = interpreter.next()
        seen = (event, interpreter.path(), interpreter.item)
        if isinstance(event, Perform):
            interpreter.complete("7")
        elif isinstance(event, Judge):
            interpreter.decide(says_yes)
    except StepError as error:
        seen = (str(error), interpreter.step)
        interpreter.skip_item()
    return seen


@settings(max_examples=150, derandomize=True, deadline=None)
@given(blocks([*LEAVES, "return {x}"]), blocks([*LEAVES, "call f(n) -> x", "call f(x)", "answer {log}"]), st.randoms())
def test_a_run_restarted_from_what_was_saved_goes_on_exactly_at_every_step(function, main, random):
    program = parse("\n".join(["define f(x):", *(f"  {line}" for line in function), *main, "call f(1)"]))
    stored = {"n": 0, "x": 0, "log": [1, 2]}
    steady = Interpreter(program, Scope(stored, TODAY))
    keys, open_item = [], None
    for _ in range(150):
        for change in msgspec.json.decode(msgspec.json.encode(steady.scope.take_changes()), type=list[Change]):
            apply_change(stored, change)
        cursor = msgspec.json.decode(msgspec.json.encode(steady.cursor), type=Cursor)
        restarted = Interpreter(program, Scope(stored, TODAY), cursor)
        says_yes = random.random() < 0.5
        seen = advance(steady, says_yes)
        assert advance(restarted, says_yes) == seen
        assert (restarted.cursor, restarted.scope.variables) == (steady.cursor, steady.scope.variables)
        match seen[0]:
            case ItemStarted(item):
                assert open_item is None and item.key not in keys
                keys.append(item.key)
                open_item = item
            case Perform():
                assert open_item is not None
            case ItemEnded(item):
                assert item == open_item
                open_item = None
            case str():
                open_item = None
            case Finished():
                assert open_item is None
                break


JOB = "login\nfor each x in xs:\n  fill {x}\n  review {x}\n  save {x}\nlogout"


@pytest.mark.parametrize(
    ("rewritten", "rest"),
    [
        (JOB.replace("save {x}", "agree {x}\n  save {x}"), "agree 2|save 2|fill 3|review 3|agree 3|save 3|logout"),
        (JOB.replace("fill", "enter").replace("logout", "quit"), "save 2|enter 3|review 3|save 3|quit"),
        (JOB.replace("  save {x}\n", ""), "fill 3|review 3|logout"),
        ("# Mended.\n" + JOB.replace("  ", "\t"), "save 2|fill 3|review 3|save 3|logout"),
    ],
)
def test_a_rewrite_goes_on_from_the_same_place(rewritten, rest):
    interpreter = run_to(start(JOB, xs=[1, 2, 3]), "save 2")
    interpreter.replace(parse(rewritten))
    assert performed(interpreter) == rest.split("|")


@pytest.mark.parametrize(
    ("rewritten", "reason"),
    [
        (JOB.replace("login\n", ""), "step 1 is in the past"),
        (JOB.replace("in xs", "in {xs[1:]}"), "step 2 is under way"),
        (JOB.replace("  fill", "  prepare\n  fill"), "none may be added or removed"),
        (JOB.replace("  review {x}\n", ""), "none may be added or removed"),
        ("login", "step 2 is under way"),
    ],
)
def test_a_rewrite_that_would_repeat_or_lose_work_is_refused(rewritten, reason):
    interpreter = run_to(start(JOB, xs=[1, 2]), "save 2")
    with pytest.raises(ProgramError, match=reason):
        interpreter.replace(parse(rewritten))
    assert performed(interpreter) == ["save 2", "logout"]


def test_a_lone_step_can_become_a_loop():
    interpreter = run_to(start("everything"), "everything")
    interpreter.replace(parse("repeat 2 times:\n  part"))
    bounds = [type(event) for event in events(interpreter) if isinstance(event, ItemStarted | ItemEnded)]
    assert bounds == [ItemEnded, ItemStarted, ItemEnded, ItemStarted, ItemEnded]


def test_a_rewrite_inside_a_function_keeps_the_call_and_what_came_before_it():
    source = "define f():\n  one\n  two\nlogin\ncall f()\nlogout"
    interpreter = run_to(start(source), "two")
    with pytest.raises(ProgramError, match="step 2 is in the past"):
        interpreter.replace(parse(source.replace("login", "other")))
    interpreter.replace(parse(source.replace("two", "three")))
    assert performed(interpreter) == ["three", "logout"]
