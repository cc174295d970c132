"""A fresh, empty copy of each real app per test."""

import pytest

from tests.support import real_apps


@pytest.fixture
def django_admin():
    with real_apps.django_admin() as app:
        yield app


@pytest.fixture
def roundup():
    with real_apps.roundup() as app:
        yield app


@pytest.fixture
def tiddlywiki():
    with real_apps.tiddlywiki() as app:
        yield app


@pytest.fixture(params=real_apps.TODOMVC_FLAVOURS)
def todomvc(request):
    """Runs the test once per flavour. For just one, use `real_apps.todomvc(flavour)`."""
    with real_apps.todomvc(request.param) as app:
        yield app
