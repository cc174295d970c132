"""What the source says to Chromium, against the protocol that a running one publishes."""

import ast
import re
from pathlib import Path

import pytest

import longtap.devices.web
from longtap.devices.web import find_browser
from longtap.devices.web.activity import STORAGE_EVENTS
from longtap.devices.web.browser import launch_settings
from longtap.devices.web.world import DocumentGoneError

FILES = sorted(Path(longtap.devices.web.__file__).parent.glob("*.py"))
NODES = [node for file in FILES for node in ast.walk(ast.parse(file.read_text("utf-8")))]
TEXTS = {node.value for node in NODES if isinstance(node, ast.Constant) and isinstance(node.value, str)}
USED = {text for text in TEXTS if re.fullmatch(r"[A-Z]\w+\.[a-z]\w+", text)}
USED |= {f"DOMStorage.{name}" for name in STORAGE_EVENTS}
NOT_IN_THE_SCHEMA = {"maxNodeDepth", "includeShadowTree", "shadowRoot"}
"""Deep serialization follows WebDriver BiDi, and the protocol types its parts as plain objects."""


@pytest.fixture(scope="module")
async def protocol(playwright, tmp_path_factory):
    """Each command, event and type by its full name."""
    profile, settings = tmp_path_factory.mktemp("profile"), launch_settings(find_browser())
    settings["args"] += ("--remote-debugging-port=0",)
    async with await playwright.chromium.launch_persistent_context(profile, **settings) as context:
        port = (profile / "DevToolsActivePort").read_text().split()[0]
        domains = (await (await context.request.get(f"http://127.0.0.1:{port}/json/protocol")).json())["domains"]
    return {
        f"{domain['domain']}.{member.get('name') or member['id']}": member
        for domain in domains
        for kind in ("commands", "events", "types")
        for member in domain.get(kind, ())
    }


def fields_under(names, protocol):
    """The names of the parameters and results, and of the fields of their types, that are not deprecated."""
    found, seen, waiting = set(), set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            for field in (
                each for part in ("parameters", "returns", "properties") for each in protocol[name].get(part, ())
            ):
                found |= set() if field.get("deprecated") else {field["name"]}
                if kind := field.get("items", field).get("$ref"):
                    waiting.append(kind if "." in kind else f"{name.partition('.')[0]}.{kind}")
    return found


def keys_of(node):
    """The keys that an expression writes or reads."""
    match node:
        case ast.Dict(keys=keys):
            return {key.value for key in keys if isinstance(key, ast.Constant)}
        case ast.Subscript(slice=ast.Constant(key)) | ast.Call(ast.Attribute(attr="get"), [ast.Constant(key), *_]):
            return {key}
        case ast.Compare(ast.Constant(key), [ast.In() | ast.NotIn()]):
            return {key}
        case ast.Call(keywords=keywords):
            return {keyword.arg for keyword in keywords} - {None}
    return set()


def test_each_command_and_event_exists_and_is_not_deprecated(protocol):
    assert {"Page.navigate", "Page.frameNavigated"} <= USED
    assert [name for name in USED if name not in protocol or protocol[name].get("deprecated")] == []


def test_each_command_takes_the_parameters_that_stand_beside_its_name(protocol):
    given = {}
    for node in NODES:
        match node:
            case ast.Call(args=[ast.Constant(name), *rest]) | ast.Tuple([ast.Constant(name), *rest]) if name in USED:
                given.setdefault(name, set()).update(*map(keys_of, [node, *rest]))
    assert "quality" in given["Page.captureScreenshot"] and "text" in given["Input.insertText"]
    for name, keys in given.items():
        assert keys <= {each["name"] for each in protocol[name].get("parameters", ())}, name


def test_each_key_in_camel_case_is_a_field_of_what_is_used(protocol):
    keys = {key for node in NODES for key in keys_of(node) if re.fullmatch(r"[a-z]+[A-Z]\w*", str(key))}
    assert {"errorText", "clickCount", "awaitPromise"} <= keys
    assert keys - fields_under(USED, protocol) == NOT_IN_THE_SCHEMA


@pytest.mark.parametrize("elsewhere", ["url", "other_url"])
async def test_a_node_of_a_page_that_was_left_is_gone_and_no_failure(show, site, elsewhere):
    device = await show("<p>Text</p>")
    world = device._tabs.front.main
    node = (await world.send("DOM.getDocument"))["root"]["children"][-1]["backendNodeId"]
    await device.page.goto(f"{getattr(site, elsewhere)}/?next")
    with pytest.raises(DocumentGoneError):
        await world.send("DOM.resolveNode", backendNodeId=node)
