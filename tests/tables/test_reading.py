import csv
import io
import json
import keyword
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from longtap.core.errors import InputError
from longtap.core.names import field_name
from longtap.tables import read_data

CLEAN = "First Name,City,Code\nJosé,São Paulo,007\nZoë,Köln,+351 555\n"
PEOPLE = [
    {"first_name": "José", "city": "São Paulo", "code": "007"},
    {"first_name": "Zoë", "city": "Köln", "code": "+351 555"},
]
seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_data(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("header", "name"),
    [
        (" First  Name: ", "first_name"),
        ("Owner’s e-mail", "owners_e_mail"),
        ("नाम पता", "नाम_पता"),
        ("ＩＤ", "id"),
        ("2024 Total", "column_2024_total"),
        ("From", "from_"),
        ("#", "number_sign"),
    ],
)
def test_field_names(header, name):
    assert field_name(header) == name


@seeded
@given(st.text())
def test_any_header_gives_a_stable_identifier(header):
    name = field_name(header)
    assert name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("_")
    assert field_name(name) == name


SAME_TABLE = {
    "clean": CLEAN,
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    **{f"separator {s!r}": CLEAN.replace(",", s) for s in (";", "\t", "|", ", ")},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",,\n,,,,\n")},
    "sep line": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "title": "Our people\n" + CLEAN,
    "padded title": "Our people,,\n,,\n" + CLEAN,
    "title with a comma": "People, March 2024\n\n" + CLEAN.replace(",", ";"),
    "details": "Report\nAuthor,Ann\nRows,2\n\n" + CLEAN,
    "labelled details": "# From the shop, as it is\nExported:,today\n" + CLEAN,
    "offset": "\n," + CLEAN.replace("\n", "\n,"),
    "header case": CLEAN.replace("First Name", " FIRST  NAME "),
    "repeated header": CLEAN + "First Name,City,Code\n",
    "space around quotes": CLEAN.replace("Köln", ' "Köln" '),
    "text formula": CLEAN.replace("007", '="007"'),
    "loose accents": CLEAN.replace("é", "e\u0301"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    assert read(SAME_TABLE[form]) == PEOPLE


@pytest.mark.parametrize(
    ("encoding", "name", "city"),
    [("cp1251", "Иван Петров", "Москва"), ("gbk", "王芳", "上海市浦东新区"), ("cp932", "山田太郎", "東京")],
)
def test_regional_encodings(read, encoding, name, city):
    assert read(f"name,city\r\n{name},{city}\r\n".encode(encoding)) == [{"name": name, "city": city}]


@pytest.mark.parametrize(
    ("text", "records"),
    [
        ("name\nAnn Lee\nBob\n", [{"name": "Ann Lee"}, {"name": "Bob"}]),
        ("name\nLee, Ann\nRay, Bob\n", [{"name": "Lee, Ann"}, {"name": "Ray, Bob"}]),
        ("name\nAnn\nBob;Jr\n", [{"name": "Ann"}, {"name": "Bob;Jr"}]),
        ("price\n1,5\n2,5\n", [{"price": "1,5"}, {"price": "2,5"}]),
        ("Guest list\n\nname\nAnn\n", [{"name": "Ann"}]),
        ("# Exported today\n# By: Ann\n\nname\nAnn\n", [{"name": "Ann"}]),
        ("name\nAnn\n\nBob\nCy\n", [{"name": "Ann"}, {"name": "Bob"}, {"name": "Cy"}]),
        ("name,\nAnn,\nBob,\nCy,late\n", [{"name": n, "column_2": "late" * (n == "Cy")} for n in ("Ann", "Bob", "Cy")]),
        ("item;price\ntea;1,5\n", [{"item": "tea", "price": "1,5"}]),
        ("name,tags\nAnn,a;b;c\n", [{"name": "Ann", "tags": "a;b;c"}]),
        (",name\n0,Ann\n", [{"column_1": "0", "name": "Ann"}]),
        ("# Orders,city\nnone,Oslo\n", [{"orders": "none", "city": "Oslo"}]),
        ('a,b\n"say ""hi"" ,\r\nnow",5" nail\n', [{"a": 'say "hi" ,\nnow', "b": '5" nail'}]),
        ("name,city\n", []),
    ],
)
def test_shapes_that_look_alike(read, text, records):
    assert read(text) == records


@seeded
@given(
    st.lists(st.lists(st.text('ab1é你 ,;\t|"\n{}').map(str.strip), min_size=3, max_size=3).filter(any)),
    st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_saves_comes_back(read, rows, separator):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([["x", "y", "z"], *rows])
    assert read(buffer.getvalue()) == [dict(zip("xyz", row, strict=True)) for row in rows]


@seeded
@given(st.binary() | st.text('a1,;"\n\r#:[]{} ').map(str.encode), st.sampled_from(["d.csv", "d.json", "d.jsonl"]))
def test_any_bytes_give_storable_data_or_an_input_error(read, content, name):
    with suppress(InputError):
        data = read(content, name)
        assert json.loads(json.dumps(data, allow_nan=False)) == data


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        (
            "d.json",
            '[{"Full Name": "A", "n": 7}, {"n": 0.5}]',
            [{"full_name": "A", "n": 7}, {"full_name": None, "n": 0.5}],
        ),
        ("d.json", '\ufeff[1, "007", null, true]', [1, "007", None, True]),
        ("d.json", '{"Green Tea": 2, "rows": [{"A B": 1}]}', {"Green Tea": 2, "rows": [{"a_b": 1}]}),
        ("d.JSONL", '{"A": "x\u2028y"}\r\n\r\n{"a": 2}', [{"a": "x\u2028y"}, {"a": 2}]),
        ("d.jsonl", '[\n{"a": 1}\n]', [{"a": 1}]),
    ],
)
def test_json_keeps_its_types(read, name, text, value):
    assert read(text, name) == value


