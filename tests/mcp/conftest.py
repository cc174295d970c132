import json
import os
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

import longtap
from longtap.mcp.access import Access
from longtap.mcp.server import create_server


class Outcome(dict):
    """A tool's JSON object, with the rest of what came back."""

    def __init__(self, result):
        texts = [block.text for block in result.content if block.type == "text"]
        super().__init__({"error": texts[0]} if result.is_error else json.loads(texts[0]))
        self.text = "\n".join(texts)
        self.images = [block for block in result.content if block.type == "image"]


@asynccontextmanager
async def calling(server, **options):
    async with Client(server, **options) as client:

        async def call(tool, on_progress=None, **arguments):
            if tool in ("run", "reply", "resume"):
                arguments.setdefault("wait", 250)
            return Outcome(await client.call_tool(tool, arguments, progress_callback=on_progress))

        call.client = client
        yield call


@pytest.fixture
def serve(shop, no_launch):
    """The SDK's client on a server in this process, which starts faster than `serve_process`."""

    def start(**access):
        access = {"device": longtap.Web(shop.url), "settings": longtap.Settings(patience=0.3), **access}
        return calling(create_server(Access(**access)))

    return start


@pytest.fixture
def serve_process(shop):
    def start(*flags, **options):
        arguments = ["-m", "longtap", "mcp", "--web", shop.url, *flags]
        return calling(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)), **options)

    return start
