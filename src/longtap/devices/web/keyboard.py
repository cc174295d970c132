"""Real key input: filling a field, and pressing a key."""

import asyncio
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from longtap.core.action import Action
from longtap.core.keys import read_chord
from longtap.devices.web import pointer
from longtap.devices.web.tab import Tab
from longtap.devices.web.world import World

type Input = tuple[str, dict[str, Any]]

LONGEST_KEYED_TEXT = 64
"""Masks are for short values. Longer text is always inserted at once."""


class Field(Struct):
    multiline: bool
    empty: bool
    limit: int
    """Its maxlength, or -1."""


async def type_text(tab: Tab, action: Action) -> None:
    ref = pointer.ref_of(action)
    world = tab.world_of(ref)
    method, spot = await asyncio.gather(world.call(str, "typingMethod", ref), pointer.aim(tab, action))
    if method == "set":
        await world.run("setValue", ref, action.text)
        return
    await pointer.click(tab, spot)
    short = len(action.text) <= LONGEST_KEYED_TEXT
    field = await _replace(tab, world, ref, action.text, key_by_key=short and method == "keys")
    if short and method == "insert" and not 0 <= field.limit < len(action.text):
        # A mask that listens further up the page shows itself only by mangling the text.
        held = await typed_text(tab, action)
        if held is not None and _letters(action.text) not in _letters(held):
            await _replace(tab, world, ref, action.text, key_by_key=True)


async def typed_text(tab: Tab, action: Action) -> str | None:
    """What the field that was last typed into holds, or None if it has left the page."""
    return await tab.world_of(pointer.ref_of(action)).call(str | None, "typedText")


async def _replace(tab: Tab, world: World, ref: str, text: str, *, key_by_key: bool) -> Field:
    field = await world.call(Field, "selectContent", ref)
    text = re.sub(r"\r\n?|\n", "\n" if field.multiline else " ", text)
    if "\n" in text:
        # After inserting a line break into an editor's paragraphs, Chromium leaves the caret short of the end.
        await _send(tab, _insert(text))
        return field
    if not field.empty and (key_by_key or not text):
        await _send(tab, _stroke("Backspace", 8))
    # The last character is a real key, for autocompletes that wake on one.
    for part in text if key_by_key else ():
        await _send(tab, _enter(part))
    if text and not key_by_key:
        await _send(tab, iter([*_insert(text[:-1]), *_enter(text[-1])]))
    return field


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _insert(text: str) -> Iterator[Input]:
    if text:
        yield "Input.insertText", {"text": text}


def _enter(character: str) -> Iterator[Input]:
    """Enter and Tab as keys would submit or leave the field, and a key cannot carry an emoji."""
    if not character.isprintable() or ord(character) > 0xFFFF:
        return _insert(character)
    # Punctuation gets the code of a key with no meaning, since its ASCII code is that of Delete or an arrow.
    plain = character.isascii() and (character.isalnum() or character == " ")
    return _stroke(character, ord(character.upper()) if plain else 226, text=character)


def _stroke(key: str, code: int, **typed: str) -> Iterator[Input]:
    yield "Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, **typed}
    yield "Input.dispatchKeyEvent", {"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}


async def _send(tab: Tab, inputs: Iterator[Input]) -> None:
    await asyncio.gather(*(tab.main.cdp.send(method, parameters) for method, parameters in inputs))


def chord(text: str) -> str:
    """Playwright's spelling of a key or chord as people write it, such as "ctrl+A"."""
    modifiers, key = read_chord(text)
    return "+".join([*modifiers, key])


async def press(tab: Tab, action: Action) -> None:
    keys = chord(action.text)
    await asyncio.gather(
        *(world.run("beginAction") for world in {tab.main, *tab.documents.values()}), return_exceptions=True
    )
    await tab.page.keyboard.press(keys)
