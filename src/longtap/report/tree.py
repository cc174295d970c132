"""Folds a journal into rows: items hold steps, and steps hold actions, model calls and look-backs."""

from typing import Any

from longtap.agent.briefing.belief import Belief
from longtap.agent.briefing.difference import name_action
from longtap.agent.runner import item_name
from longtap.core.action import Action
from longtap.core.listing import clip
from longtap.journal import events as e
from longtap.journal.log import Journal
from longtap.journal.tally import Tally
from longtap.program import Item, show
from longtap.report.frames import Frames
from longtap.report.shapes import Call, Kind, Mark, Outcome, Recollection, Row, VariableChange
from longtap.report.texts import Texts
from longtap.report.variables import changes_of

LONGEST_VALUE = 300
_ENDINGS: dict[str, Outcome] = {"done": "done", "paused": "paused"}


class Tree:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.texts, self.tally, self._belief = Texts(), Tally(), Belief()
        self.frames = Frames(journal, self.texts)
        self.rows: list[Row] = []
        self.changes: list[VariableChange] = []
        self.programs: list[e.ProgramSet] = []
        self._item: Row | None = None
        self._step: Row | None = None
        self._ended_step: Row | None = None
        """The changes that a step made are saved after its end."""
        self._action: Row | None = None
        """The latest action, until its result has been seen."""
        self._turn: Row | None = None

    def absorb(self, entry: e.Entry) -> None:
        for view in (self.tally, self._belief, self.frames):
            view.absorb(entry)
        self._follow_structure(entry)
        self._follow_work(entry.event)
        for row in filter(None, (self._item, self._step)):
            self._stretch(row)

    def _follow_structure(self, entry: e.Entry) -> None:
        match entry.event:
            case e.Begun():
                self._leave_all()
                if self.rows:
                    self._add("note", "Resumed")
            case e.ProgramSet() as program:
                self._set_program(program)
            case e.Saved() as saved:
                self.changes += changes_of(saved)
                if step := self._ended_step:
                    step.changes, self._ended_step = (step.changes[0], len(self.changes)), None
            case e.ItemBegan(item=item) if item.index:
                self._begin_pass(item)
            case e.ItemClosed() as closed:
                self._close_item(closed)
            case e.StepBegan(source=source):
                self._begin_step(source, entry.position)
            case e.StepEnded() as ended:
                self._end_step(ended)
            case e.Ended() as ended:
                self._end_run(ended)

    def _follow_work(self, event: e.Event) -> None:
        match event:
            case e.Saw():
                self._see(event)
            case e.Intended(action=action):
                self._action = self._add("action", name_action(action), mark=_mark(action), outcome="unfinished")
            case e.Acted() if self._action:
                self._settle_action(self._action, event)
            case e.Called():
                self._add_call(event)
            case e.Believed() if self._turn:
                self._turn.belief = self._believed()
            case e.Turned(replayed=True) if self._step:
                self._step.lines += event.lines
                self._step.note = event.feedback
            case e.Turned() if self._turn:
                self._turn.lines, self._turn.note = event.lines, event.feedback
            case e.LookedBack():
                self._add("recall", event.source, recalled=Recollection(event.lines, event.frame))

    def _add(self, kind: Kind, title: str, **fields: Any) -> Row:
        changes, program = (len(self.changes),) * 2, max(0, len(self.programs) - 1)
        start = round(self.tally.seconds, 3)
        row = Row(kind, title, len(self.frames.all), start, changes, self._believed(), program=program, **fields)
        parent = self._step or self._item
        (parent.children if parent else self.rows).append(row)
        return row

    def _believed(self) -> int:
        return self.texts.number("\n".join(self._belief.lines(self.frames.screen))) if self.frames.screen else 0

    def _stretch(self, row: Row) -> None:
        row.seconds = round(self.tally.seconds - row.start, 3)
        row.after = len(self.frames.all) if len(self.frames.all) > row.frame else 0
        row.changes, row.belief = (row.changes[0], len(self.changes)), self._believed()

    def _leave_all(self) -> None:
        self._item = self._step = self._ended_step = self._action = self._turn = None

    def _set_program(self, program: e.ProgramSet) -> None:
        if not self.programs or self.programs[-1].source != program.source:
            self.programs.append(program)
        if program.why and self._step:
            self._step.outcome = "replanned"

    def _begin_pass(self, item: Item) -> None:
        self._leave_all()
        # The loop's head ran just before the pass that it opened.
        head = [self.rows.pop()] if self.rows[-1].step == item.step else []
        self._item = self._add("item", item_name(item), note=_value_of(item), item=item.key, outcome="unfinished")
        if head:
            row, head[0].depth = self._item, 0
            row.children, row.frame, row.start, row.changes = head, head[0].frame, head[0].start, head[0].changes
            row.tokens = head[0].tokens

    def _close_item(self, closed: e.ItemClosed) -> None:
        if row := self._item:
            self._stretch(row)
            row.outcome, row.error = closed.outcome, closed.reason
        self._item = None
        if closed.outcome == "skipped" and row is None:
            self._add("note", f"Skipped {item_name(closed.item)}", note=_value_of(closed.item), outcome="skipped")

    def _begin_step(self, source: str, position: e.Position) -> None:
        self._step = self._ended_step = self._turn = None
        item, depth = "" if self._item else position.item, len(position.path)
        self._step = self._add("step", source, step=position.step, item=item, depth=depth, outcome="unfinished")

    def _end_step(self, ended: e.StepEnded) -> None:
        if step := self._step:
            self._stretch(step)
            step.by = ended.by
            if step.outcome == "replanned":
                step.note = ended.error or ""
            else:
                step.outcome, step.note = "done" if ended.error is None else "failed", ended.outcome or step.note
                step.error = ended.error or ""
        self._step, self._ended_step = None, step

    def _end_run(self, ended: e.Ended) -> None:
        outcome = _ENDINGS.get(ended.status, "failed")
        for row in filter(None, (self._item, self._step)):
            self._stretch(row)
            row.outcome, row.error = outcome, ended.reason if outcome == "failed" else ""
        self._leave_all()
        row = self._add("note", ended.status.replace("_", " ").capitalize(), outcome=outcome)
        row.error, row.note = (ended.reason, "") if outcome == "failed" else ("", ended.reason or show(ended.answer))

    def _see(self, saw: e.Saw) -> None:
        if action := self._action:
            action.after, action.seconds = saw.frame, round(self.tally.seconds - action.start, 3)
        else:
            self._add("look", f"saw {saw.page or saw.app}")
        self._action = None

    def _settle_action(self, row: Row, acted: e.Acted) -> None:
        if acted.effect is None:
            row.outcome, row.error, self._action = "failed", f"Nothing was sent. {acted.error}", None
        elif acted.error:
            row.outcome, row.error = "failed", f"It may have had its effect. {acted.error}"
        else:
            row.outcome, row.note = "done", "\n".join(f"Downloaded {path}" for path in acted.effect.downloads)

    def _add_call(self, called: e.Called) -> None:
        try:
            system = self._journal.file(called.system).decode()
        except FileNotFoundError:
            system = "(Its file has been deleted from the run's folder.)"
        call = Call(called.purpose, called.model, self.texts.number(system), called.parts, called.reply, called.usage)
        row = self._add("call", f"model: {called.purpose}", call=call, by="model", seconds=round(called.seconds, 3))
        for counted in filter(None, (row, self._step, self._item)):
            counted.tokens += called.usage.input_tokens + called.usage.output_tokens
        if self._step and called.purpose in ("turn", "counter"):
            self._turn, self._step.by = row, "model"


def _value_of(item: Item) -> str:
    parts = item.value.values() if isinstance(item.value, dict) else [item.value]
    return clip(", ".join(filter(None, map(show, parts))), LONGEST_VALUE)


def _mark(action: Action) -> Mark:
    aimed_at = action.element or action.group
    point = action.point or (action.element.box.center if action.element else None)
    return Mark(
        action.kind.replace("_", " "), aimed_at.box if aimed_at else None, point, action.destination, action.direction
    )
