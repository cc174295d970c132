"""Putting text and files into an app."""

from pathlib import Path
from urllib.parse import quote

from longtap.core.action import Effect
from longtap.core.errors import SentError, StepError
from longtap.core.screen import Element, Point, Screen
from longtap.devices.android.hands import REACTION, Hands

UPLOADS = "/sdcard/Download/longtap"
_PICKER_LIMIT = 8.0


async def type_text(hands: Hands, text: str, wanted: Element | None, place: Point) -> Effect:
    earlier = _focused(await hands.watcher.screen())
    field = earlier
    if wanted is None or earlier is None or earlier.ref != wanted.ref:
        await hands.tap(place)
        field = _focused(await hands.watcher.screen())
        is_unlisted = field is None and await hands.is_keyboard_shown()
        has_focus = field is not None and (earlier is None or field.ref != earlier.ref or field.box.holds(place))
        if not (has_focus or is_unlisted):
            # Typing now would overwrite the field that had the focus before.
            return Effect(typed=(wanted and wanted.value) or "")
    await hands.link.fill(text, in_tree=field is not None)
    await hands.watcher.settle(0 if field and field.value == text else REACTION)
    now = await hands.watcher.screen()
    # Refs are paths, which change when an app lays itself out afresh around the text.
    held = next((each for each in now.elements if field and each.ref == field.ref), None) or _focused(now)
    if field is None or held is None or (held.ref != field.ref and held.label != field.label):
        return Effect()
    return Effect(typed=None if "password" in held.states and not held.value else held.value)


def _focused(screen: Screen) -> Element | None:
    fields = [element for element in screen.elements if element.role == "field" and "focused" in element.states]
    return min(fields, key=lambda field: field.place != "visible", default=None)


async def upload(hands: Hands, path: str, place: Point) -> None:
    """Copy the file to the phone, open the app's picker, and choose the file there by its name."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise StepError(f'There is no file "{path}" to upload.')
    copy = f"{UPLOADS}/{file.name}"
    await hands.link.push(file, copy)
    scan = "android.intent.action.MEDIA_SCANNER_SCAN_FILE"
    await hands.link.shell("am", "broadcast", "-a", scan, "-d", f"file://{quote(copy)}")
    app = (await hands.watcher.screen()).app

    def offered(screen: Screen) -> list[Element]:
        visible = (element for element in screen.elements if element.place == "visible" and screen.app != app)
        return [element for element in visible if element.label == file.name]

    await hands.link.tap(place)
    await hands.watcher.settle(_PICKER_LIMIT, lambda screen: bool(offered(screen)))
    picker = await hands.watcher.screen()
    if len(found := offered(picker)) == 1:
        await hands.tap(found[0].box.center, until=lambda screen: screen.app == app)
        return
    raise SentError(
        f'The file is on the phone as {copy}, but no picker showed one "{file.name}". Choose it there with tap steps.'
    )
