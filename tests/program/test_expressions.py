import re
from datetime import date

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.errors import StepError
from longtap.program import FUNCTION_SIGNATURES, Scope, conform, parse
from longtap.program.functions import function_table
from longtap.program.syntax import Expr

WEDNESDAY = date(2027, 3, 10)
ROW = {
    "qty": "10", "price": "$1,200.50", "no": "No", "blank": "", "zero": "0", "name": "Ana {x}", "from": "PT",
    "First Name": "Ana", "items": "3 boxes",
}  # fmt: skip
ROWS = [{"n": "9", "day": "2027-02-01"}, {"n": "10", "day": "5 Jan 2027"}]


def scope():
    return Scope({"row": ROW, "rows": ROWS}, WEDNESDAY)


def evaluate(source):
    return scope().evaluate(Expr(source))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("row.qty > 5", True), ("row.qty > '9'", True), ("row.qty * 2", 20), ("row.qty == 10", True),
        ("row.qty + 1", 11), ("row.price * 3", 3601.5), ("row.blank == 3", False), ("'007' == '7'", False),
        ("row.no == false", True), ("not row.no", True), ("10 in [row.qty]", True), ("100.1 - 100", 0.1),
        ("round(2.675, 2)", 2.68), ("-7 // 2", -4), ("-7 % 2", 1), ("row.zero or 'none'", "0"),
        ("row.blank or 'none'", "none"), ("row.no or 'yes'", "No"), ("row.from", "PT"), ("row.first_name", "Ana"),
        ("row.get('first_name')", "Ana"), ("get({'a': 1}, upper('a'), 0)", 0),
        ("row.items", "3 boxes"), ("row.name.lower().split(' ')", ["ana", "{x}"]), ("'-'.join([1, 'a'])", "1-a"),
        ("sum(r.n for r in rows)", 19), ("max(rows, key=lambda r: r.n).n", "10"), ("[1 for r in [row] if r.no]", []),
        ("[r.n for r in sorted(rows, key='day')]", ["10", "9"]), ("{k: v for k, v in zip([1], [2])}", {"1": 2}),
        ('"a": 1', {"a": 1}), ("row.price:,.2f", "1,200.50"), ("f'{7:03d}'", "007"), ("row.from == “PT”", True),
        ("urlencode('a b&/é')", "a%20b%26%2F%C3%A9"), ("urlencode({'q': 'a b'})", "q=a%20b"), ("rows[-1:][0].n", "10"),
        ("'9:30' < '1:00 PM'", True), ("add_days(today(), -10)", "2027-02-28"), ("weekday(today())", "Wednesday"),
        ("add_months('2027-01-31', 1)", "2027-02-28"), ("next_weekday('wed')", "2027-03-17"),
        ("this_weekday('Monday')", "2027-03-08"), ("last_weekday('Wednesday')", "2027-03-03"),
        ("format_date('2027-03-09', 'ddd D MMMM YYYY')", "Tue 9 March 2027"), ("date('Sept 3rd, 2027')", "2027-09-03"),
        ("format_date('2027-03-09', 'dd/mm/yyyy')", "09/03/2027"), ("format_date('2027-03-09', '%-m/%d')", "3/09"),
        ("date('03/04/2027', 'DD/MM/YYYY')", "2027-04-03"), ("date('13/04/2027')", "2027-04-13"),
        ("row.zero or 1", "0"), ("row.no or lower('YES')", "yes"), ("'1,200 kg' > '900 kg'", True),
        ("'-5 kg' < '-3 kg'", True), ("'A-5' > 'A-3'", True), ("'13/04/2027 10:00' < '14/03/2027 10:00'", False),
        ("'9 March 2027, 2:30 PM' < '10 February 2027 09:00'", False), ("date('2027-03-09T10:00:00Z')", "2027-03-09"),
        ("format_date('2027-03-09', 'dd/mm/YYYY')", "09/03/2027"), ("format_date(today(), 'YYYYMMDD')", "20270310"),
        ("format_date('2027-03-09', 'YYYY-MM-DDT09:00')", "2027-03-09T09:00"),
    ],
)  # fmt: skip
def test_expressions_do_the_evident_thing(source, expected):
    result = evaluate(source)
    assert (result, type(result)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        ("$1,200.50", 1200.5), ("1.200,50 €", 1200.5), ("1\xa0200", 1200), ("1,200", 1200), ("0,125", 0.125),
        ("1,5", 1.5), ("-$5", -5), ("−5", -5), ("(12.00)", -12), ("Inbox (3)", 3), ("(3)", 3), ("3 items", 3),
        ("Total: -4.5 kg", -4.5), ("INV-7", 7), ("12,34,567", 1234567), (".5", 0.5), ("No. 5", 5), ("007", 7),
    ],
)  # fmt: skip
def test_number_reads_what_people_write(written, amount):
    assert evaluate(f"number({written!r})") == amount


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("row.qty + row.qty", "could add or join"), ("row.name * 2", "expected a number"),
        ("row.blank > 5", "cannot tell"), ("row.items == 3", r"number\(x\)"), ("number('2 of 3')", "expected a number"),
        ("number('1.2k')", "expected a number"), ("date('03/04/2027')", "reads one way"), ("1 / 0", "divide by zero"),
        ("row.qtty", "did you mean `qty`"), ("rwo", "did you mean `row`"), ("rows[2]", "no item"),
        ("lenn(rows)", "did you mean `len`"), ("add_days(today())", "missing"), ("{'A': 1}[lower('A')]", "no entry"),
        ("row.name.upper", "no field"), ("row.__class__", "cannot reach"), ("open('x')", "no function"),
        ("len", "no value"), ("rows.append(1)", "no function"), ("(lambda: 1)()", "only a function"),
        ("'{0.real}'.format(1)", "no format method"), ("(x := 1)", "cannot use"), ("1e999", "at most"),
        ("9 ** 9 ** 9", "too large"), ("range(10 ** 9)", "at most"), ("zfill('', 10 ** 9)", "at most"),
        ("[[[0] * 999] * 999] * 999", "more work"),
        ("[1 for a in range(9999) for b in range(9999) if false]", "more work"),
        ("replace(zfill('', 9999), '0', zfill('', 9999))", "at most"),
        ("1200.5:.2", "not a format"), ("date('9 March', 'D MMMM')", "no year"), ("'Mar 9' < 'Apr 1'", "say how"),
        ("'12/1/26' < '1/5/27'", "say how"), ("format_date('2027-03-09 14:30', '%d %H:%M')", "no time of day"),
        ("format_date(today(), 'Do MMM')", 'no "Do"'), ("format_date(today(), 'DDD')", 'no "DDD"'),
        ("format_date(today(), 'D MMM HH:mm')", 'no "HH"'),
        ("join(range(9999), zfill('', 9999))", "at most"),
    ],
)  # fmt: skip
def test_what_cannot_be_done_fails_and_says_why(source, reason):
    with pytest.raises(StepError, match=reason):
        evaluate(source)


