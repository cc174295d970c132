"""The XML of a dump as a tree of the nodes that can be seen."""

import re
from collections import Counter
from dataclasses import dataclass, field
from hashlib import blake2b
from xml.parsers import expat

from longtap.core.errors import DeviceError
from longtap.core.screen import Box
from longtap.devices.android.hierarchy.geometry import hull

MOST_NODES = 10_000
MOST_WINDOWS = 500
DEEPEST = 200

_SURFACES = ("SurfaceView", "TextureView", "WebView", "FlutterView", "UnityPlayer", "ComposeView")

# Whatever the shell printed before and after the dump is not part of it. Nor is a DOCTYPE, so no entity is expanded.
_START = re.compile(r"<(?:hierarchy|displays|node)[\s>/]")
_BOUNDS = re.compile(r"\[(-?\d{1,10}), ?(-?\d{1,10})\]\[(-?\d{1,10}), ?(-?\d{1,10})\]")
# Android writes an emoji as two references to surrogates, and lets control characters through. XML allows neither.
_REFERENCES = re.compile(r"(?:&#(?:5[5-7]\d{3}|6553[45]|[12]?\d|3[01]);)+")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class HierarchyError(DeviceError):
    """The text is not a whole dump, or holds no window. On a live phone, another try may work."""


@dataclass(slots=True, eq=False)
class Node:
    ref: str
    """Made from the path to it, so that it survives changes of text and the coming and going of other views."""
    kind: str
    """The last part of its class name."""
    id: str
    """The last part of its resource id."""
    text: str
    description: str
    box: Box
    attributes: dict[str, str]
    children: list[Node] = field(default_factory=list)
    content: Box | None = None
    """The box around all in it that can be read or used."""

    def has(self, flag: str) -> bool:
        return self.attributes.get(flag) == "true"

    @property
    def is_surface(self) -> bool:
        """A game, a map or a web page that tells nothing of what it shows."""
        return self.kind.endswith(_SURFACES) and not any(child.content for child in self.children)

    def walk(self) -> list[Node]:
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes


@dataclass(slots=True)
class _Open:
    """A tag whose end has not come yet."""

    ref: str
    node: Node | None
    children: list[Node]
    is_hidden: bool = False
    namesakes: Counter[str] = field(default_factory=Counter)


class _RootClosedError(Exception):
    pass


def parse(xml: str) -> tuple[list[Node], dict[str, str]]:
    """The root of each window, and the attributes of the outermost tag."""
    start = _START.search(xml)
    if start is None:
        raise HierarchyError(f"This is not a uiautomator dump: {_opening(xml)}.")
    reader = _Reader()
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    try:
        parser.Parse(_FORBIDDEN.sub("", _REFERENCES.sub(_spell_out, xml[start.start() :])), True)
    except expat.ExpatError as error:
        raise HierarchyError(f"The dump is cut off or damaged: {expat.ErrorString(error.code)}.") from None
    except _RootClosedError:
        pass
    if not reader.windows:
        raise HierarchyError("The dump holds no window.")
    if len(reader.windows) > MOST_WINDOWS:
        raise HierarchyError(f"The dump is too large: the limit is {MOST_WINDOWS} windows.")
    return reader.windows, reader.outermost


def _opening(text: str) -> str:
    words = " ".join(text[:200].split())
    return f"it begins with {words[:80]!r}" if words else "it is empty"


def _spell_out(references: re.Match[str]) -> str:
    units = "".join(chr(int(number)) for number in re.findall(r"\d+", references[0]))
    text = units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return "".join(f"&#{ord(c)};" for c in _FORBIDDEN.sub("", text))


class _Reader:
    def __init__(self) -> None:
        self.windows: list[Node] = []
        self.outermost: dict[str, str] = {}
        self._open = [_Open("", None, self.windows)]
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if self._count > MOST_NODES or len(self._open) > DEEPEST:
            raise HierarchyError(f"The dump is too large: the limits are {MOST_NODES:,} nodes and {DEEPEST} levels.")
        if self._count == 1:
            self.outermost = attributes
        parent, get = self._open[-1], attributes.get
        kind = (get("class") or tag).rpartition(".")[2]
        resource = get("resource-id", "").rpartition("/")[2]
        name = f"{get('package')} {kind} {resource}"
        parent.namesakes[name] += 1
        ref = blake2b(f"{parent.ref} {name} {parent.namesakes[name]}".encode(), digest_size=6).hexdigest()
        shown = get("visible-to-user") or get("displayed")
        is_hidden = shown == "false" if shown else parent.is_hidden
        bounds = _BOUNDS.fullmatch(get("bounds", "")) if tag != "window" else None
        box = Box(*map(int, bounds.groups())) if bounds else Box(0, 0, 0, 0)
        if is_hidden or not (box.area or kind == "Toast"):
            # What a node of no size holds may still be seen, as in a web page.
            self._open.append(_Open(ref, None, parent.children, is_hidden))
            return
        node = Node(ref, kind, resource, get("text", ""), get("content-desc", "").strip(), box, attributes)
        parent.children.append(node)
        self._open.append(_Open(ref, node, node.children))

    def end(self, tag: str) -> None:
        if node := self._open.pop().node:
            node.content = _content(node)
        if len(self._open) == 1:
            raise _RootClosedError


def _content(node: Node) -> Box | None:
    is_usable = node.has("clickable") or node.has("checkable") or node.kind.endswith(("EditText", "Bar", "Spinner"))
    if is_usable or node.description or node.text.strip() or node.attributes.get("hint"):
        return node.box
    if node.is_surface:
        return node.box
    boxes = [child.content for child in node.children if child.content]
    if len(boxes) > 1:
        return hull(boxes)
    return boxes[0] if boxes else node.box if node.has("scrollable") or node.has("long-clickable") else None
