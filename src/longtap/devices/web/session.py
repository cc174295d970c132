"""Logins that outlive the browser: a session as plain data, and a profile's session cookies."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from playwright.async_api import BrowserContext, Error, Page, Route

from longtap.core.errors import InputError
from longtap.devices.web.tab import Tab
from longtap.devices.web.world import BlockedError, DocumentGoneError

VERSION = 1
COOKIE_FILE = "longtap-session-cookies.json"
FILL_STORAGE = "([area, items]) => items.forEach(({name, value}) => window[area].setItem(name, value))"


class Origin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[dict[str, str]] = []
    session_storage: list[dict[str, str]] = []


class Session(msgspec.Struct):
    """Playwright's storage state, with a page to begin at."""

    version: int = VERSION
    url: str = ""
    cookies: list[Any] = []
    origins: list[Origin] = []


def read_session(data: object) -> Session:
    try:
        session = msgspec.convert(data, Session)
    except msgspec.ValidationError as error:
        raise InputError(f"The saved browser session cannot be read: {error}") from error
    if session.version != VERSION:
        raise InputError(f"The saved browser session has version {session.version}, and this longtap reads {VERSION}.")
    return session


class SessionReader:
    """Reads the state of the `visited` origins. The rest of a person's own browser is none of a run's business."""

    def __init__(self, restored: Session, visited: set[str], *, whole_context: bool) -> None:
        self._origins = {each.origin: each for each in restored.origins}
        self._visited, self._whole_context = visited, whole_context

    async def read(self, tab: Tab, *, thorough: bool) -> Session:
        """Unless `thorough`, an origin that is not on screen has the storage that it had when it last was."""
        every_cookie, _ = await asyncio.gather(tab.page.context.cookies(), self._read_storage(tab, thorough))
        hosts = {f".{urlsplit(origin).hostname}" for origin in self._visited}
        cookies = [
            cookie
            for cookie in every_cookie
            if self._whole_context or any(host.endswith(f".{cookie['domain'].lstrip('.')}") for host in hosts)
        ]
        origins = [each for each in self._origins.values() if each.origin in self._visited]
        return Session(VERSION, tab.address, cookies, origins)

    async def _read_storage(self, tab: Tab, thorough: bool) -> None:
        with suppress(BlockedError, DocumentGoneError):
            shown = {each.origin: each for each in await tab.unless_blocked(tab.main.call(list[Origin], "storage"))}
            if thorough and self._visited - shown.keys():
                # Playwright has to open a page for each origin that is not on screen.
                state = await tab.unless_blocked(tab.page.context.storage_state())
                self._origins = {each.origin: each for each in msgspec.convert(state["origins"], list[Origin])}
            self._origins |= shown


async def restore_session(page: Page, session: Session) -> None:
    """Storage can be written only from its own origin, so each is visited, with no request leaving the browser."""

    async def serve_blank(route: Route) -> None:
        await route.fulfill(content_type="text/html", body="<link rel=icon href=data:,>")

    await page.context.add_cookies(session.cookies)
    if not session.origins:
        return
    await page.route("**/*", serve_blank)
    for origin in session.origins:
        await page.goto(origin.origin)
        await page.evaluate(FILL_STORAGE, ["localStorage", origin.local_storage])
        await page.evaluate(FILL_STORAGE, ["sessionStorage", origin.session_storage])
    await page.goto("about:blank")
    await page.unroute("**/*", serve_blank)


async def add_missing_cookies(context: BrowserContext, session: Session) -> None:
    """A browser that was killed has not written its latest cookies to its profile."""
    held = {(cookie["domain"], cookie["name"]) for cookie in await context.cookies()}
    await context.add_cookies([cookie for cookie in session.cookies if (cookie["domain"], cookie["name"]) not in held])


async def keep_session_cookies(context: BrowserContext, profile: Path) -> None:
    """Chromium drops cookies that have no expiry when it closes, and most logins are such cookies."""
    with suppress(Error, OSError):
        cookies = [cookie for cookie in await context.cookies() if cookie.get("expires", -1) < 0]
        draft = profile / f"{COOKIE_FILE}.new"
        with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(msgspec.json.encode(Session(cookies=cookies)))
        draft.replace(profile / COOKIE_FILE)


async def restore_cookies(context: BrowserContext, profile: Path) -> None:
    file = profile / COOKIE_FILE
    if file.exists():
        await context.add_cookies(read_session(msgspec.json.decode(file.read_bytes())).cookies)
