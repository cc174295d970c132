"""The turn loop: show the model the run, carry out its reply, and repeat until an ending holds."""

from collections.abc import Awaitable, Callable
from functools import partial

from longtap.agent.briefing.context import Situation, counter_request, turn_request
from longtap.agent.briefing.situation import situation_of
from longtap.agent.lines import Lines
from longtap.agent.progress import Progress
from longtap.agent.reply import Ending, UnreadableReplyError, read_counter, read_turn
from longtap.core.errors import StepError
from longtap.core.screen import Screen
from longtap.journal.events import Believed, Line, Turned
from longtap.program.syntax import Step

MOST_TURNS = 100


class TurnLoop:
    """Pursues one goal. `run` returns the ending that held, or raises `StepError`."""

    def __init__(self, lines: Lines, run_line: Callable[[Step, Screen], Awaitable[Line]]) -> None:
        """`run_line` is `lines.run`, or something that watches it."""
        self.lines, self.run_line = lines, run_line
        self.session, self.goal = lines.session, lines.goal
        self.progress = Progress()

    async def run(self) -> Ending:
        for _ in range(MOST_TURNS):
            if ending := await self._take_turn():
                return ending
        raise StepError(f"The step was not finished after {MOST_TURNS} turns.")

    async def _take_turn(self) -> Ending | None:
        session = self.session
        shown, frame = await session.stage.current(), session.frame_number
        reply = await session.ask("turn", turn_request(await self._situation(), session.settings))
        try:
            turn = read_turn(reply)
        except UnreadableReplyError as error:
            session.journal.add(Turned(frame, feedback=f"Your reply could not be read, so nothing ran. {error}"))
            self.progress.unreadable(str(error), session.secrets.hide(reply.text))
            return None
        session.recall.found = []
        if turn.belief:
            session.journal.add(Believed(shown.app, turn.belief))
        warning = self.progress.readable(shown, turn)
        lines = await self._run_lines(turn.steps, shown)
        ending = turn.ending if all(line.error is None for line in lines) else None
        record = partial(Turned, frame, turn.saw, turn.result, lines)
        if session.settings.counter_call and self.goal.kind != "judge" and (ending is None or ending.kind == "done"):
            session.journal.add(record())
            record, ending = partial(Turned, session.frame_number), await self._ask_counter()
        objection = await self._objection(ending) if ending else ""
        session.journal.add(record(feedback=" ".join(filter(None, [objection, warning]))))
        if ending and ending.kind == "give up":
            raise StepError(f"The model gave up: {ending.why or turn.result or 'it gave no reason'}")
        return None if objection else ending

    async def _situation(self) -> Situation:
        if self.session.summarizer:
            await self.session.summarizer.catch_up(leave=1)
        self.session.journal.commit()
        return await situation_of(self.session, self.goal)

    async def _ask_counter(self) -> Ending | None:
        reply = await self.session.ask("counter", counter_request(await self._situation(), self.session.settings))
        self.lines.unseen_actions = False
        return read_counter(reply)

    async def _run_lines(self, steps: tuple[Step, ...], shown: Screen) -> tuple[Line, ...]:
        self.lines.unseen_actions, gains = False, self.lines.gains
        done: list[Line] = []
        for step in steps:
            done.append(await self.run_line(step, shown))
            if done[-1].error:
                break
        if self.lines.gains > gains:
            self.progress.gathered()
        return tuple(done)

    async def _objection(self, ending: Ending) -> str:
        """Why the ending cannot be taken, or nothing."""
        if ending.kind in ("give up", "replan"):
            return ""
        if (ending.kind == "done") == (self.goal.kind == "judge"):
            return "End with yes or no." if self.goal.kind == "judge" else "This is not a question: end with done."
        if self.session.recall.found:
            return f"See what you recalled before you say {ending.kind}."
        try:
            if self.goal.check:
                await self.goal.check()
            elif self.lines.unseen_actions:
                return f"No check followed these actions. Look at their result, and if it is right, say {ending.kind}."
            else:
                self.lines.result()
        except StepError as error:
            return f"Not done: {error}"
        return ""
