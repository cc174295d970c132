"""From an action to the input or the navigation that carries it out."""

from collections.abc import Awaitable, Callable, Mapping

from longtap.core.action import Action, ActionKind
from longtap.devices.web import keyboard, navigation, pointer
from longtap.devices.web.tab import Tab

INPUTS: dict[ActionKind, Callable[[Tab, Action], Awaitable[None]]] = {
    "tap": pointer.tap,
    "double_tap": pointer.double_tap,
    "long_press": pointer.long_press,
    "hover": pointer.hover,
    "drag": pointer.drag,
    "scroll": pointer.scroll,
    "reveal": pointer.reveal,
    "choose": pointer.choose,
    "upload": pointer.upload,
    "type": keyboard.type_text,
    "press": keyboard.press,
}


async def send(tab: Tab, action: Action, home: str, apps: Mapping[str, str]) -> None:
    await tab.attach()
    if action.kind in INPUTS:
        await INPUTS[action.kind](tab, action)
    elif action.kind == "back":
        await navigation.go_back(tab)
    elif action.kind == "home":
        await navigation.go_to(tab, home)
    else:
        await navigation.go_to(tab, navigation.resolve(action.text, tab.address or home, apps))
