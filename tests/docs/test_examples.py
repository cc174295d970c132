"""Runs each example by the very command that examples/README.md gives."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import longtap
from longtap.tables import read_data

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMANDS = re.findall(r"^(?:longtap|python) .*", (EXAMPLES / "README.md").read_text("utf-8"), re.MULTILINE)
INSERT = """INSERT INTO auth_user (username, email, password, first_name, last_name, is_superuser, is_staff, is_active,
date_joined) VALUES (?, ?, '', '', '', 0, 0, 1, '2027-01-01')"""


@pytest.fixture
def run_example(tmp_path):
    def run(name, django=None, *flags):
        (command,) = (command for command in COMMANDS if f" {name} " in command)
        if django:
            command = re.sub(r"\S*localhost:8000/admin/", django.url, command)
        program, *arguments = shlex.split(command)
        done = subprocess.run(
            [sys.executable, *(["-m", "longtap"] if program == "longtap" else []), *arguments, *flags],
            cwd=shutil.copytree(EXAMPLES, tmp_path / "examples"),
            env=os.environ | ({"PASSWORD": django.password} if django else {}),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


def test_each_example_has_a_test():
    tests = Path(__file__).read_text("utf-8")
    examples = [path.name for path in EXAMPLES.iterdir() if path.suffix in (".steps", ".py")]
    assert examples and [name for name in examples if f'run_example("{name}"' not in tests] == []


def test_add_users(run_example, django_admin):
    assert run_example("add-users.steps", django_admin) == "Added 3 users"
    assert [tuple(user.values()) for user in django_admin.users()[1:]] == [
        ("ana", "ana@example.com", "Ana", "Silva", 1),
        ("ana.costa", "", "Ana", "Costa", 0),
        ("sean", "sean@example.com", "Seán", "O'Brien", 0),
    ]


def test_deactivate_users(run_example, django_admin):
    for name in ("ana.costa", "ana", "kimberly"):
        django_admin.query(INSERT, [name, ""])
    assert run_example("deactivate-users.steps", django_admin) == "Switched off 1. No account: kim"
    assert django_admin.query("SELECT username FROM auth_user WHERE NOT is_active") == [{"username": "ana"}]


def test_export_users(run_example, django_admin, tmp_path):
    users = [{"username": f"user{number:03}", "email": f"{number}@example.com"} for number in range(105)]
    for user in users:
        django_admin.query(INSERT, list(user.values()))
    run_example("export-users.steps", django_admin)
    assert read_data(tmp_path / "examples/everyone.csv")[1:] == users


def test_audit_users(run_example, django_admin):
    for user in (["ana", "ana@example.com"], ["eve", "eve@notexample.com"], ["kim", ""]):
        django_admin.query(INSERT, user)
    assert run_example("audit_users.py", django_admin) == "eve eve@notexample.com"


def test_contacts_in_words(run_example, stand_in, home):
    name = '"{user.first_name} {user.last_name}"'
    model = stand_in(f'do:\ntap "Add contact"\ntype {name} into "Name"\ntap "Save"\nexpect new {name}\ndone')
    run_example("contacts-in-words.steps", None, *model.flags)
    stored = longtap.Sandbox.stored_state(home / "runs" / longtap.runs()[0].run)
    assert {"Ana Silva", "Ana Costa", "Seán O'Brien"} <= {contact.name for contact in stored.contacts}
