"""The sites that a run may visit."""

import re
from collections.abc import Iterable
from contextlib import suppress
from posixpath import normpath
from urllib.parse import unquote, urlsplit

from longtap.core.errors import InputError

ANYWHERE = "*"
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = r"(?:localhost|\[[0-9a-f:]+\]|\d+(?:\.\d+){3}|(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+|[a-z][a-z0-9-]*(?=:\d))"
# A bare host, unless it is the tail of an e-mail address or a path.
_NAMED = re.compile(rf"https?://[^\s/\\?#\"'<>,;)]+|(?<![\w@./:-]){_HOST}(?::\d+)?(?![\w@-])", re.IGNORECASE)
_EXPRESSION = re.compile(r"\{[^{}]*\}")


def site_of(url: str) -> str:
    """`host[:port]` without `www.` or the usual port. Nothing if `url` is not on the web."""
    with suppress(ValueError):
        # A browser reads a backslash as a slash.
        parts = urlsplit(url.strip().replace("\\", "/"))
        if parts.scheme in _DEFAULT_PORTS and parts.hostname:
            host = parts.hostname.encode("idna").decode().rstrip(".").removeprefix("www.")
            host = f"[{host}]" if ":" in host else host
            return host if parts.port in (None, *_DEFAULT_PORTS.values()) else f"{host}:{parts.port}"
    return ""


def site_named(name: str) -> str:
    """The site that a user means by a host or a URL."""
    return site_of(name if "://" in name else f"http://{name.removeprefix('*.')}")


def sites_in(words: str) -> set[str]:
    """The sites that a task or a program spells out."""
    # The brace that is left makes a host with an expression in it no host at all.
    found = (match[0].rstrip(".:!") for match in _NAMED.finditer(_EXPRESSION.sub("{", words)))
    return {site_named(name.removesuffix("{")) for name in found} - {""}


class Sites:
    """A site includes its subdomains."""

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        """In `allowed`, a host without a port stands for all of its ports."""
        self.lifted = False
        """True while a person is at the browser."""
        self._sites: set[str] = set()
        self._hosts: set[str] = set()
        self._folder = ""
        for name in allowed:
            if name != ANYWHERE and not re.fullmatch(r"[\w.:\[\]-]+", site_named(name)):
                raise InputError(f'--allow takes a host such as example.org or localhost:8000, not "{name}".')
            self._hosts.add(name if name == ANYWHERE else site_named(name))

    def add(self, sites: Iterable[str]) -> None:
        self._sites.update(filter(None, sites))

    def start_at(self, url: str) -> None:
        """From a local page, the other pages in and below its folder may be opened."""
        self.add([site_of(url)])
        if url.startswith("file:") and not self._folder:
            self._folder = _path_of(url).rpartition("/")[0] + "/"

    def allows(self, url: str) -> bool:
        if url.lower().startswith("file:"):
            path = _path_of(url)
            return bool(self._folder) and path.startswith(self._folder) and path.lower().endswith((".html", ".htm"))
        if self.lifted or ANYWHERE in self._hosts:
            return True
        site = site_of(url)
        host = re.sub(r":\d+$", "", site)
        return _is_under(site, self._sites | self._hosts) or _is_under(host, self._hosts)


def refusal(url: str) -> str:
    if site := site_of(url):
        return f"{site} is not one of this run's sites, so it was not opened. The user can add it with --allow {site}"
    return "A local file cannot be opened."


def _is_under(site: str, others: set[str]) -> bool:
    return any(f".{site}".endswith(f".{other}") for other in others)


def _path_of(url: str) -> str:
    return normpath(unquote(urlsplit(url).path).replace("\\", "/"))
