import pytest

from longtap.core.errors import InputError
from longtap.core.sites import Sites, sites_in


def test_the_sites_that_words_name():
    words = """Copy from https://www.crm.test/list. Then go to wiki.test, and to localhost:8000 and "127.0.0.1:81/x".
        Mail ana@mail.test, type "{row.name}" and open "http://shop.test{path}"."""
    assert sites_in(words) == {"crm.test", "wiki.test", "localhost:8000", "127.0.0.1:81", "shop.test"}


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://shop.test/a", True),
        ("http://login.shop.test", True),
        ("http://shop.test:8000", False),
        ("http://myshop.test", False),
        ("http://shop.test.other.test", False),
        ("http://shop.test@other.test", False),
        ("http://other.test\\@shop.test", False),
        ("http://files.test:9000", True),
        ("http://wiki.test:82", False),
        ("file:///notes.html", False),
    ],
)
def test_what_a_site_includes(url, allowed):
    sites = Sites(["files.test", "wiki.test:81"])
    sites.start_at("https://www.shop.test/start")
    assert sites.allows(url) == allowed


def test_anywhere_is_not_the_disk_and_nonsense_is_refused():
    assert (Sites(["*"]).allows("http://a.test"), Sites(["*"]).allows("file:///a.html")) == (True, False)
    with pytest.raises(InputError, match="--allow"):
        Sites(["two words"])
