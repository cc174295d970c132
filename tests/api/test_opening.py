"""A model's library is imported while the device opens, and only by a run that will ask the model."""

import asyncio
import threading
from importlib import import_module

import longtap
from tests.training.kiosk import Kiosk


def test_the_client_is_imported_before_the_first_screen_unless_no_step_needs_it(stand_in, monkeypatch):
    imported = threading.Event()
    monkeypatch.setattr("longtap.models.hosted.import_module", lambda name: imported.set() or import_module(name))

    class SlowKiosk(Kiosk):
        async def observe(self):
            assert await asyncio.to_thread(imported.wait, 30)
            return await super().observe()

    model = stand_in('do:\ntap "Save"\nexpect new "Saved"\ndone')
    assert longtap.run(longtap.parse('tap "Save"'), device=Kiosk(), **model.options).status == "done"
    assert not imported.is_set()
    assert longtap.run(longtap.parse("store the note"), device=SlowKiosk(), **model.options).status == "done"
