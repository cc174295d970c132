"""Moves a cursor through a program's tree, into and out of its loops, branches and calls."""

from typing import cast

from msgspec.structs import replace

from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program.events import Block, Cursor
from longtap.program.scope import HIDDEN, Scope
from longtap.program.syntax import Branch, Step


class Walker:
    """The part of the interpreter that knows where a run is. What each statement does is left to its subclass."""

    def __init__(self, scope: Scope, cursor: Cursor) -> None:
        self.scope = scope
        self.cursor = cursor
        self._steps: dict[str, Step] = {}

    @property
    def step(self) -> Step | None:
        """The step that is to run, or that failed. Past the end of a block, the step that began it."""
        blocks = self.cursor.blocks
        return self._steps.get(self.cursor.at) or (self._steps[blocks[-1].step] if blocks else None)

    def step_after(self, step: Step) -> Step | None:
        """The next one in its block."""
        return self._steps.get(_id_after(step.id))

    def _begin_pass(self, step: Step, loop: Block) -> None:
        self.cursor = replace(self.cursor, blocks=self._inside())
        self._enter(replace(loop, index=loop.index + 1), step)

    def _open_loop(self, step: Step) -> Block | None:
        """The loop that `step` heads, if it has made a pass already."""
        last = self.cursor.blocks[-1] if self.cursor.blocks else None
        return last if last and last.kind == "loop" and last.step == step.id else None

    def _leave_loop_if_open(self, step: Step) -> None:
        if self._open_loop(step):
            self._unwind(len(self.cursor.blocks) - 1)

    def _innermost(self, kind: str, keyword: str) -> int:
        for depth, block in reversed(list(enumerate(self.cursor.blocks))):
            if block.kind == kind:
                return depth
            if block.kind == "call":
                break
        raise StepError(f"`{keyword}` is outside any {'loop' if kind == 'loop' else 'function'}")

    def _unwind(self, depth: int) -> None:
        """Leave blocks until `depth` of them remain."""
        for index, block in reversed(list(enumerate(self.cursor.blocks))[depth:]):
            self.scope.unset(_snapshot(index))
            if block.kind == "call":
                self.scope.leave_function()
        self.cursor = replace(self.cursor, blocks=self.cursor.blocks[:depth])

    def _enter(self, block: Block, owner: Step) -> None:
        self.cursor = replace(self.cursor, at=f"{owner.id}.1", blocks=(*self.cursor.blocks, block))

    def _move(self, step_id: str) -> None:
        self.cursor = replace(self.cursor, at=step_id)

    def _go_past(self, step_id: str) -> None:
        self._move(_id_after(step_id))

    def _go_past_chain(self, step_id: str) -> None:
        self._go_past(step_id)
        while (step := self._steps.get(self.cursor.at)) and isinstance(step.statement, Branch):
            if not step.statement.otherwise:
                break
            self._go_past(step.id)

    def _inside(self) -> tuple[Block, ...]:
        """The blocks around the current step. A loop's head is outside its passes."""
        step = self._steps.get(self.cursor.at)
        return self.cursor.blocks[:-1] if step and self._open_loop(step) else self.cursor.blocks

    def _outermost_pass(self) -> int | None:
        return next((depth for depth, block in enumerate(self._inside()) if block.kind == "loop"), None)

    def _looped_value(self, depth: int) -> Value:
        return cast(list[Value], self.scope.variables[_snapshot(depth)])[self.cursor.blocks[depth].index - 1]

    def _keep_items(self, items: list[Value]) -> None:
        """For the loop that is about to be entered."""
        self.scope.set(_snapshot(len(self.cursor.blocks)), items)


def _id_after(step_id: str) -> str:
    parent, dot, position = step_id.rpartition(".")
    return f"{parent}{dot}{int(position) + 1}"


def _snapshot(depth: int) -> str:
    return f"{HIDDEN}loop{depth}"
