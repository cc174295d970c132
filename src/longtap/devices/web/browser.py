"""Finding, installing and starting a browser."""

import asyncio
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, Error, Page, Playwright, async_playwright

from longtap.core.errors import DeviceError, InputError
from longtap.devices.web.options import WebOptions
from longtap.devices.web.session import keep_session_cookies, restore_cookies
from longtap.devices.web.world import cause_of

SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
"""Chromium without its windows. It starts and draws with a third of the work."""
COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")
WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
ARGUMENTS = ("--disable-domain-reliability", "--disable-quic", "--no-pings", "--disable-smooth-scrolling")
"""Playwright itself turns off sync, updates and background networking."""
PHONE_USER_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
)


def find_browser(*, whole: bool = False) -> Path | None:
    """The browser that LONGTAP_BROWSER names, else an installed one. Only a `whole` one has a window and a profile."""
    if named := os.environ.get("LONGTAP_BROWSER"):
        if found := shutil.which(named):
            return Path(found)
        raise InputError(f"LONGTAP_BROWSER is {named}, but there is no such program.")
    return next((path for path in _usual_places(COMMANDS if whole else SHELLS + COMMANDS) if path.is_file()), None)


def _usual_places(commands: tuple[str, ...]) -> Iterator[Path]:
    yield from (Path(found) for command in commands if (found := shutil.which(command)))
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        yield from (folder / f"{app}.app/Contents/MacOS/{app}" for app in MAC_APPS)
    for variable in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"):
        if root := os.environ.get(variable):
            yield from (Path(root, program) for program in WINDOWS_PROGRAMS)


async def _install_browser(playwright: Playwright) -> Path:
    path = Path(playwright.chromium.executable_path)
    if not path.is_file():
        print("No browser found. Installing Playwright's Chromium, once.", file=sys.stderr)
        command = (sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")
        pipes: dict[str, Any] = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
        output, _ = await (await asyncio.create_subprocess_exec(*command, **pipes)).communicate()
        if not path.is_file():
            reason = next((line for line in output.decode(errors="replace").splitlines() if "Error" in line), "")
            raise DeviceError(
                "No browser was found, and Playwright's Chromium could not be installed. "
                f"Install Chromium, Chrome or Edge, or set LONGTAP_BROWSER to its path. {reason}".strip()
            )
    return path


def launch_settings(executable: Path | None, *, show: bool = False) -> dict[str, Any]:
    """Playwright's arguments for starting the browser."""
    return {
        "executable_path": executable,
        "headless": not show,
        "args": ARGUMENTS,
        # Chromium refuses to start its sandbox as root.
        "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
        # Ctrl-C is the run's to handle: it still needs the browser to stop cleanly.
        "handle_sigint": False,
    }


def context_settings(options: WebOptions) -> dict[str, Any]:
    """Playwright's arguments for the window."""
    width, height = options.viewport
    phone = {"is_mobile": True, "has_touch": True, "user_agent": PHONE_USER_AGENT} if options.phone else {}
    return {"viewport": {"width": width, "height": height}, **phone}


async def open_page(options: WebOptions, resources: AsyncExitStack) -> Page:
    """A blank tab of our own. Closing `resources` releases all that was opened for it, and nothing else."""
    if options.cdp and options.profile:
        raise InputError("A running browser has its own profile: give either a profile or a debugging address.")
    playwright = await resources.enter_async_context(async_playwright())
    if options.cdp:
        try:
            browser = await playwright.chromium.connect_over_cdp(options.cdp, timeout=15_000)
            return await browser.contexts[0].new_page()
        except Error as error:
            raise DeviceError(f"No browser answers at {options.cdp}: {cause_of(error)}") from error

    executable = find_browser(whole=options.show or options.profile is not None) or await _install_browser(playwright)
    try:
        context = await _start(playwright, executable, options, resources)
        return context.pages[0] if context.pages else await context.new_page()
    except Error as error:
        raise DeviceError(f"The browser {executable} did not start: {_launch_failure(error)}") from error


async def _start(
    playwright: Playwright, executable: Path, options: WebOptions, resources: AsyncExitStack
) -> BrowserContext:
    # An empty path is a temporary profile. It starts sooner than a browser and a separate context do.
    context = await playwright.chromium.launch_persistent_context(
        options.profile or "", **launch_settings(executable, show=options.show), **context_settings(options)
    )
    resources.push_async_callback(_close, context)
    if options.profile:
        await restore_cookies(context, options.profile)
        resources.push_async_callback(keep_session_cookies, context, options.profile)
    return context


async def _close(context: BrowserContext) -> None:
    with suppress(Error):
        await context.close()


def _launch_failure(error: Error) -> str:
    if "ProcessSingleton" in error.message or "already in use" in error.message:
        return "another browser is using this profile."
    if "XServer" in error.message or "X server" in error.message:
        return "there is no display to show it on."
    if "sandbox" in error.message.lower() and "--no-sandbox " not in error.message:
        return "this system does not let it set up its sandbox. Use the system's own Chromium or Chrome."
    return cause_of(error)
