"""Shows each step of a recorded episode as a live run would: through the journal and the one context builder.

A frame enters the journal only when its step comes, and a move only after it. So neither a prompt nor a look-back can
reach a future frame or the answer.
"""

import sqlite3
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from longtap.agent.briefing.context import Situation, turn_request
from longtap.agent.briefing.difference import summarize
from longtap.agent.briefing.history import History
from longtap.agent.briefing.recall import RECALLS, Recall
from longtap.agent.briefing.tree import MOST_TURNS
from longtap.agent.briefing.views import variable_lines
from longtap.agent.commands import CHECKS, READS
from longtap.agent.goal import Goal
from longtap.agent.reply import Turn
from longtap.agent.settings import Settings
from longtap.api.planning import UNPLANNED
from longtap.core.command import Command
from longtap.core.errors import InputError, StepError
from longtap.core.listing import page_name
from longtap.core.model import Request
from longtap.core.picture import picture_size
from longtap.core.screen import Screen
from longtap.core.secrets import Secrets
from longtap.evaluation.episode import Episode, Move, RecordedStep
from longtap.evaluation.moves import move_of, write_move
from longtap.journal.events import Line, Saw, Summarized, Turned
from longtap.journal.log import JournalWriter
from longtap.program import Scope, parse_step
from longtap.program.syntax import Assign, Open, Step

_OPEN_STEP = parse_step("do the task")
WHOLE_TASK = parse_step(UNPLANNED.splitlines()[0])


class Scene:
    """One step as a model meets it. It is good until the next one is taken from `replay`."""

    def __init__(self, step: RecordedStep, now: Situation, settings: Settings, journal: JournalWriter) -> None:
        self.step, self.frame, self.screen = step, now.frame, now.screen
        self.grid = step.grid or now.screen.size
        self._now, self._settings, self.journal = now, settings, journal
        self.start_over()

    def start_over(self) -> None:
        """Forget the turns that were taken at this step."""
        self.looked_back: list[int] = []
        """The frames whose screenshots were recalled."""
        self._recall, self._scope = Recall(self.journal, self._settings), Scope({}, date.today())
        self.turns = list(self._now.turns)

    def advise(self, advice: Sequence[str]) -> None:
        self._now = structs.replace(self._now, advice=advice)

    @property
    def answer(self) -> str:
        """The recorded move, as a line of a reply."""
        return self.step.lines or write_move(self.step.move.rescaled(self.grid, picture_size(self.screen)))

    def request(self) -> Request:
        now = structs.replace(self._now, turns=self.turns, recalled=self._recall.found)
        return turn_request(now, self._settings)

    def describe(self, saw: str, result: str = "") -> None:
        """Put this frame's two summaries into the history."""
        self.journal.add(Summarized(self.frame, saw, result))

    def take(self, turn: Turn) -> Move | None:
        """The turn's first action, on the data set's grid. With none, `request` now holds what the turn recalled."""
        self._recall.found, lines = [], []
        for step in turn.steps:
            try:
                if move := self._run(step):
                    return move.rescaled(self.screen.size, self.grid)
            except StepError as error:
                lines.append(Line(step.source, error=str(error)))
                break
            lines.append(Line(step.source))
        else:
            if turn.ending and not self._recall.found:
                return Move(turn.ending.kind if turn.ending.kind in ("done", "give up") else "other")
        self.turns.append(Turned(self.frame, lines=tuple(lines)))
        return None

    def _run(self, step: Step) -> Move | None:
        if isinstance(step.statement, Assign):
            self._scope.assign(step.statement)
        if not isinstance(step.statement, Command) or step.statement.verb in CHECKS:
            return None
        command = self._scope.bind(step.statement)
        if command.verb in READS:
            raise StepError("A recorded screen cannot be read. Give the next action.")
        if command.verb not in RECALLS:
            return move_of(command, self.screen)
        self._recall.perform(command)
        if command.verb == "look back":
            self.looked_back.append(int(command.number or 0))
        return None


def replay(
    episode: Episode, settings: Settings, *, low_level: bool = False, elements: bool = False
) -> Generator[Scene]:
    """With `low_level`, each step's own instruction is shown. With `elements`, so is the listing of the screen."""
    history, action = History(window=settings.memory.window), ""
    before: Screen | None = None
    turns: list[Turned] = []
    with _scratch_journal() as journal:
        journal.listeners.append(history.absorb)
        for step in episode.steps:
            seen = [(each.screen(), each.action) for each in step.sightings]
            for screen, cause in seen or [(_with_advice(step.screen(elements)), action)]:
                frame, screen = journal.add_frame(screen)
                shows, result = summarize(before, screen) if screen.elements else ("", "")
                journal.add(Saw(frame, screen.app, screen.location, page_name(screen), cause, result, shows))
                before = screen
            journal.commit()
            now = Situation(
                goal=Goal("do", _OPEN_STEP, instruction_for(episode, step, low_level)),
                task=episode.task if low_level else "",
                frame=frame,
                screen=screen,
                journal=journal,
                history=history,
            )
            scene = Scene(step, _as_whole_task(now, turns) if seen else now, settings, journal)
            yield scene
            action = scene.answer
            turns = [*scene.turns, Turned(frame, lines=(Line(action),))][-MOST_TURNS:]


def _as_whole_task(now: Situation, turns: list[Turned]) -> Situation:
    """As in a run with no plan, where one open step is the whole task."""
    assert isinstance(WHOLE_TASK.statement, Open) and WHOLE_TASK.keep
    goal = Goal("do", WHOLE_TASK, Scope({}, date.today()).render(WHOLE_TASK.statement.words))
    variables = variable_lines({WHOLE_TASK.keep.name: None}, Secrets({}), "", 0)
    return structs.replace(now, task=now.goal.words, goal=goal, turns=turns, variables=variables)


def pointing_task(words: str) -> str:
    return f"Tap this on the screen, and do nothing else: {words}"


def instruction_for(episode: Episode, step: RecordedStep, low_level: bool) -> str:
    if words := step.instruction if low_level else episode.task:
        return words
    if low_level and episode.task and any(each.instruction for each in episode.steps):
        return episode.task
    wanted, other = ("step instructions", "high") if low_level else ("goal", "low")
    raise InputError(f"Episode {episode.id} has no {wanted} in this file. Use the {other}-level benchmark.")


def _with_advice(screen: Screen) -> Screen:
    width, height = picture_size(screen)
    aim = f"(x, y) is in pixels of this screenshot, which is {width} by {height}"
    how = aim if screen.elements else f"no elements are listed, so aim with (x, y); {aim}"
    return structs.replace(screen, notes=(f"give the one next action; {how}",))


class _ScratchJournal(JournalWriter):
    """Only its images are files. Making and closing a database would wait for the disk in every episode."""

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(":memory:")


@contextmanager
def _scratch_journal() -> Iterator[JournalWriter]:
    with TemporaryDirectory(prefix="longtap-") as folder, _ScratchJournal(Path(folder), Secrets({})) as journal:
        yield journal
