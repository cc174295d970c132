"""TiddlyWiki's server edition. It needs no login."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from .hosting import copy_of, npm_package, server_process


@dataclass
class TiddlyWiki:
    """A tiddler is a dict of title, text and any other fields.

    The page saves to the server up to a second after an edit, and the server writes its files later still.
    So the server is asked for what it holds.
    """

    url: str

    def seed(self, tiddlers):
        for tiddler in tiddlers:
            self._request("PUT", f"tiddlers/{quote(tiddler['title'], safe='')}", json.dumps(tiddler).encode())

    def tiddlers(self):
        """The text of each tiddler by its title. Drafts count; system tiddlers do not."""
        listed = json.loads(self._request("GET", "tiddlers.json?exclude=none"))
        return {tiddler["title"]: tiddler.get("text", "") for tiddler in listed}

    def _request(self, method, path, body=None):
        request = Request(f"{self.url}recipes/default/{path}", body, {"X-Requested-With": "TiddlyWiki"}, method=method)
        with build_opener(ProxyHandler({})).open(request) as response:
            return response.read()


@contextmanager
def tiddlywiki():
    package = npm_package("tiddlywiki", "5.4.1")
    with (
        copy_of(package / "editions" / "server") as folder,
        server_process("node", package / "tiddlywiki.js", folder, "--listen", "host=127.0.0.1", "port=0") as address,
    ):
        yield TiddlyWiki(f"{address}/")
