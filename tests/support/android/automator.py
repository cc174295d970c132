"""The server that uiautomator2 runs on a phone: JSON-RPC over HTTP, as its AutomatorServiceImpl defines it."""

import asyncio
import base64
import io
import json
import re
from xml.etree import ElementTree

from PIL import Image

JAR = "/data/local/tmp/u2.jar"
NOT_FOUND = "androidx.test.uiautomator.UiObjectNotFoundException"
NO_ROOT = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n<hierarchy rotation=\"0\" />"
MASKS = {
    "textMatches": 0x04,
    "classNameMatches": 0x20,
    "descriptionMatches": 0x100,
    "focused": 0x20000,
    "instance": 1 << 24,
}
PATTERNS = {"textMatches": "text", "descriptionMatches": "content-desc", "classNameMatches": "class"}


class JavaError(Exception):
    """Its arguments are the class of the exception on the phone, and its message."""


class Automator:
    """Each method in camel case is the one of that name on a phone."""

    def __init__(self, phone):
        self.phone, self.display = phone, phone.display
        self.port = None
        self.clipboard = None
        self.strokes = []
        self.fails_after = {}
        """By method, the Java exception that follows its next call, once that has had its effect."""

    async def run(self, port, stream):
        """The server lives as long as the shell that started it."""
        await stream.write(b"[server] INFO: [UiAutomator2Server] Starting Server\n")
        if JAR not in self.phone.files:
            await stream.write(b"Aborted\n")
        elif self.phone.other_automation:
            await stream.write(
                b"java.lang.IllegalStateException: UiAutomationService Stub$Proxy@5already registered!\n"
            )
        else:
            self.port, self.crashed = port, asyncio.Event()
            try:
                await self.crashed.wait()
            finally:
                self.port = None

    async def crash(self):
        self.crashed.set()

    async def serve(self, stream):
        head = (await stream.readuntil(b"\r\n\r\n")).decode()
        if head.startswith("GET /ping "):
            body = b"pong"
        else:
            assert head.startswith("POST /jsonrpc/0 "), head
            request = json.loads(await stream.readexactly(int(re.search(r"Content-Length: (\d+)", head)[1])))
            body = json.dumps({"jsonrpc": "2.0", "id": request["id"], **await self.answer(request)}).encode()
        await stream.write(b"HTTP/1.1 200 OK \r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    async def answer(self, request):
        method = request["method"]
        self.phone.calls.append(method)
        await self.phone.before_call(method)
        try:
            result = await getattr(self, method)(*(request["params"] or ()))
            if exception := self.fails_after.pop(method, None):
                raise JavaError(exception, "")
            return {"result": result}
        except JavaError as error:
            return {"error": {"code": -32001, "message": error.args[0], "data": error.args[1]}}

    async def dumpWindowHierarchy(self, compressed, max_depth):
        if (scripted := next(self.phone.dumps, None)) is not None:
            return scripted
        # The real dumper takes the halves of a surrogate pair for characters that XML cannot hold.
        return re.sub("[\U00010000-\U0010ffff]", "..", await self.display.hierarchy() or NO_ROOT)

    async def takeScreenshot(self, scale, quality):
        picture = await self.display.screenshot("jpeg")
        if self.phone.secure == "refused" or not picture:
            return None
        if self.phone.secure:
            black = io.BytesIO()
            Image.new("RGB", Image.open(io.BytesIO(picture)).size).save(black, "JPEG")
            picture = black.getvalue()
        return base64.encodebytes(picture).decode()

    async def waitForWindowUpdate(self, package, timeout):
        return await self.display.next_change(timeout)

    async def wakeUp(self):
        """The stand-in never sleeps."""

    async def getLastToast(self):
        return self.display.toast

    async def clearLastToast(self):
        self.display.toast = None

    def require_injection(self):
        if not self.phone.accepts_input:
            raise JavaError("java.lang.SecurityException", "Injecting input events requires INJECT_EVENTS permission")

    async def click(self, x, y, milliseconds=100):
        self.require_injection()
        await self.display.tap(x, y, milliseconds)
        return True

    async def swipePoints(self, segments, steps):
        self.require_injection()
        points = list(zip(segments[::2], segments[1::2], strict=True))
        self.strokes.append(points)
        # Android judges a finger's speed over its last 100 ms, and a step takes 5 ms.
        rest = (points.count(points[-1]) - 1) * (steps - 1) * 5
        await self.display.swipe(points[0], points[-1], flings=rest < 100)
        return True

    async def drag(self, x, y, to_x, to_y, steps):
        self.require_injection()
        await self.display.drag((x, y), (to_x, to_y))
        return True

    async def pressKeyCode(self, code, meta=0):
        self.require_injection()
        await self.display.press(code, meta)
        return True

    async def setText(self, selector, text):
        found = await self.select(selector)
        if not found:
            raise JavaError(NOT_FOUND, "UiSelector[]")
        assert found[0].get("focused") == "true", "The stand-in sets the text of the focused field only."
        return await self.display.call("setText", text)

    async def objInfoOfAllInstances(self, selector):
        return [
            {"text": node.get("text"), "contentDescription": node.get("content-desc"), "visibleBounds": _rect(node)}
            for node in await self.select(selector)
        ]

    async def getClipboard(self):
        return self.clipboard

    async def setClipboard(self, label, text):
        self.clipboard = text

    async def pasteClipboard(self):
        await self.display.insert(self.clipboard)

    async def clearInputText(self):
        await self.display.press(29, 0x1000)
        await self.display.press(67)

    async def select(self, selector):
        assert selector["mask"] == sum(mask for name, mask in MASKS.items() if name in selector), selector
        nodes = ElementTree.fromstring(await self.display.hierarchy() or NO_ROOT).iter("node")
        return [node for node in nodes if all(_has(node, name, wanted) for name, wanted in selector.items())]


def _has(node, name, wanted):
    if name in PATTERNS:
        pattern = re.sub(r"\\x\{(\w+)\}", lambda code: chr(int(code[1], 16)), wanted)
        return re.fullmatch(pattern, node.get(PATTERNS[name]), re.DOTALL)
    return name != "focused" or node.get(name) == str(wanted).lower()


def _rect(node):
    return dict(zip(("left", "top", "right", "bottom"), map(int, re.findall(r"\d+", node.get("bounds"))), strict=True))