REFUSED = [
    ("d.csv", "Name,city,NAME \nAnn,Oslo,Lee\n", 'line 1 has "Name" and "NAME"'),
    ("d.csv", 'a,b\n"1\n2",3\nAnn,Lee,5\n', "line 4 has 3 cells, but the header on line 1 has 2"),
    ("d.csv", "name,city\nAnn,Lee,Oslo\nBob,Ray,Rome\n", "line 2 has 3 cells"),
    ("d.csv", "a,b,c\n1,2,3\n4,5\n", "line 3 has 2 cells"),
    ("d.csv", 'a,b\n1,"open\n2,x\n3,"y"\n', "line 2 has a quote"),
    ("d.csv", "Person,,Place\nfirst,last,city\nAnn,Lee,Oslo\n", "line 2 may be the real header"),
    ("d.csv", "item,mass\n,kg\ntea,2\n", "line 2 .* units"),
    ("d.csv", "item,mass\ntea,2\nrice,3\nTotal,5\n", "line 4 .* totals"),
    ("d.csv", "Guests\n\nName\nAnn\n", '"Guests" or "Name"'),
    ("d.csv", "", "empty"),
    ("d.csv", ",,\n \n", "empty"),
    ("d.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
    ("d.csv", "<!DOCTYPE html><p>Log in, please", "HTML"),
    ("d.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "old .xls"),
    ("d.xlsx", b"PK\x03\x04cut short", "damaged"),
    ("d.json", '[{"a": 1},\n {"a" 2}]', "line 2, column 7"),
    ("d.jsonl", '{"a": 1}\n\n{"a": \n', "line 3"),
    ("d.json", '[{"a": 1}, {"a": 1, "a": 2}]', 'item 2 has "a" and "a"'),
    ("d.json", '[{"a": NaN}]', "item 1, a holds nan"),
    ("d.json", "[" * 100_000, "32 levels"),
    ("d.json", json.dumps([{f"k{n}": 1} for n in range(1001)]), "1,000,000 cells"),
    ("d.csv", "a\n" * 100_100, "100,000 rows"),
    ("d.csv", "a," * 1001, "1,000 columns"),
    ("d.csv", b"a" * 20_000_001, "20,000,000 bytes"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_refusal_names_the_file_and_the_place(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        read_data(tmp_path / "gone.csv")
