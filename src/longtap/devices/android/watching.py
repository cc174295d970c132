"""Keeping track of a phone's screen: when it has settled or changed, and what it shows."""

import asyncio
import re
from collections.abc import Callable
from time import monotonic

from msgspec.structs import replace

from longtap.core.errors import DeviceError
from longtap.core.screen import Box, Element, Screen
from longtap.devices import ocr
from longtap.devices.android.hierarchy import HierarchyError, read_hierarchy
from longtap.devices.android.keys import WAKE_UP
from longtap.devices.android.link import Link
from longtap.devices.android.pictures import is_black, size_of

QUIET = 0.12
"""A view reports its changes at most every 100 ms, so a longer silence means that it has none to report."""
SETTLE_LIMIT = 3.0
RESTLESS_LIMIT = 0.6
"""For a screen that did not settle the last time either."""
SPINNER_LIMIT = 10.0
CAPTURE_LIMIT = 8.0
FRESH = 0.3
"""How long a dump is taken to show the screen."""
JUST_NOW = 0.05
"""A second dump this soon would be no nearer to the next action than the first."""
LONGEST_LISTEN = 0.5
"""A new window, or a change between two calls, raises no event that could be waited for."""

MOVING_NOTE = "the screen is still moving"
SECURE_NOTE = "this app forbids screenshots, so there is no picture: go by the listed elements"
OPEN_KEYBOARD_NOTE = "the keyboard is open; it is put away when it is in the way, and `back` leaves the screen"

_SYSTEM = "com.android.systemui"
_SPINNER = re.compile(r' text="" resource-id="[^"]*" class="android\.widget\.ProgressBar"')
_LOCKED = re.compile(r"(?:mDreamingLockscreen|mShowingLockscreen|isKeyguardShowing)=true")


