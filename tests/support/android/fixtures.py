from contextlib import ExitStack

import pytest

from tests.support.android.rig import Rig


@pytest.fixture(scope="session")
def rig():
    with Rig() as shared:
        yield shared


@pytest.fixture
def plug_in(rig):
    """`plug_in(home, apps)` gives a stand-in phone that lasts as long as the test."""
    with ExitStack() as phones:
        yield lambda *given, **options: phones.enter_context(rig.phone(*given, **options))
