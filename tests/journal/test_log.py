import sqlite3

import pytest

from longtap.core.errors import InputError
from longtap.core.screen import Box, Element, Screen
from longtap.core.secrets import Secrets
from longtap.journal.events import StepBegan
from longtap.journal.home import find_run, new_run_folder
from longtap.journal.log import FORMAT_VERSION, Journal, JournalWriter

SCREEN = Screen("shop", (80, 60), (Element("", "button", "Save", Box(1, 2, 3, 4)),), image=b"\xff\xd8picture")


def test_frames_come_back_whole_and_a_repeated_image_is_stored_once():
    with JournalWriter(new_run_folder(), Secrets()) as writer:
        assert [writer.add_frame(SCREEN)[0] for _ in range(2)] == [1, 2]
    with Journal(find_run(None)) as journal:
        assert journal.frame(2) == SCREEN
        assert len(list((journal.folder / "files").iterdir())) == 1
        with pytest.raises(InputError, match="frames 1 to 2"):
            journal.frame(3)


def test_a_reader_sees_what_is_committed_while_the_writer_keeps_others_out():
    with JournalWriter(new_run_folder(), Secrets()) as writer, Journal(writer.folder) as reader:
        writer.add(StepBegan("back"))
        assert list(reader.entries()) == []
        writer.commit()
        assert [entry.event for entry in reader.entries()] == [StepBegan("back")]
        assert reader.in_use
        with pytest.raises(InputError, match="Another process"):
            JournalWriter(writer.folder, Secrets())


def test_a_newer_format_is_refused_untouched():
    with JournalWriter(new_run_folder(), Secrets()) as writer:
        pass
    sqlite3.connect(writer.folder / "journal.db").execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(InputError, match="newer longtap"):
        Journal(writer.folder)


def test_sealed_secrets_come_back_and_a_users_own_braces_stay():
    secrets, value = Secrets({"KEY": "s3cret"}), {"cells": ["{KEY}", "a s3cret"]}
    assert "s3cret" not in str(secrets.seal(value))
    assert secrets.unseal(secrets.seal(secrets.seal(value))) == value
    assert secrets.hide(value) == {"cells": ["{KEY}", "a {KEY}"]}
