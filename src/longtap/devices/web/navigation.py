"""What `open` means, going there and back, and which app an address belongs to."""

import re
from collections.abc import Mapping
from urllib.parse import unquote, urljoin, urlsplit

from playwright.async_api import Error

from longtap.core.errors import StepError
from longtap.devices.web.activity import ANNOUNCEMENT_LIMIT
from longtap.devices.web.tab import Tab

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
# The server did answer: with a download or no content, or with an error status that the screen shows.
ANSWERED = ("net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE")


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
    try:
        failure = (await tab.main.cdp.send("Page.navigate", {"url": url})).get("errorText")
    except Error as error:
        if "invalid URL" not in error.message:
            raise
        raise StepError(f'"{url}" is not a valid address.') from error
    if failure and failure not in ANSWERED:
        raise StepError(f"{url} could not be opened: {describe_failure(failure)}.")


def describe_failure(code: str) -> str:
    return next((f"{words} ({code})" for sign, words in FAILURES.items() if sign in code), code)


async def go_back(tab: Tab) -> None:
    """At the start of a tab that another opened, going back closes it."""
    history = await tab.main.cdp.send("Page.getNavigationHistory")
    earlier = history["entries"][: history["currentIndex"]]
    if earlier and earlier[-1]["url"] != "about:blank":
        tab.activity.expect(("requested", tab.main.frame_id), ANNOUNCEMENT_LIMIT)
        await tab.main.cdp.send("Page.navigateToHistoryEntry", {"entryId": earlier[-1]["id"]})
    elif tab.opener:
        await tab.page.close()
    else:
        raise StepError("There is no earlier page to go back to.")
