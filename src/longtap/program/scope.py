"""A run's variables. Every write is also a `Change`, so that a journal need store only what is new."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal, cast, overload

from msgspec import Struct
from msgspec.structs import asdict

from longtap.core.command import Command, Label, StateTest, Target
from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program.expressions import CONSTANTS
from longtap.program.functions import NO_FUNCTIONS, Functions, function_table
from longtap.program.numeric import as_number
from longtap.program.problems import closest, did_you_mean
from longtap.program.syntax import Assign, Expr, Text
from longtap.program.values import describe, plain, require_room, require_room_for_items, show, yes_or_no

HIDDEN = "#"
"""Starts the names of bookkeeping entries, which no program can spell."""
_CALL_DEPTH = f"{HIDDEN}calls"


class Change(Struct, frozen=True, omit_defaults=True):
    how: Literal["set", "append", "extend", "unset"]
    name: str
    value: Value = None


def apply_change(variables: dict[str, Value], change: Change) -> None:
    value = plain(change.value)
    if change.how == "set":
        variables[change.name] = value
    elif change.how == "unset":
        variables.pop(change.name, None)
    else:
        items = cast(list[Value], variables.setdefault(change.name, []))
        items += cast(list[Value], value) if change.how == "extend" else [value]


class Scope:
    """Inside a function, a name is local unless the main program already has a variable of that name."""

    def __init__(self, variables: Mapping[str, Value], today: date, functions: Functions = NO_FUNCTIONS) -> None:
        from longtap.program.evaluator import Evaluator

        self.variables = {name: plain(value) for name, value in variables.items()}
        self.today, self.functions = today, functions
        self._changes: list[Change] = []
        self._evaluator = Evaluator(self._look_up, {**function_table(today), **functions})

    def visible(self) -> dict[str, Value]:
        """What the current position can see. The values are the scope's own: read them, do not change them."""
        prefix = self._local("")
        shared = {name: value for name, value in self.variables.items() if not name.startswith(HIDDEN)}
        return shared | {name.removeprefix(prefix): self.variables[name] for name in self._locals()}

    def evaluate(self, expression: Expr) -> Value:
        return self._evaluator.value_of(expression.source)

    def holds(self, condition: Expr) -> bool:
        return self._evaluator.holds(condition.source)

    def confirms(self, check: Expr) -> bool:
        """Whether `expect {check}` passes. Any filled-in text holds, so text would pass with no look at the screen."""
        value = self.evaluate(check)
        if isinstance(value, str) and value.strip() and yes_or_no(value) is None:
            meant = f'expect "{{{check.source}}}"'
            raise StepError(f"{{{check.source}}} gives text, not yes or no; to look for it on screen, write {meant}")
        return self.holds(check)

    def render(self, text: Text, empty: str = "") -> str:
        rendered = ""
        for part in text.parts:
            rendered += part if isinstance(part, str) else show(self.evaluate(part)) or empty
            require_room(len(rendered))
        return rendered

    def in_words(self, text: Text) -> str:
        """For a model. With nothing in an empty value's place, the sentence would seem cut off."""
        return self.render(text, empty='""')

    def value(self, source: Expr | Text) -> Value:
        return self.evaluate(source) if isinstance(source, Expr) else self.render(source)

    @overload
    def bind(self, written: Command[Text]) -> Command[str]: ...
    @overload
    def bind(self, written: Target[Text]) -> Target[str]: ...
    @overload
    def bind(self, written: StateTest[Text]) -> StateTest[str]: ...
    def bind(self, written: Any) -> Any:
        """The same thing with every text filled in."""
        if isinstance(written, Text):
            return self.render(written)
        if type(written) is tuple:
            return tuple(map(self.bind, written))
        if not isinstance(written, Command | Target | StateTest | Label):
            return written
        fields = {name: self.bind(part) for name, part in asdict(written).items()}
        if isinstance(written, Command) and written.number is not None:
            if (amount := as_number(fields["number"])) < 0:
                raise StepError(f"`{written.verb}` cannot take {describe(amount)}")
            fields["number"] = show(amount)
        return type(written)(**fields)

    def set(self, name: str, value: Value) -> None:
        self._write(Change("set", self._key(name), plain(value)))

    def set_local(self, name: str, value: Value) -> None:
        """Like `set`, but inside a function it leaves the main program's variable of that name alone."""
        self._write(Change("set", self._local(name), plain(value)))

    def unset(self, name: str) -> None:
        if (key := self._key(name)) in self.variables:
            self._write(Change("unset", key))

    def assign(self, assign: Assign) -> None:
        value, key = self.value(assign.value), self._key(assign.name)
        if assign.how != "set":
            items = self.variables.get(key, [])
            if not isinstance(items, list):
                raise StepError(f"cannot {assign.how}: `{assign.name}` holds {describe(items)}, not a list")
            added = value if assign.how == "extend" else [value]
            if not isinstance(added, list):
                raise StepError(f"`extend` takes a list, not {describe(value)}; `append` adds one item")
            require_room_for_items(len(items) + len(added))
            plain(added)  # Refuses an item that would nest too deep once it is inside the list.
        self._write(Change(assign.how, key, value))

    def start_lists(self, names: Iterable[str]) -> None:
        """Give the main program an empty list for each of `names` that has no value yet."""
        for name in names:
            if name not in self.variables:
                self._write(Change("set", name, []))

    def enter_function(self, arguments: Mapping[str, Value]) -> None:
        self.set(_CALL_DEPTH, self._call_depth + 1)
        for name, value in arguments.items():
            self.set_local(name, value)

    def leave_function(self) -> None:
        for name in self._locals():
            self.unset(name)
        if self._call_depth > 1:
            self.set(_CALL_DEPTH, self._call_depth - 1)
        else:
            self.unset(_CALL_DEPTH)

    def take_changes(self) -> list[Change]:
        changes, self._changes = self._changes, []
        return changes

    @property
    def _call_depth(self) -> int:
        return cast(int, self.variables.get(_CALL_DEPTH, 0))

    def _local(self, name: str) -> str:
        return f"{HIDDEN}{self._call_depth}:{name}" if self._call_depth else name

    def _locals(self) -> list[str]:
        return [name for name in self.variables if name.startswith(self._local(""))] if self._call_depth else []

    def _key(self, name: str) -> str:
        local = self._local(name)
        is_shared = name.startswith(HIDDEN) or (name in self.variables and local not in self.variables)
        return name if is_shared else local

    def _look_up(self, name: str) -> Value:
        if (key := self._key(name)) in self.variables:
            return self.variables[key]
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name == "today":
            return self.today.isoformat()
        raise StepError(f"`{name}` has no value{did_you_mean(closest(name, self.visible()))}")

    def _write(self, change: Change) -> None:
        apply_change(self.variables, change)
        self._changes.append(change)
