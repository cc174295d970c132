"""Our scripts inside one document, in an isolated world that the page's own scripts cannot reach."""

import json
from collections.abc import Hashable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any, cast

import msgspec
from playwright.async_api import CDPSession, Error

if TYPE_CHECKING:
    from typing_extensions import TypeForm


SCRIPTS = (
    "dom",
    "roles",
    "names",
    "details",
    "hover",
    "scroll",
    "groups",
    "walk",
    "aim",
    "passing",
    "settle",
    "exports",
)
CLOSED = "has been closed"
GONE = ("context", "navigated or closed", "No frame", CLOSED, "detached", "Promise was collected", "with given id")
BETWEEN_PAGES = ("active page", "Unable to capture")


class DocumentGoneError(Exception):
    """The document was replaced or removed while it was being asked."""


class BlockedError(Exception):
    """A dialog opened or the tab is lost, so what was asked of the page will not be answered."""


class RefusedError(Exception):
    """A page script would not act. The message completes a sentence about the element: "is disabled"."""


class _Answer[T](msgspec.Struct):
    value: T | msgspec.UnsetType = msgspec.UNSET
    refusal: str = ""


@cache
def script(name: str) -> str:
    return (files(__package__) / "scripts" / f"{name}.js").read_text(encoding="utf-8")


@cache
def _bundle() -> str:
    return "globalThis.longtap ??= (() => {\n" + "\n".join(map(script, SCRIPTS)) + "\nreturn exported;\n})();\n"


@cache
def _decoder(result: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(_Answer[result])


def cause_of(error: Error) -> str:
    """Playwright's message without the name of the call or its log."""
    return error.message.splitlines()[0].split(": ", 1)[-1]


class World:
    def __init__(self, cdp: CDPSession, frame_id: str, owner: tuple[World, str] | None = None) -> None:
        self.cdp = cdp
        self.frame_id = frame_id
        self.owner = owner
        """For a frame, the world around it and the ref of its element there."""
        self.closed = False
        """Whether the tab's session has ended. If Playwright's driver dies, that is the only sign of it."""
        self._context: int | None = None

    def forget(self) -> None:
        """The frame has a new document."""
        self._context = None

    async def call[T](self, result: TypeForm[T], function: str, *arguments: object) -> T:
        """Call one of the functions in exports.js."""
        call = f"longtap.call({json.dumps(function)}, {msgspec.json.encode(arguments).decode()})"
        reply = await self._evaluate(call, awaitPromise=True)
        answer = _decoder(cast(Hashable, result)).decode(reply["value"])
        if answer.refusal:
            raise RefusedError(answer.refusal)
        value: T = answer.value
        return value

    async def run(self, function: str, *arguments: object) -> None:
        await self.call(object, function, *arguments)

    async def handle(self, ref: str) -> str:
        """The protocol's id for a node."""
        found = await self._evaluate(f"longtap.nodeOrNull({json.dumps(ref)})")
        if "objectId" not in found:
            raise RefusedError("is no longer on the page")
        return str(found["objectId"])

    async def open_closed_roots(self) -> bool:
        """Hand the scripts any closed shadow roots among the hosts that they suspect. True if there were some."""
        deep = {"serialization": "deep", "additionalParameters": {"maxNodeDepth": 0, "includeShadowTree": "all"}}
        hosts = await self._evaluate("longtap.takePossibleHosts()", serializationOptions=deep)
        roots = [host.get("value", {}).get("shadowRoot") for host in hosts["deepSerializedValue"]["value"]]
        closed = [root["value"]["backendNodeId"] for root in roots if root and root["value"]["mode"] == "closed"]
        for node in closed:
            if self._context is None:
                raise DocumentGoneError
            root = await self.send("DOM.resolveNode", backendNodeId=node, executionContextId=self._context)
            adopt = "function () { longtap.adoptRoot(this) }"
            await self.send("Runtime.callFunctionOn", objectId=root["object"]["objectId"], functionDeclaration=adopt)
        return bool(closed)

    async def send(self, method: str, **parameters: object) -> dict[str, Any]:
        try:
            return await self.cdp.send(method, parameters)
        except Error as error:
            if CLOSED in error.message and not self.owner:
                self.closed = True
                raise BlockedError from error
            if any(sign in error.message for sign in GONE + BETWEEN_PAGES):
                self.forget()
                raise DocumentGoneError from error
            raise

    async def _evaluate(self, expression: str, **options: object) -> dict[str, Any]:
        context = self._context
        if context is None:
            created = await self.send("Page.createIsolatedWorld", frameId=self.frame_id, worldName="longtap")
            context = self._context = created["executionContextId"]
            expression = _bundle() + expression
        reply = await self.send("Runtime.evaluate", expression=expression, contextId=context, **options)
        if "exceptionDetails" in reply:
            description = reply["result"].get("description", "")
            # A new renderer process counts its contexts from the start, so an old number can name a stranger.
            if "longtap is not defined" in description:
                self.forget()
                raise DocumentGoneError
            raise Error(f"page script: {description}")
        result: dict[str, Any] = reply["result"]
        return result
