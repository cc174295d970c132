"""Runs a program's logic, and hands out whatever needs a screen. It does no I/O."""

from typing import cast

from msgspec.structs import replace

from longtap.core.command import Command
from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program import limits
from longtap.program.conforming import conform
from longtap.program.events import (
    Block,
    Computed,
    Cursor,
    Event,
    Finished,
    Item,
    ItemEnded,
    ItemStarted,
    Judge,
    Perform,
)
from longtap.program.names import implicit_lists
from longtap.program.numeric import whole_number
from longtap.program.replanning import require_same_past
from longtap.program.scope import HIDDEN, Scope
from longtap.program.syntax import (
    Answer,
    Assign,
    Branch,
    Call,
    Condition,
    Define,
    Expect,
    Expr,
    Fail,
    ForEach,
    Jump,
    Open,
    Program,
    Repeat,
    Return,
    Step,
    While,
)
from longtap.program.values import as_list, describe, plain, show
from longtap.program.walking import Walker

_ANSWER = f"{HIDDEN}answer"
_ITEM = f"{HIDDEN}item"
_WORK = (Command, Open, Expect, Assign, Answer, Fail)
"""The steps that are items when they stand outside any loop. The rest only steer."""


class Interpreter(Walker):
    """All of its state is `cursor` and the scope's variables. A step that raises `StepError` changes neither."""

    def __init__(self, program: Program, scope: Scope, cursor: Cursor | None = None) -> None:
        super().__init__(scope, cursor or Cursor())
        self._last_run: tuple[Cursor, tuple[str, ...]] | None = None
        self._load(program)

    @property
    def item(self) -> Item | None:
        item = self.cursor.item
        return replace(item, value=plain(self.scope.variables.get(_ITEM))) if item and item.variable else item

    def path(self) -> tuple[str, ...]:
        """One label for each loop pass, branch and call around the current step, from the outside in.

        Straight after an event about a step, it is that step's path. A loop's head belongs to the pass that it opens.
        """
        if self._last_run and self._last_run[0] is self.cursor:
            return self._last_run[1]
        return tuple(f"{block.step}#{block.index}" if block.index else block.step for block in self._inside())

    def next(self) -> Event:
        self._last_run = None
        while True:
            if (item := self.cursor.item) and self._is_over(item):
                ended = ItemEnded(self.item or item)
                self._drop_item()
                return ended
            if self.cursor.finished:
                return Finished(plain(self.scope.variables.get(_ANSWER)))
            if not item and (started := self._start_item()):
                return ItemStarted(started)
            if step := self._steps.get(self.cursor.at):
                return self._run_and_place(step)
            self._end_block()

    def complete(self, value: Value = None) -> None:
        """Answer a `Perform`."""
        step = self._steps[self.cursor.at]
        if not isinstance(step.statement, Command | Open):
            raise RuntimeError(f"step {step.id} is not waiting to be performed")
        if step.keep:
            self.scope.set(step.keep.name, conform(value, step.keep.type))
        self._go_past(step.id)

    def decide(self, holds: bool) -> None:
        """Answer a `Judge`."""
        step = self._steps[self.cursor.at]
        match step.statement:
            case Expect() if not holds:
                raise StepError(f"`{step.source}` does not hold")
            case While() if holds:
                self._begin_pass(step, self._open_loop(step) or Block("loop", step.id))
            case Branch() if holds:
                self._enter(Block("branch", step.id), step)
            case Expect() | While() | Branch():
                self._leave_loop_if_open(step)
                self._go_past(step.id)
            case _:
                raise RuntimeError(f"step {step.id} is not waiting to be judged")

    def skip_item(self) -> None:
        """Abandon the current item. Between items, abandon the `if`, loop or call that could not go on."""
        item, loop = self.cursor.item, self._outermost_pass()
        if item and self._is_over(item):
            pass
        elif loop is not None:
            self._unwind(loop + 1)
            self._move(self.cursor.blocks[loop].step)
        elif step := self.step:
            if step.id != self.cursor.at:
                self._unwind(len(self.cursor.blocks) - 1)
            self._leave_loop_if_open(step)
            self._go_past_chain(step.id)
        self._drop_item()

    def replace(self, program: Program) -> None:
        """Go on from the same position in a rewritten program. Raises `ProgramError` if it rewrites the past."""
        require_same_past(self.program, program, self.cursor)
        self._load(program)
        if (item := self.cursor.item) and item.step == self.cursor.at and item.index is None and self._is_over(item):
            self.cursor = replace(self.cursor, rewrites=self.cursor.rewrites + 1)

    def _load(self, program: Program) -> None:
        self.program = program
        self._steps = {step.id: step for step in program.walk()}
        self._functions = {step.statement.name: step for step in program.steps if isinstance(step.statement, Define)}
        self.scope.start_lists(implicit_lists(program))

    def _run_and_place(self, step: Step) -> Event:
        path, loop = self.path(), self._open_loop(step)
        event = self._run(step)
        if isinstance(step.statement, While) or self._open_loop(step):
            path = (*path, f"{step.id}#{loop.index + 1 if loop else 1}")
        self._last_run = (self.cursor, path)
        return event

    def _run(self, step: Step) -> Event:
        match step.statement:
            case Command() | Open():
                return Perform(step)
            case Expect(condition) | While(condition) | Branch(condition):
                return self._test(step, condition)
            case ForEach() | Repeat():
                return Computed(step, self._next_pass(step))
            case Assign() as assign:
                self.scope.assign(assign)
                self._go_past(step.id)
                return Computed(step, f"{assign.name} is now {describe(self.scope.visible()[assign.name])}")
            case Answer(value):
                self.scope.set(_ANSWER, self.scope.value(value))
                self._unwind(0)
                self.cursor = replace(self.cursor, at=step.id, finished=True)
                return Computed(step, "answered")
            case Fail(reason):
                raise StepError(show(self.scope.value(reason)))
            case Jump(kind):
                self._unwind(self._innermost("loop", kind) + 1)
                loop = self._steps[self.cursor.blocks[-1].step]
                self._move(loop.id)
                if kind == "break":
                    self._leave_loop_if_open(loop)
                    self._go_past(loop.id)
                return Computed(step, kind)
            case Define(name):
                self._go_past(step.id)
                return Computed(step, f"defined {name}")
            case Call() as call:
                self._call(step, call)
                return Computed(step, f"called {call.name}")
            case Return(result):
                self._return(self.scope.value(result) if result else None)
                return Computed(step, "returned")

    def _test(self, step: Step, condition: Condition | None) -> Event:
        if condition is not None and not isinstance(condition, Expr):
            return Judge(step, condition)
        judge = self.scope.confirms if isinstance(step.statement, Expect) else self.scope.holds
        holds = condition is None or judge(condition)
        self.decide(holds)
        return Computed(step, show(holds))

    def _next_pass(self, step: Step) -> str:
        loop = self._open_loop(step) or Block("loop", step.id, total=self._count_passes(step))
        if loop.index == loop.total:
            self._leave_loop_if_open(step)
            self._go_past(step.id)
            return f"ended after {loop.total} {'pass' if loop.total == 1 else 'passes'}"
        self._begin_pass(step, loop)
        if isinstance(step.statement, ForEach):
            self.scope.set_local(step.statement.name, self._looped_value(len(self.cursor.blocks) - 1))
        return f"pass {loop.index + 1} of {loop.total}"

    def _count_passes(self, step: Step) -> int:
        if isinstance(step.statement, Repeat):
            return max(0, whole_number(self.scope.evaluate(step.statement.times)))
        # A copy, so that the body can change the list without changing the loop.
        items = as_list(self.scope.evaluate(cast(ForEach, step.statement).source))
        if items:
            self._keep_items(items)
        return len(items)

    def _call(self, step: Step, call: Call) -> None:
        function = self._functions.get(call.name)
        if function is None:
            raise StepError(f"the program does not define `{call.name}`")
        parameters = cast(Define, function.statement).parameters
        if len(parameters) != len(call.arguments):
            raise StepError(f"{call.name}({', '.join(parameters)}) was given {len(call.arguments)} arguments")
        if sum(block.kind == "call" for block in self.cursor.blocks) >= limits.CALL_DEPTH:
            raise StepError(f"calls may nest at most {limits.CALL_DEPTH} deep")
        self.scope.enter_function(dict(zip(parameters, map(self.scope.value, call.arguments), strict=True)))
        self._enter(Block("call", step.id), function)

    def _return(self, value: Value) -> None:
        depth = self._innermost("call", "return")
        caller = self._steps[self.cursor.blocks[depth].step]
        value = conform(value, caller.keep.type if caller.keep else None)
        self._unwind(depth)
        if caller.keep:
            self.scope.set(caller.keep.name, value)
        self._go_past(caller.id)

    def _end_block(self) -> None:
        if not self.cursor.blocks:
            self.cursor = replace(self.cursor, finished=True)
        elif (block := self.cursor.blocks[-1]).kind == "loop":
            self._move(block.step)
        elif block.kind == "call":
            self._return(None)
        else:
            self._unwind(len(self.cursor.blocks) - 1)
            self._go_past_chain(block.step)

    def _is_at_work(self) -> bool:
        step = self._steps.get(self.cursor.at)
        return step is not None and isinstance(step.statement, _WORK)

    def _is_over(self, item: Item) -> bool:
        if item.index is not None:
            return self._outermost_pass() is None
        return self.cursor.finished or self.cursor.at != item.step or not self._is_at_work()

    def _start_item(self) -> Item | None:
        suffix = "'" * self.cursor.rewrites
        if (depth := self._outermost_pass()) is not None:
            loop = self.cursor.blocks[depth]
            item = Item("/".join(self.path()[: depth + 1]) + suffix, loop.step, loop.index, loop.total)
            if isinstance(head := self._steps[loop.step].statement, ForEach):
                item = replace(item, variable=head.name)
                self.scope.set(_ITEM, self._looped_value(depth))
        elif self._is_at_work():
            item = Item("/".join((*self.path(), self.cursor.at)) + suffix, self.cursor.at)
        else:
            return None
        self.cursor = replace(self.cursor, item=item)
        return self.item

    def _drop_item(self) -> None:
        self.scope.unset(_ITEM)
        self.cursor = replace(self.cursor, item=None)
