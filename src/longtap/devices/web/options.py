"""How to set up a browser."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from longtap.core.sites import Sites


class WebOptions(Struct, frozen=True, kw_only=True):
    url: str = ""
    """The start page, and where `home` goes. On a page that is already open, the default is where it stands."""
    show: bool = False
    profile: Path | None = None
    """A user-data folder that keeps logins between runs."""
    cdp: str | None = None
    """The debugging address of a running browser, in which a new tab is opened."""
    downloads: Path = Path("downloads")
    """Made when the first file arrives."""
    viewport: tuple[int, int] = (1280, 800)
    phone: bool = False
    """Emulate a phone's touch screen and user agent."""
    apps: dict[str, str] = {}
    """Names that `open` accepts, each with its URL."""
    storage: dict[str, Any] | None = None
    """What `WebDevice.save_session` returned: cookies, local storage, and the page to begin at instead of `url`."""
    keep_session: Callable[[dict[str, Any]], None] | None = None
    """Is given the session after each action that may have changed it, so that a login outlives a crash."""
    sites: Sites | None = None
    """The only sites that a tab may go to. The start page's is added."""
