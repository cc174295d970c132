"""AgentProg's global belief state: a few assumptions, which each new screen is checked against."""

from longtap.core.action import Action
from longtap.core.listing import clip, quoted
from longtap.core.screen import Element, Screen
from longtap.journal.events import Believed, Entry, ItemBegan

MOST_ENTRIES = 8
LONGEST_KEY = 40
LONGEST_VALUE = 160
# These neither leave the page nor submit it, so they explain no change of app and no emptied field.
_GENTLE = frozenset({"type", "scroll", "reveal", "hover"})


class Belief:
    """What the model has said that it believes, as a view of the journal. The longest unconfirmed entry goes first."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[str, str, bool]] = {}

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case Believed(app=app, entries=entries):
                for key, value in entries.items():
                    self._entries.pop(key[:LONGEST_KEY], None)
                    if value:
                        self._entries[key[:LONGEST_KEY]] = (clip(value, LONGEST_VALUE), app, False)
                self._entries = dict(list(self._entries.items())[-MOST_ENTRIES:])
            case ItemBegan(item=item) if item.index:
                self._entries = {key: (value, app, True) for key, (value, app, _) in self._entries.items()}

    def lines(self, screen: Screen) -> list[str]:
        def doubt(app: str, earlier: bool) -> str:
            if app != screen.app:
                return f" (noted in {app}, which is no longer in front)"
            return " (noted during an earlier item)" if earlier else ""

        return [f"{key} = {value}{doubt(app, earlier)}" for key, (value, app, earlier) in self._entries.items()]


class Watch:
    """The beliefs that need no model: the app stays in front, no dialog opens unasked, and typed text stays put."""

    def __init__(self) -> None:
        self._screen: Screen | None = None
        self._action: Action | None = None
        self._typed: dict[str, Element] = {}
        self._lost: list[str] = []
        self._surprises: list[str] = []

    def acted(self, action: Action) -> None:
        self._action = action
        if action.kind == "type" and action.element is not None:
            self._typed.pop(action.element.ref, None)
            self._lost = [label for label in self._lost if label != action.element.label]
        elif action.kind not in _GENTLE:
            self._lost.clear()

    def saw(self, screen: Screen) -> None:
        before, action = self._screen, self._action
        self._screen, self._action = screen, None
        explained = action is not None and action.kind not in _GENTLE
        if before is not None and not explained:
            if screen.app != before.app:
                self._surprises.append(f"{before.app} was in front, but now {screen.app} is.")
            elif _has_dialog(screen) and not _has_dialog(before):
                self._surprises.append("A dialog opened that no action asked for.")
        self._follow_typed_text(screen, explained)
        if action is not None and action.kind == "type" and action.element is not None:
            self._typed |= {e.ref: e for e in screen.elements if e.ref == action.element.ref and e.value}
        del self._surprises[:-MOST_ENTRIES]

    def _follow_typed_text(self, screen: Screen, explained: bool) -> None:
        fields = [element for element in screen.elements if element.role == "field"]
        for ref, typed in list(self._typed.items()):
            now = [field for field in fields if field.ref == ref]
            # A form that was drawn again has new nodes with the old labels in the old places.
            now = now or [field for field in fields if (field.label, field.box) == (typed.label, typed.box)]
            if now and now[0].value:
                continue
            if explained or now:
                del self._typed[ref]
            if now and not explained:
                self._lost.append(typed.label)

    def take_lost_form(self) -> str | None:
        """Says which fields lost the text that was typed into them, once."""
        lost, self._lost = self._lost, []
        if not lost:
            return None
        return f"The form was lost before it was sent: {', '.join(map(quoted, lost))} no longer holds what was typed."

    def take_surprises(self) -> list[str]:
        surprises, self._surprises = self._surprises, []
        return [*surprises, *filter(None, [self.take_lost_form()])]

    def forget(self) -> None:
        """What a finished item met says nothing about the next."""
        self._surprises.clear()


def _has_dialog(screen: Screen) -> bool:
    return any(group.kind == "dialog" for group in screen.groups)