class Watcher:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._xml = ""
        self._sampled_at = 0.0
        self._image: bytes | None = None
        self._has_new_image = False
        """Whether `_image` goes with `_xml`, and has not been shown yet."""
        self._screen: Screen | None = None
        """`_xml` as elements, once they are asked for."""
        self._shown = ""
        self._moving = False
        self._is_treeless = False
        self._trouble = ""
        """Why the dump gave no app."""
        self._toast: Element | None = None
        self._display: tuple[object, tuple[int, int]] | None = None

    async def photograph(self) -> Screen:
        """Every element, and a screenshot taken together with them."""
        if not self._has_new_image or monotonic() - self._sampled_at > FRESH:
            await self._sample(with_image=True)
        screen = await self._readable(with_image=True)
        self._shown, self._has_new_image = self._xml, False
        image = None if self._image is None or is_black(self._image) else self._image
        notes = {OPEN_KEYBOARD_NOTE: screen.keyboard, MOVING_NOTE: self._moving, SECURE_NOTE: image is None}
        return replace(screen, image=image, notes=(*screen.notes, *(note for note, holds in notes.items() if holds)))

    async def screen(self) -> Screen:
        if monotonic() - self._sampled_at > FRESH:
            await self._sample(with_image=False)
        return await self._readable(with_image=False)

    async def changes_within(self, seconds: float) -> bool:
        if seconds <= 0 and self._xml == self._shown and monotonic() - self._sampled_at < JUST_NOW:
            return False
        deadline, toast = monotonic() + seconds, self._toast
        while True:
            await self._sample(with_image=False, with_toast=seconds > 0)
            if self._xml != self._shown or self._toast != toast:
                await self.settle()
                return True
            if (left := deadline - monotonic()) <= 0:
                return False
            await self._link.await_event(min(left, LONGEST_LISTEN))

    def forget_toast(self) -> None:
        if self._toast:
            self._toast = self._screen = None

    async def settle(self, reaction: float = 0, until: Callable[[Screen], bool] | None = None) -> None:
        """Wait until the dump has stayed the same for a moment, within a limit.

        For `reaction` seconds, a screen that is still as it was, or fails `until`, does not count as settled.
        """
        started, before, toast = monotonic(), self._xml, self._toast
        limit = max(reaction, RESTLESS_LIMIT if self._moving else SETTLE_LIMIT)
        await self._sample(with_image=False)
        changed_at = monotonic()
        # Two emoji look the same in a dump.
        self._screen = None

        async def is_awaited() -> bool:
            if len(_SPINNER.findall(self._xml)) > len(_SPINNER.findall(before)):
                return monotonic() - started < SPINNER_LIMIT
            if monotonic() - started >= reaction:
                return False
            return not until(await self._read()) if until else (self._xml, self._toast) == (before, toast)

        while True:
            previous, awaited = self._xml, await is_awaited()
            is_quiet = not await self._link.await_event(QUIET)
            await self._sample(with_image=is_quiet and not awaited, with_toast=is_quiet)
            if self._xml != previous:
                changed_at = monotonic()
            self._moving = self._xml != previous or monotonic() - changed_at < QUIET
            if not awaited and (not self._moving or monotonic() - started > limit):
                return

    async def _sample(self, *, with_image: bool, with_toast: bool = False) -> None:
        link = self._link
        xml, image, toast = await asyncio.gather(
            link.dump(),
            link.screenshot() if with_image else asyncio.sleep(0),
            link.take_toast() if with_toast or with_image else asyncio.sleep(0),
        )
        if xml != self._xml or toast:
            self._screen = None
        self._xml, self._sampled_at, self._has_new_image = xml, monotonic(), with_image
        self._image = image if with_image else self._image
        if toast:
            # The phone does not say where it stands.
            self._toast = Element(f"toast{self._sampled_at}", "text", toast, Box(0, 0, 0, 0))

    async def _readable(self, *, with_image: bool) -> Screen:
        """Between two screens, and while an app is busy, a dump may hold no app."""
        deadline = monotonic() + CAPTURE_LIMIT
        while not (screen := await self._read()).app and not self._is_treeless:
            await self._require_unlocked()
            if monotonic() > deadline:
                await self._give_up_on_tree()
            else:
                await self.settle()
            if with_image and not self._has_new_image:
                await self._sample(with_image=True)
        if screen.app == _SYSTEM:
            await self._require_unlocked()
        self._is_treeless &= not screen.app
        return screen

    async def _give_up_on_tree(self) -> None:
        """From here on the picture is all, until a dump holds an app again."""
        await self._sample(with_image=True)
        if not ocr.is_installed() or self._image is None or is_black(self._image):
            raise DeviceError(f"The phone's screen could not be read for {CAPTURE_LIMIT:.0f} seconds. {self._trouble}")
        self._is_treeless = True

    async def _read(self) -> Screen:
        """A dump that cannot be read gives a screen with no app."""
        if self._screen is None:
            size = await self._size()
            try:
                screen = read_hierarchy(await self._link.mend(self._xml), size)
                self._trouble = "The dump holds no app."
            except HierarchyError as error:
                screen, self._trouble = Screen("", size, ()), str(error)
            self._screen = replace(screen, elements=(*screen.elements, self._toast)) if self._toast else screen
        return self._screen

    async def _size(self) -> tuple[int, int]:
        """A folding phone changes its display, which shows in the size of its screenshots."""
        sides = self._image and sorted(size_of(self._image))
        if self._display is None or self._display[0] != sides:
            said = await self._link.shell("wm", "size")
            if not (sizes := re.findall(r"size: (\d+)x(\d+)", said)):
                raise DeviceError(f"The phone is not ready, and may still be starting. It said: {said[:200]}")
            self._display = sides, (int(sizes[-1][0]), int(sizes[-1][1]))
        width, height = self._display[1]
        return (height, width) if re.search(r'<hierarchy[^>]* rotation="[13]"', self._xml[:300]) else (width, height)

    async def _require_unlocked(self) -> None:
        await self._link.press(WAKE_UP)
        if _LOCKED.search(await self._link.shell("dumpsys", "window")):
            raise DeviceError('The phone is locked. Unlock it, and switch on "Stay awake" under Developer options.')
