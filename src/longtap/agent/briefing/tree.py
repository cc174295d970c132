"""AgentProg's execution tree, as a view of the journal that keeps only what a prompt can use."""

from collections import defaultdict, deque

from msgspec import Struct, field
from rapidfuzz import fuzz

from longtap.journal.events import Entry, Line, NotLearned, Position, StepBegan, StepEnded, Turned

MOST_STEPS = 12
MOST_TURNS = 40
MOST_RUNS = 12


class Visit(Struct):
    """One run of one step."""

    position: Position
    source: str
    turns: deque[Turned] = field(default_factory=lambda: deque(maxlen=MOST_TURNS))
    ended: StepEnded | None = None
    not_learned: str = ""
    not_replayed: str = ""
    """Why what is learned for the step did not apply to this run of it."""
    instruction: str = ""
    """What a `do {item}` stood for."""

    @property
    def worked(self) -> list[Line]:
        return [line for turn in self.turns for line in turn.lines if line.error is None]


class ExecutionTree:
    def __init__(self) -> None:
        self.current: Visit | None = None
        self.active_path: list[Visit] = []
        """The latest steps on the way from the root to the current one."""
        self._last_runs: defaultdict[tuple[str, str], deque[Visit]] = defaultdict(lambda: deque(maxlen=MOST_RUNS))

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case StepBegan(source=source):
                self.current = Visit(entry.position, source)
                self._prune(entry.position)
            case Turned() as turn if self.current:
                self.current.turns.append(turn)
            case NotLearned(why=why) if self.current:
                self.current.not_learned = why
            case StepEnded() as ended if self.current:
                self.current.ended = ended
                self.active_path.append(self.current)
                if ended.by != "exact" and ended.error is None:
                    self._last_runs[self.current.position.step, self.current.source].append(self.current)

    def _prune(self, here: Position) -> None:
        """Drop finished loop passes, closed branches and earlier tries of this step."""
        self.active_path = [
            visit
            for visit in self.active_path
            if here.path[: len(visit.position.path)] == visit.position.path and visit.position.step != here.step
        ][-MOST_STEPS:]

    @property
    def last_run(self) -> Visit | None:
        """The latest time that a model finished the current step, or the one with the most similar instruction.

        A replan can give a step's id to another line.
        """
        if (now := self.current) is None:
            return None
        runs = reversed(self._last_runs[now.position.step, now.source])
        return max(runs, key=lambda run: fuzz.ratio(run.instruction, now.instruction), default=None)
