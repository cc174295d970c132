"""What `open` means, going there and back, and which app an address belongs to."""

import re
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from playwright.async_api import Error

from longtap.core.errors import StepError
from longtap.devices.web.activity import ANNOUNCEMENT_LIMIT, NAVIGATION_LIMIT
from longtap.devices.web.tab import Tab
from longtap.devices.web.world import DocumentGoneError

HOST = re.compile(r"(?P<name>localhost|\[[0-9a-f:]+\]|[\w-]+(\.[\w-]+)+|[\w-]+(?=:\d))(?P<port>:\d+)?([/?#].*)?", re.I)
LOCAL_HOST = re.compile(r"(.+\.)?localhost|[\d.]+|\[.*\]|[^.]+", re.I)
PAGE_FILE = re.compile(r".*\.(html?|php|aspx?|jsp|cgi|pdf|txt|json|csv|xml)", re.I)
FAILURES = {
    "ERR_CONNECTION_REFUSED": "the connection was refused",
    "ERR_NAME_NOT_RESOLVED": "the host was not found",
    "ERR_INTERNET_DISCONNECTED": "there is no network",
    "ERR_TIMED_OUT": "the server did not answer in time",
    "ERR_EMPTY_RESPONSE": "the server sent nothing",
    "ERR_TOO_MANY_REDIRECTS": "it redirects in a loop",
    "ERR_CERT": "its certificate is not trusted",
}
ABORTED = "net::ERR_ABORTED"
# The server did answer: with a download or no content, or with an error status that the screen shows.
ANSWERED = (ABORTED, "net::ERR_HTTP_RESPONSE_CODE_FAILURE")


def resolve(text: str, current: str, apps: Mapping[str, str]) -> str:
    """The URL for an app's name, a URL, a bare host, or a path on the site at `current`."""
    text = text.strip()
    text = next((url for name, url in apps.items() if name.casefold() == text.casefold()), text)
    host = HOST.fullmatch(text)
    if host and (host["port"] or not PAGE_FILE.fullmatch(host["name"])):
        text = f"{'http' if LOCAL_HOST.fullmatch(host['name']) else 'https'}://{text}"
    try:
        url = urljoin(current, text)
        scheme = urlsplit(url).scheme
    except ValueError as error:
        raise StepError(f'"{text}" is not a valid address: {error}.') from error
    if not scheme or not re.search(r"[/?#.:]", text):
        known = f" Known apps: {', '.join(apps)}." if apps else ""
        raise StepError(f'"{text}" is not a URL, a path (such as "/{text}") or a known app.{known}')
    # Local files are open only to a run that the user began among them, and only below that folder.
    among_files = current.startswith("file:") and url.startswith(urljoin(current, ".")) and ".." not in unquote(url)
    if scheme not in ("http", "https") and url != "about:blank" and not among_files:
        raise StepError(f'"{text}" cannot be opened: only http and https addresses can.')
    return url


def start_url(text: str, apps: Mapping[str, str]) -> str:
    """The user's own start page may also be a local file."""
    return text if text.startswith("file://") else resolve(text, "", apps)


def app_at(url: str, apps: Mapping[str, str]) -> str:
    """The name of the app with the longest URL that `url` is under, else the site."""

    def holds(root: str) -> bool:
        folder = re.sub(r"(?<!/)/[^/]*\.html?$", "", root.rstrip("/"))
        return any(url.startswith(base) and url[len(base) :][:1] in "/?#" for base in (root.rstrip("/"), folder))

    roots = {name: start_url(root, {}) for name, root in apps.items()}
    names = [name for name, root in roots.items() if holds(root)]
    site = urlsplit(url).netloc.rpartition("@")[2] or urlsplit(url).scheme
    return max(names, key=lambda name: (url.startswith(roots[name]), len(roots[name])), default=site)


async def go_to(tab: Tab, url: str) -> None:
    """Returns once the server has answered; settling waits for the rest."""
    pages = len(tab.activity.pages)
    try:
        outcome = await tab.main.cdp.send("Page.navigate", {"url": url})
    except Error as error:
        if "invalid URL" not in error.message:
            raise
        raise StepError(f'"{url}" is not a valid address.') from error
    failure = outcome.get("errorText")
    if failure and failure not in ANSWERED:
        raise StepError(f"{url} could not be opened: {describe_failure(failure)}.")
    if failure == ABORTED and not outcome.get("isDownload"):
        await _until_loaded(tab)
        # If a page came all the same, the old page's script went there, and so cut this load off.
        if tab.activity.pages[pages:]:
            await go_to(tab, url)


def describe_failure(code: str) -> str:
    return next((f"{words} ({code})" for sign, words in FAILURES.items() if sign in code), code)


async def go_back(tab: Tab) -> None:
    """At the start of a tab that another opened, going back closes it."""
    earlier = await _earlier_entries(tab)
    if earlier and earlier[-1]["url"] != "about:blank":
        await _return_to(tab, earlier[-1])
        # The old page's script can cut this load off too. The entry wanted then still lies behind.
        arrived, wanted = tab.activity.pages, urldefrag(earlier[-1]["url"]).url
        if arrived and wanted not in arrived and earlier[-1] in await _earlier_entries(tab):
            await _return_to(tab, earlier[-1])
    elif tab.opener:
        await tab.page.close()
    else:
        raise StepError("There is no earlier page to go back to.")


async def _earlier_entries(tab: Tab) -> list[dict[str, Any]]:
    history = await _send_to_a_page(tab, "Page.getNavigationHistory")
    return list(history["entries"][: history["currentIndex"]])


async def _return_to(tab: Tab, entry: dict[str, Any]) -> None:
    tab.activity.expect(("requested", tab.main.frame_id), ANNOUNCEMENT_LIMIT)
    await _send_to_a_page(tab, "Page.navigateToHistoryEntry", entryId=entry["id"])
    await _until_loaded(tab)


async def _send_to_a_page(tab: Tab, method: str, **parameters: object) -> dict[str, Any]:
    """The browser refuses while one page is giving way to the next, so then the next is waited for."""
    while True:
        with suppress(DocumentGoneError):
            return await tab.main.send(method, **parameters)
        await _until_loaded(tab)


async def _until_loaded(tab: Tab) -> None:
    await tab.activity.wait_until_idle(monotonic() + NAVIGATION_LIMIT)
