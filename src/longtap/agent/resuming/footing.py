"""What the current item has done to the app so far, and the place from which it could begin again."""

from urllib.parse import parse_qsl, urlsplit

from msgspec import Struct, structs

from longtap.core.action import Action, Effect
from longtap.journal.events import Acted, Begun, Entry, Intended, ItemBegan, ItemClosed, Saved, Saw

_LOOKS = frozenset({"scroll", "reveal", "hover"})
_MOVES = frozenset({"open", "back", "home", "switch_tab"})
_FILLS = frozenset({"type", "choose", "upload"})


class Place(Struct, frozen=True):
    app: str = ""
    location: str = ""
    """The latest address that can be opened again without sending anything."""
    unsent_input: bool = False
    """The page held ticks or text that opening it again would not bring back."""


class Footing:
    """A view of the journal. An action counts as sent unless there is evidence that it was not."""

    def __init__(self) -> None:
        self.place = self.start = Place()
        self.sent: list[tuple[str, Action]] = []
        """The current item's actions that may have submitted something, each with its step."""
        self.stored = False
        """Whether one of them was more than input that the page alone holds."""
        self.touched = False
        """Whether the item has done more than look around."""
        self._in_loop = False
        self._typed: set[str] = set()
        self._opened = ""
        self._shown = ""
        self._one_off = False
        self._in_flight: tuple[str, Action] | None = None
        self._always_harmless: dict[tuple[str, ...], bool] = {}

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case ItemBegan(item=item):
                self._begin(in_loop=item.index is not None)
            case ItemClosed(set_aside=True):
                self.place = self.start if self.touched else self.place
                self._begin(in_loop=False)
            case ItemClosed(outcome="done" | "skipped"):
                self._begin(in_loop=False)
            case Saved(afresh=True):
                self.place = structs.replace(self.place, unsent_input=False)
                self._begin(in_loop=False)
            case Begun():
                self.cut_off()
                self._typed, self._opened, self._shown, self._one_off = set(), "", "", False
            # Outside any step, the runner is only finding its way back.
            case Intended(action=action) if entry.position.step:
                self._in_flight = entry.position.step, action
            case Acted(effect=effect):
                if effect and self._in_flight:
                    self._acted(*self._in_flight, effect)
                self._in_flight = None
            case Saw(app=app, location=location):
                self._saw(app, location)

    def cut_off(self) -> None:
        """An action with no recorded end is harmless only if it was so each time that its step did it before."""
        if self._in_flight:
            step, action = self._in_flight
            if not (_only_moves(action) or self._always_harmless.get(_habit(step, action))):
                self.sent.append(self._in_flight)
                self.stored = True
        self._in_flight = None

    def _begin(self, in_loop: bool) -> None:
        self.start, self.sent, self.stored, self.touched = self.place, [], False, False
        self._in_loop, self._typed, self._opened = in_loop, set(), ""

    def _acted(self, step: str, action: Action, effect: Effect) -> None:
        habit = _habit(step, action)
        self._always_harmless[habit] = effect.harmless and self._always_harmless.get(habit, True)
        if action.kind == "open" and self._in_loop and not self.touched and "?" in action.text:
            self._opened = action.text.partition("?")[0]
        self.touched |= action.kind not in _LOOKS
        self._one_off = effect.one_off
        if action.kind == "type" and self._in_loop:
            self._typed.add(action.text)
        if _only_moves(action):
            return
        is_tick = action.element is not None and action.element.role in ("checkbox", "radio")
        fills = action.kind in _FILLS and (effect.quiet or not self._in_loop)
        unsent = effect.harmless or fills or (is_tick and effect.quiet)
        self.place = structs.replace(self.place, unsent_input=unsent and action.kind != "open")
        self.stored |= not unsent
        if not effect.harmless:
            self.sent.append((step, action))

    def _saw(self, app: str, location: str) -> None:
        if location == self._shown:
            self.place = structs.replace(self.place, app=app)
            return
        self._shown = location
        address = urlsplit(location) if location.startswith("http") else None
        values = {value for _, value in parse_qsl(address.query)} if address else set()
        # An address that carries the item's own data may be a form that was sent with GET.
        carries_item = bool(values & self._typed or (values and self._opened and self._opened in location))
        self.place = Place(app, self.start.location if self._one_off or carries_item else location)


def _only_moves(action: Action) -> bool:
    return action.kind in _LOOKS | _MOVES and "?" not in action.text


def _habit(step: str, action: Action) -> tuple[str, ...]:
    element = action.element
    key = action.text if action.kind == "press" else str(action.point or "")
    return step, action.kind, key, *((element.role, element.label) if element else ())
