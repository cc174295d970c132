"""Real mouse input, aimed by a hit test made just before it."""

import asyncio
from pathlib import Path

from msgspec import Struct
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from longtap.core.action import Action
from longtap.core.errors import StepError
from longtap.devices.web.tab import Tab
from longtap.devices.web.world import RefusedError

type Spot = tuple[float, float]

LONG_PRESS = 0.8
"""Seconds: pages count a press as long after about half of one."""
DRAG_STEPS = 8
DEEPEST_HOVER_MENU = 4
CHOOSER_LIMIT = 3.0


class Aim(Struct):
    point: Spot
    waking: bool


async def aim(tab: Tab, action: Action, *, enabled: bool = True) -> Spot:
    """Where the action lands in the top document. Scrolls and hovers as needed to expose its element."""
    if action.point:
        if not (0 <= action.point.x <= tab.size[0] and 0 <= action.point.y <= tab.size[1]) and any(tab.size):
            raise StepError(f"The point {tuple(action.point)} is outside the screen.")
        await tab.main.run("beginAction")
        return action.point
    if not action.element:
        raise StepError(f"A {action.kind.replace('_', ' ')} needs a target.")
    for _ in range(DEEPEST_HOVER_MENU):
        world = tab.world_of(action.element.ref)
        found = await world.call(Aim, "aim", action.element.ref, enabled)
        spot = found.point
        while world.owner:
            world, frame = world.owner
            spot = await world.call(Spot, "aimThroughFrame", frame, spot)
        if not found.waking:
            return spot
        await move(tab, spot)
        await tab.world_of(action.element.ref).run("settle", 1000, (), False)
    raise RefusedError("is not shown")


async def _send(tab: Tab, spot: Spot, *events: dict[str, object]) -> None:
    """The events go out together and arrive in order, which saves a round trip and a frame for each."""
    place = {"x": spot[0], "y": spot[1]}
    await asyncio.gather(*(tab.main.cdp.send("Input.dispatchMouseEvent", place | event) for event in events))


_MOVE: dict[str, object] = {"type": "mouseMoved"}


def _press(count: int = 1) -> dict[str, object]:
    return {"type": "mousePressed", "button": "left", "buttons": 1, "clickCount": count}


def _release(count: int = 1) -> dict[str, object]:
    return {"type": "mouseReleased", "button": "left", "clickCount": count}


async def move(tab: Tab, spot: Spot) -> None:
    await _send(tab, spot, _MOVE)


async def click(tab: Tab, spot: Spot) -> None:
    await _send(tab, spot, _MOVE, _press(), _release())


async def tap(tab: Tab, action: Action) -> None:
    await click(tab, await aim(tab, action))


async def double_tap(tab: Tab, action: Action) -> None:
    await _send(tab, await aim(tab, action), _MOVE, _press(), _release(), _press(2), _release(2))


async def long_press(tab: Tab, action: Action) -> None:
    spot = await aim(tab, action)
    await _send(tab, spot, _MOVE, _press())
    await asyncio.sleep(LONG_PRESS)
    await _send(tab, spot, _release())


async def hover(tab: Tab, action: Action) -> None:
    await move(tab, await aim(tab, action, enabled=False))


async def drag(tab: Tab, action: Action) -> None:
    if not action.destination:
        raise StepError("A drag needs a destination.")
    # Playwright's mouse also carries out the browser's own drag and drop, which raw events do not.
    mouse = tab.page.mouse
    way: list[Spot] = [await aim(tab, action), *action.through]
    if action.onto and not action.through and tab.world_of(action.onto.ref) is tab.main:
        way += await tab.main.call(list[Spot], "wayOnto", action.onto.ref, way[0])
    else:
        way.append(action.destination)
    await mouse.move(*way[0])
    await mouse.down()
    for place in way[1:]:
        await mouse.move(*place, steps=DRAG_STEPS)
    await mouse.move(*way[-1])
    await mouse.up()


async def scroll(tab: Tab, action: Action) -> None:
    ref = action.element.ref if action.element else action.group.ref if action.group else None
    world = tab.world_of(ref) if ref else tab.main
    if await world.call(bool, "scroll", None if ref and ref.endswith(".page") else ref, action.direction) or ref:
        return
    # Nothing in the top document scrolls that way, but a frame or a script may answer the wheel.
    width, height = tab.size
    x, y = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}[action.direction or "down"]
    wheel = {"type": "mouseWheel", "deltaX": x * width / 2, "deltaY": y * height / 2}
    await _send(tab, (width / 2, height / 2), wheel)


def ref_of(action: Action) -> str:
    if not action.element:
        raise StepError(f"A {action.kind} needs an element as its target.")
    return action.element.ref


async def reveal(tab: Tab, action: Action) -> None:
    await tab.world_of(ref_of(action)).run("reveal", ref_of(action))


async def choose(tab: Tab, action: Action) -> None:
    """A native select's list is drawn outside the page, where no input event reaches."""
    await aim(tab, action)
    await tab.world_of(ref_of(action)).run("choose", ref_of(action), action.text)


async def upload(tab: Tab, action: Action) -> None:
    file = Path(action.text).expanduser().absolute()
    if not file.is_file():
        raise StepError(f"There is no file {file} to upload.")
    spot = await aim(tab, action)
    if action.element:
        ref = action.element.ref
        world = tab.world_of(ref)
        if await world.call(bool, "isFileInput", ref):
            await world.send("DOM.setFileInputFiles", files=[str(file)], objectId=await world.handle(ref))
            return
    try:
        async with tab.page.expect_file_chooser(timeout=CHOOSER_LIMIT * 1000) as opening:
            # Playwright does not wait for its interception to begin, and input can overtake it. A script cannot.
            await tab.page.evaluate("0")
            await click(tab, spot)
    except PlaywrightTimeoutError as error:
        raise RefusedError("did not ask for a file when tapped") from error
    await (await opening.value).set_files(file)
