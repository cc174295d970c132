"""Reads a finished run's journal for what is worth remembering, app by app."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct, field

from longtap.agent.experience.outline import Outline
from longtap.core.secrets import without_marks
from longtap.journal.events import Called, Entry, ProgramSet, Saw, StepBegan, StepEnded, Turned

EVENTS = (Called, ProgramSet, Saw, StepBegan, StepEnded, Turned)
_TEXT_OR_POINTER = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|\{[^}]*\}|(?<= )(\[\d+\])""")


class Trouble(Struct):
    """A step in which something went wrong."""

    step: str
    app: str
    problem: str
    remedy: list[str] = field(default_factory=list)
    failed: bool = False


class Review:
    def __init__(self, entries: Iterable[Entry], mends: Mapping[tuple[str, str], str]) -> None:
        """`mends` is the adviser's: the journal does not say why an exact step went to the model."""
        self._problems = {(step, app): problem for (step, problem), app in mends.items()}
        self.calls: Counter[str] = Counter()
        """By purpose."""
        self.programs: list[str] = []
        self.first: Saw | None = None
        self.turns: Counter[str] = Counter()
        """The model's turns, by app."""
        self.asked: dict[str, None] = {}
        """The steps that needed a turn."""
        self.worked = Outline()
        self.troubles: list[Trouble] = []
        self.failed_steps: set[str] = set()
        self._frames: dict[int, Saw] = {}
        self._step, self._app, self._began_in = "", "", ""
        self._trouble: Trouble | None = None
        for entry in entries:
            self._absorb(entry)

    def _absorb(self, entry: Entry) -> None:
        match entry.event:
            case Called(purpose=purpose):
                self.calls[purpose] += 1
            case ProgramSet(source=source) if source not in self.programs:
                self.programs.append(source)
            case Saw() as saw:
                self.first, self._frames[saw.frame], self._app = self.first or saw, saw, saw.app
            case StepBegan(source=source):
                self._step, self._began_in, self._trouble = without_marks(source), self._app, None
                self.worked.begin(entry.position, self._step)
            case Turned() as turn:
                self._absorb_turn(turn, self._frames[turn.frame].app)
            case StepEnded(error=str(error)):
                self.failed_steps.add(self._step)
                self._went_wrong(self._app, error).failed = True
            case StepEnded(by=by):
                if by == "exact":
                    is_entrance = self._step.lower().startswith("open ")
                    self.worked.add(self._app if is_entrance else self._began_in, self._step)
                self.worked.succeed()

    def _absorb_turn(self, turn: Turned, app: str) -> None:
        if not turn.replayed:
            self.turns[app] += 1
            self.asked[self._step] = None
            if problem := self._problems.get((self._step, app)):
                self._went_wrong(app, problem)
        for source in (_in_words(line.source) for line in turn.lines if not line.error):
            self.worked.add(app, source)
            if self._trouble and self._trouble.app == app:
                self._trouble.remedy.append(source)
        for line in turn.lines:
            if line.error:
                # The error quotes the screen on which the turn ended, which may be another app's.
                self._went_wrong(self._app, f"{_in_words(line.source)} failed: {line.error}")

    def _went_wrong(self, app: str, problem: str) -> Trouble:
        if self._trouble is None or self._trouble.app != app:
            self._trouble = Trouble(self._step, app, problem)
            self.troubles.append(self._trouble)
        return self._trouble

    @property
    def main_app(self) -> str:
        """The one with the most troubles, then the most turns, then the most frames."""
        troubles = Counter(trouble.app for trouble in self.troubles)
        frames = Counter(saw.app for saw in self._frames.values())
        return max(frames, key=lambda app: (troubles[app], self.turns[app], frames[app]))

    def main_frame(self, app: str) -> int:
        """The first frame of the page that the run saw most in this app."""
        frames = [saw for saw in self._frames.values() if saw.app == app]
        page = Counter(saw.page for saw in frames).most_common(1)[0][0]
        return next(saw.frame for saw in frames if saw.page == page)


def _in_words(line: str) -> str:
    """`[12]` means nothing on another screen."""
    source, _, name = line.partition("  # that was ")
    names = iter([name] if name else [])
    return _TEXT_OR_POINTER.sub(lambda found: next(names, "an element") if found[1] else found[0], source)