@pytest.mark.parametrize("cell", ["", " ", "no", "No ", "FALSE", "0", "0.00", "off"])
def test_a_cell_that_says_no_is_false(cell):
    variables = Scope({"cell": cell}, WEDNESDAY)
    assert not variables.holds(Expr("cell"))
    assert variables.holds(Expr("cell or 'x'"))


def test_a_value_is_never_expanded_again():
    command = parse('type "{row.name}: {1.5 * 2} {[1, true]}{null}" into "A"').steps[0].statement
    assert scope().bind(command).text == "Ana {x}: 3 1, yes"


def test_variables_share_nothing():
    given_rows = [{"n": 1}]
    variables = Scope({"a": given_rows}, WEDNESDAY)
    for step in parse("set b to {a}\nappend {b} to b\nappend {2} to a").steps:
        variables.assign(step.statement)
    assert variables.visible() == {"a": [{"n": 1}, 2], "b": [{"n": 1}, [{"n": 1}]]}
    assert given_rows == variables.take_changes()[0].value == [{"n": 1}]


def test_the_listing_for_prompts_names_real_functions():
    names = set(re.findall(r"\w+", re.sub(r"\(.*?\)", "", FUNCTION_SIGNATURES)))
    assert names <= function_table(WEDNESDAY).keys()


def declared(written):
    return parse(f"look -> x: {written}").steps[0].keep.type


def test_a_result_is_brought_to_its_declared_type():
    rows = [{"Name": 7, "Amount Due": "$5.50", "Paid": "No", "extra": 1}, ["b", 1, True]]
    assert conform(rows, declared("list of (name: text, amount_due: number, paid: yes/no)")) == [
        {"name": "7", "amount_due": 5.5, "paid": False},
        {"name": "b", "amount_due": 1, "paid": True},
    ]
    assert conform('["9 March 2027"]', declared("list of date")) == ["2027-03-09"]


@pytest.mark.parametrize(
    ("value", "written"),
    [(None, "text"), ("many", "number"), (True, "number"), ("maybe", "yes/no"), ("a, b", "list"), ({"a": 1}, "(a, b)")],
)
def test_a_result_of_another_type_is_refused(value, written):
    with pytest.raises(StepError):
        conform(value, declared(written))


ATOMS = st.sampled_from(
    ["row", "rows", "row.qty", "row.name", "0", "-1", "2.5", "10**30", "''", "'%'", "null", "[]", "today"]
)
FORMS = st.sampled_from(
    [f"{name}({', '.join(['{}'] * count)})" for name in function_table(WEDNESDAY) for count in (1, 2, 3)]
    + [f"({{}} {sign} {{}})" for sign in ["+", "-", "*", "/", "//", "%", "**", "<", "==", "in", "or"]] * 5
    + ["{}[{}]", "{}[{}:{}]", "[{}, {}]", "[a for a, b in {} if {}]", "sorted({}, key={})", "max({}, key=len)"] * 5
)  # fmt: skip
SOURCES = st.recursive(ATOMS, lambda inner: st.builds(str.format, FORMS, inner, inner, inner), max_leaves=7)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(SOURCES)
def test_any_expression_gives_a_storable_value_or_a_step_error(source):
    try:
        value = evaluate(source)
    except StepError as error:
        assert str(error).startswith(f"{{{source}}}: ")
    else:
        assert msgspec.json.decode(msgspec.json.encode(value)) == value
