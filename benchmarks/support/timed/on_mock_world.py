"""`on_mock_world.py COUNT OPTION...`: `longtap eval androidworld` on that many tasks, each to add a contact."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

sys.path.append(str(Path(__file__).parents[3]))

from longtap.cli import app
from longtap.sandbox import Sandbox
from tests.android import mock_android_world as mock
from tests.support.android.rig import Rig


def adding(name, sandbox):
    def is_stored(env):
        return [contact.name for contact in sandbox.state.contacts].count(name) == 1

    return SimpleNamespace(goal=f"Add {name}.", complexity=2, is_successful=is_stored)


def main(count, *options):
    with Rig() as rig, Sandbox() as sandbox, rig.phone(sandbox.url, sandbox.apps, connected=False) as phone:
        tasks = {f"Add{number}": adding(f"Guest {number}", sandbox) for number in range(int(count))}
        mock.install(pytest.MonkeyPatch(), mock.Env(phone), tasks)
        app(["eval", "androidworld", *options], standalone_mode=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
