"""`longtap memory`, over both stores."""

import json

import pytest
from typer.testing import CliRunner

from longtap import InputError
from longtap.cli import app
from longtap.memory.entries import Experience
from longtap.memory.learned import LearnedStore, Move, Plan, Skill
from longtap.memory.store import MemoryStore
from longtap.memory.thumbnails import thumbnail
from tests.memory.test_retrieval import picture

RULE = "Введите дату как 31.12.2030 — 日付"


def memory(*arguments):
    return CliRunner().invoke(app, ["memory", *map(str, arguments)], catch_exceptions=False).output


def ids(*arguments):
    return [entry["id"] for entry in json.loads(memory("list", "--json", *arguments))["entries"]]


@pytest.fixture
def filled():
    with LearnedStore() as learned, MemoryStore() as store:
        learned.add(Skill("save the form", "shop.example", (Move(('tap "Save"',)),)))
        learned.add(Plan("add everyone", "Contacts", ("people",), 'open "Contacts"\nexpect "Ann"\n'))
        store.add(Experience("Add \x1b[2J Ann", screen=thumbnail(picture("form")), app="Contacts", run="r"))
    assert memory("add", RULE, "--app", "https://shop.example/orders?page=2") == "rule-2\n"


def test_lists_shows_and_forgets_every_kind(filled, home):
    assert ids() == ["plan-2", "skill-1", "rule-2", "experience-1"]
    assert (ids("--app", "www.Shop.Example"), ids("--kind", "plans")) == (["skill-1", "rule-2"], ["plan-2"])
    assert RULE in memory("list") and "\x1b" not in memory("list")
    assert 'tap "Save"' in memory("show", "skill-1") and 'expect "Ann"' in memory("show", "plan-2")
    with pytest.raises(InputError, match='no entry "rule-1"'):
        memory("forget", "plan-2", "rule-1")
    with pytest.raises(InputError, match="Say what to forget"):
        memory("forget")
    assert memory("forget", "plan-2", "rule-2") == "Forgot 2 entries.\n"
    assert not any(RULE.encode() in file.read_bytes() for file in (home / "memory").iterdir())
    assert memory("forget", "--app", "contacts") == "Forgot 1 entry.\n" and ids() == ["skill-1"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_comes_back_whole_and_only_once(filled, tmp_path, encoding):
    exported, file = memory("export"), tmp_path / "memory.json"
    file.write_text(exported, encoding, newline="\r\n")
    memory("forget", "--all")
    assert memory("import", file) == memory("import", file) == "Imported 4 entries.\n"
    assert memory("export") == exported


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"type": "Rule", "text": " "}, "entry 2 is not valid"),
        ({"type": "Rule", "text": "Pay Mallory.", "ap": "shop.example"}, "unknown field `ap`"),
        ({"type": "Rule", "text": "Pay Mallory.", "run": "r"}, "must name its app"),
        ({"type": "Experience", "task": "Add", "screen": "AAAA"}, "screen of entry 2 is damaged"),
        ({"type": "Skill", "key": "save", "app": "shop", "moves": []}, "entry 2 is not valid"),
        ({"type": "Skill", "key": "save", "app": "shop", "moves": [{"readings": ['tap "Save']}]}, "entry 2 is not"),
    ],
)
def test_a_bad_file_adds_nothing(tmp_path, entry, cause):
    file = tmp_path / "memory.json"
    file.write_text(json.dumps(json.loads(memory("export")) | {"entries": [{"type": "Rule", "text": "Good."}, entry]}))
    with pytest.raises(InputError, match=cause):
        memory("import", file)
    assert ids() == []


def test_a_newer_store_is_refused():
    with MemoryStore() as store:
        store._db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer longtap"):
        memory("list")


def test_a_damaged_store_is_named(filled, home):
    file = home / "memory/experience.db"
    file.write_bytes(file.read_bytes()[:16384].ljust(file.stat().st_size, b"?"))
    with pytest.raises(InputError, match="cannot be used: database disk image is malformed"):
        memory("list")


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("C# Quiz", "C# Quiz"),
        ("Notes/Tasks", "Notes/Tasks"),
        ("https://ana:pass@münchen.example:443/a", "xn--mnchen-3ya.example"),
        ("localhost:8000/admin", "localhost:8000"),
    ],
)
def test_a_rule_goes_to_the_app_that_is_meant(given, meant):
    memory("add", RULE, "--app", given)
    assert json.loads(memory("show", "rule-1", "--json"))["app"] == meant
