"""What the user gave a run: sites, files, and a place for each secret. No screen and no model can add to it."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from longtap.core.action import Action
from longtap.core.errors import StepError
from longtap.core.screen import Screen
from longtap.core.secrets import Secrets
from longtap.core.sites import Sites, refusal, site_named, site_of, sites_in
from longtap.core.values import texts_in
from longtap.core.words import fold
from longtap.journal.events import Acted, Entry, Given, Intended, Saw

_FOLDER_IN_WORDS = re.compile(r"(?<![^\s\"'])[^\s\"'{<:]*\w/(?=[\s\"'{<,]|\.?$)")


class Permissions:
    """Also a view of the journal, which tells where the run began and where each secret was first typed."""

    def __init__(self, given: Given, task: str, allow: Iterable[str], secrets: Secrets, downloads: Path) -> None:
        self.given, self._secrets = given, secrets
        self._words = f"{task}\n{given.program}"
        folders = [*filter(is_path, allow), *_FOLDER_IN_WORDS.findall(task)]
        self._folders = [downloads.resolve(), *map(_resolved, folders)]
        self.sites = Sites(name for name in allow if not is_path(name))
        self.sites.add(sites_in("\n".join([self._words, *(" ".join(each) for each in secrets.places.values())])))
        self._start: str | None = None
        self._starts_on_site = False
        self._here = ""
        self._action: Action | None = None
        self._opened_as: dict[str, set[str]] = {}
        self._typed_in: dict[str, str] = {}

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case Intended(action=action):
                self._action = action
            case Acted(effect=None):
                self._action = None
            case Saw(app=app, location=location):
                self._saw(*self._secrets.unseal((app, location)))

    def _saw(self, app: str, location: str) -> None:
        action, self._action, place = self._action, None, _place_of(app, location)
        if self._start is None:
            self._start, self._starts_on_site = place, place == site_of(location)
            self.sites.start_at(location)
        if action and action.kind == "open" and place != site_of(location):
            self._opened_as.setdefault(place, set()).add(fold(action.text))
        if action and action.kind == "type":
            for name in re.findall(r"\{(\w+)\}", action.text):
                self._typed_in.setdefault(name, (action.element and action.element.site) or self._here)
        self._here = place

    def check_open(self, text: str, vouched: Callable[[], str]) -> None:
        """`vouched` gives the current step as filled in, if the user wrote it and no screen had a say in it."""
        new = {site for site in sites_in(text) & {site_named(text)} if not self.sites.allows(f"http://{site}")}
        if new and (text in self._inputs or text == vouched()):
            self.sites.add(new)
        # A browser has a fence of its own, but a phone would hand the address to another app.
        if re.match(r"\s*https?://", text, re.IGNORECASE) and not site_of(text):
            raise StepError(f"{text} is not a valid address.")
        if site_of(text) and not self.sites.allows(text):
            raise StepError(refusal(text))

    def check_upload(self, text: str, vouched: Callable[[], str]) -> None:
        named = re.compile(rf"(?<![\w/\\.~-]){re.escape(text)}(?![\w/\\-]|\.\w)")
        if named.search(self._words) or text in self._inputs or named.search(vouched()):
            return
        path = _resolved(text)
        inside = (path.relative_to(folder).parts for folder in self._folders if path.is_relative_to(folder))
        if not any(all(not part.startswith(".") for part in parts) for parts in inside):
            raise StepError(f"{text} is not a file that the user gave. The user can add it with --allow ./FOLDER")

    def check_secrets(self, action: Action, screen: Screen) -> None:
        place = (action.element and action.element.site) or _place_of(screen.app, screen.location)
        if action.kind == "open" and not re.match(r"/(?![/\\\s])|[?#]", action.text):
            place = site_named(action.text) if sites_in(action.text) else place if ":" not in action.text else ""
        for name in sorted(self._secrets.names_in(action.text)):
            if not self._is_for(name, place):
                raise StepError(
                    f"The secret {name} was not given for {place or 'that address'}, so it was not used there. "
                    f"The user can allow that with --secret {name}@{place or 'HOST'}"
                )

    def _is_for(self, secret: str, place: str) -> bool:
        names = {fold(place), *self._opened_as.get(place, ())}
        if places := self._secrets.places.get(secret):
            hosts = (place, re.sub(r":\d+$", "", place))
            return bool(place) and any(fold(each) in names or site_named(each) in hosts for each in places)
        if secret in self._typed_in:
            return place == self._typed_in[secret]
        if place == self._start:
            return True
        if self._starts_on_site and sites_in(place):
            return False
        # A phone has no starting site. There, the secret is for the first app of the user's own to be given it.
        words = fold(self._words).replace("www.", "")
        return any(name and re.search(rf"(?<![\w.]){re.escape(name)}(?!\w)", words) for name in names)

    @cached_property
    def _inputs(self) -> frozenset[str]:
        return frozenset(texts_in(self.given.variables))


def is_path(allowed: str) -> bool:
    """Whether an --allow names a file or folder, and not a host."""
    return allowed.startswith((".", "~")) or Path(allowed).is_absolute()


def _resolved(text: str) -> Path:
    try:
        return Path(text).expanduser().resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise StepError(f"{text} is not a path: {error}") from error


def _place_of(app: str, location: str) -> str:
    """The site, unless the app has a name of its own."""
    site = site_of(location)
    return site if site and site_named(app) == site else app
