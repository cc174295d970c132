"""The switches that make the phone misbehave. A seed decides when each one strikes."""

import re
from collections.abc import Iterable
from random import Random
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap.sandbox.storage import Storage

IncidentKind = Literal["popup", "crash", "crash before save", "crash after save", "slow save"]

USUAL_CHANCES = {"popups": 0.05, "crashes": 0.04, "slow": 0.1, "reorder": 1.0, "layout": 1.0, "labels": 1.0}
SLOW_SAVE_SECONDS = (0.5, 2.5)
_SWITCH = re.compile(r"(?P<name>[a-z]+)(?:=(?P<chance>0?\.\d+|[01](?:\.0*)?))?(?:@(?P<after>\d{1,9}))?")
_SCREEN_CRASHES_PER_SAVE_CRASH = 0.125

NEW_LABELS = {
    "Save": "Done",
    "Cancel": "Discard",
    "Edit": "Modify",
    "Delete": "Remove",
    "Send": "Send now",
    "Add contact": "Create contact",
    "Add note": "Create note",
    "Add event": "Create event",
    "Add expense": "Create expense",
    "Add recipe": "Create recipe",
    "New message": "Start chat",
    "Phone": "Mobile number",
    "Amount": "Cost",
    "Directions": "Method",
}


class Popup(Struct, frozen=True):
    title: str
    text: str
    decline: str
    accept: str


POPUPS = (
    Popup("Enjoying this app?", "A rating takes a moment and helps us a lot.", "Not now", "Rate"),
    Popup("Update available", "The new version is ready to download.", "Later", "Update"),
    Popup("Turn on backup?", "Keep a copy of your data in the cloud.", "No thanks", "Turn on"),
)


class Switch(Struct, frozen=True):
    chance: float
    after: int
    """How many saves go by before it is on."""


class Incident(Struct, frozen=True):
    """A fault that struck."""

    kind: IncidentKind
    path: str
    saves: int
    """How many saves had been stored by then."""


def read_switches(given: str | Iterable[str]) -> dict[str, Switch]:
    """From `NAME[=CHANCE][@SAVES]`, in a list or joined by commas."""
    switches = {}
    for text in filter(None, map(str.strip, (given if isinstance(given, str) else ",".join(given)).split(","))):
        match = _SWITCH.fullmatch(text.lower())
        if not match or match["name"] not in (*USUAL_CHANCES, "all"):
            raise InputError(
                f'The sandbox has no fault "{text}". It has {", ".join(USUAL_CHANCES)} and all. Each takes a chance '
                "from 0 to 1 and a number of saves to wait for, as in popups=0.2 or labels@100."
            )
        for name in USUAL_CHANCES if match["name"] == "all" else [match["name"]]:
            switches[name] = Switch(float(match["chance"] or USUAL_CHANCES[name]), int(match["after"] or 0))
    return switches


class Faults:
    """Each fault has dice of its own, so switching one on does not move another."""

    def __init__(self, switches: dict[str, Switch], storage: Storage) -> None:
        self._switches = switches
        self._storage = storage
        self._seed = storage.state.seed
        # A resumed run must not meet again, at the same place, the crash that stopped it.
        self._dice = {name: Random(f"{self._seed} {name} {len(storage.state.incidents)}") for name in USUAL_CHANCES}

    def popup(self) -> Popup | None:
        return self._dice["popups"].choice(POPUPS) if self._strikes("popups") else None

    def crashes_on_screen(self) -> bool:
        return self._strikes("crashes", _SCREEN_CRASHES_PER_SAVE_CRASH)

    def crash_on_save(self) -> Literal["crash before save", "crash after save"] | None:
        if not self._strikes("crashes"):
            return None
        return "crash before save" if self._dice["crashes"].random() < 0.5 else "crash after save"

    def delay(self) -> float:
        return self._dice["slow"].uniform(*SLOW_SAVE_SECONDS) if self._strikes("slow") else 0.0

    def reordered[T](self, rows: Iterable[T]) -> list[T]:
        listed = list(rows)
        if self._strikes("reorder"):
            self._dice["reorder"].shuffle(listed)
        return listed

    def label(self, usual: str) -> str:
        return NEW_LABELS.get(usual, usual) if self._has_changed("labels", usual) else usual

    def moved(self, part: str) -> bool:
        return self._has_changed("layout", part)

    def _strikes(self, name: str, scale: float = 1.0) -> bool:
        return (chance := self._chance(name)) > 0 and self._dice[name].random() < chance * scale

    def _has_changed(self, name: str, part: str) -> bool:
        """As after an update: the answer is the same on every screen."""
        return (chance := self._chance(name)) > 0 and Random(f"{self._seed} {name} {part}").random() < chance

    def _chance(self, name: str) -> float:
        switch = self._switches.get(name)
        return switch.chance if switch and self._storage.state.saves >= switch.after else 0.0
