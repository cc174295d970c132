"""Finds, before any action, the faults that a program would otherwise meet halfway through a job."""

import ast
import re
from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from longtap.core.values import Value
from longtap.program import limits
from longtap.program.expressions import CONSTANTS, bound_names, called, parse_expression, read_expression
from longtap.program.functions import NO_FUNCTIONS, Functions, function_table, misuse
from longtap.program.names import expressions_in, implicit_lists, names_set_by
from longtap.program.problems import Problem, closest, split_lines
from longtap.program.syntax import (
    Assign,
    Branch,
    Call,
    Define,
    Expect,
    Expr,
    ForEach,
    Jump,
    Open,
    Program,
    Repeat,
    Return,
    Step,
    ValueType,
    While,
    Worded,
)
from longtap.program.values import find_field

_KEEP_SHAPE = frozenset({"sorted", "reversed", "unique", "list"})
_PICK_ONE = frozenset({"first", "last", "min", "max"})


class _Shape(NamedTuple):
    """A record with these fields, or a list of such records."""

    fields: tuple[str, ...]
    is_list: bool


_Names = dict[str, _Shape | None]


def check(program: Program, known: Mapping[str, Value], functions: Functions = NO_FUNCTIONS) -> list[Problem]:
    """`known` holds the variables that the run starts with, and `functions` any that are added to its scope."""
    checker = _Checker(program, known, functions)
    checker.block(program.steps, dict(checker.given), None, None)
    return sorted(dict.fromkeys(checker.problems), key=lambda problem: (problem.line, problem.column))


def needs_model(program: Program) -> list[Step]:
    return [step for step in program.walk() if isinstance(step.statement, Open) or _worded(step)]


def _worded(step: Step) -> Worded | None:
    condition = step.statement.condition if isinstance(step.statement, Branch | While | Expect) else None
    return condition if isinstance(condition, Worded) else None


class _Checker:
    def __init__(self, program: Program, known: Mapping[str, Value], extra_functions: Functions) -> None:
        self.problems: list[Problem] = []
        self._program = program
        self._lines = split_lines(program.source)
        self._functions = {**function_table(date.min), **extra_functions}
        self._defined = {s.statement.name: s for s in reversed(program.steps) if isinstance(s.statement, Define)}
        self._added_to = {s.statement.name for s in program.walk() if isinstance(s.statement, Assign)}
        self._set_in = {step.id: names_set_by(step.walk()) for step in program.walk() if step.body}
        self._calls_followed: set[tuple[str, tuple[_Shape | None, ...]]] = set()
        self.given: _Names = dict.fromkeys(implicit_lists(program))
        self.given |= {name: self._trusted(name, _shape_of_value(value)) for name, value in known.items()}
        main = (step for top in program.steps if not isinstance(top.statement, Define) for step in top.walk())
        self._shared = self.given | dict.fromkeys(names_set_by(main))

    def block(self, steps: tuple[Step, ...], names: _Names, loop: Step | None, function: Step | None) -> None:
        for step in steps:
            if len(self.problems) >= limits.PROBLEMS_FOUND:
                return
            self._uses(step, names)
            self._placement(step, loop, function)
            match step.statement:
                case Define(_, parameters):
                    self.block(step.body, self._shared | dict.fromkeys(parameters), None, step)
                case ForEach(name, source):
                    shape = _shape_of(parse_expression(source.source), names)
                    names[name] = _one_of(shape)
                    self.block(step.body, names, loop or step, function)
                case Repeat() | While():
                    self.block(step.body, names, loop or step, function)
                case Branch():
                    # A branch may wait for a later pass, by when the rest of the loop has run.
                    inner = dict.fromkeys(self._set_in[loop.id] if loop else ()) | names
                    self.block(step.body, inner, loop, function)
                    names |= dict.fromkeys(self._set_in[step.id])
                case Assign(how, name):
                    if how != "set" and name not in names:
                        self._report(step, name, f"`{name}` has no value yet", f"set {name} to {{[]}}")
                    names[name] = None
                case Call() as call:
                    self._call(step, call, names)
            if step.keep:
                names[step.keep.name] = self._trusted(step.keep.name, _shape_of_type(step.keep.type))

    def _trusted(self, name: str, shape: _Shape | None) -> _Shape | None:
        return None if name in self._added_to else shape

    def _placement(self, step: Step, loop: Step | None, function: Step | None) -> None:
        match step.statement:
            case Jump(kind) if not loop:
                self._report(step, "", f"`{kind}` is outside any loop")
            case Return() if not function:
                self._report(step, "", "`return` is outside any function; `answer` ends a run")
            case Define() if "." in step.id:
                self._report(step, "", "`define` cannot stand inside a block")
            case Define(name) if self._defined[name] is not step:
                self._report(step, name, f"`{name}` is already defined on line {self._defined[name].line}")

    def _call(self, step: Step, call: Call, names: _Names) -> None:
        function = self._defined.get(call.name)
        if function is None or not isinstance(function.statement, Define):
            self._report(step, call.name, f"`{call.name}` is not defined", closest(call.name, self._defined))
            return
        parameters = function.statement.parameters
        if len(parameters) != len(call.arguments):
            message = f"{call.name}({', '.join(parameters)}) takes {len(parameters)}, not {len(call.arguments)}"
            self._report(step, call.name, f"wrong number of arguments: {message}")
            return
        if step.keep and not any(isinstance(s.statement, Return) and s.statement.value for s in function.walk()):
            self._report(step, step.keep.name, f"`{call.name}` returns nothing to keep")
        shapes = tuple(
            _shape_of(parse_expression(argument.source), names) if isinstance(argument, Expr) else None
            for argument in call.arguments
        )
        if any(shapes) and (call.name, shapes) not in self._calls_followed and len(self._calls_followed) < 20:
            self._calls_followed.add((call.name, shapes))
            self.block(function.body, self._shared | dict(zip(parameters, shapes, strict=True)), None, function)

    def _uses(self, step: Step, names: _Names) -> None:
        for expression in expressions_in(step.statement):
            self._expression(step, parse_expression(expression.source), names)
        if isinstance(step.statement, Open):
            bare = re.fullmatch(r"(?i)(set\s+(\w+)\s+to\s+)([^{}\"]+)", step.source)
            tree = read_expression(bare[3]) if bare else None
            if bare and tree and bare[2] in self._added_to | self._unset_but_read:
                self._report(step, bare[3], "a value goes in braces or quotes", f"{bare[1]}{{{bare[3]}}}")
        elif (worded := _worded(step)) and len(worded.words.parts) == 1:
            words = worded.words.parts[0]
            if isinstance(words, str) and _is_computable(words, names):
                self._report(step, words, "a condition on variables goes in braces", f"{{{words}}}")

    @cached_property
    def _unset_but_read(self) -> set[str]:
        trees = (parse_expression(e.source) for step in self._program.walk() for e in expressions_in(step.statement))
        read = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
        return read - self._shared.keys()

    def _expression(self, step: Step, node: ast.AST, names: _Names) -> None:
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.Name(name) if name not in names and name not in CONSTANTS and name != "today":
                self._unknown_variable(step, name, names)
            case ast.Attribute(record, field) | ast.Subscript(record, ast.Constant(str(field))):
                self._field(step, record, field, names)
            case ast.Call():
                name, operands = called(node)
                self._function(step, name, len(operands), [str(keyword.arg) for keyword in node.keywords])
                children = [*operands, *(k.value for k in node.keywords if not self._is_key_function(k))]
            case ast.Lambda(arguments, body):
                names, children = names | {arguments.args[0].arg: None}, [body]
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                children = [child for child in children if not isinstance(child, ast.comprehension)]
                for clause in node.generators:
                    self._expression(step, clause.iter, names)
                    shape = _one_of(_shape_of(clause.iter, names)) if isinstance(clause.target, ast.Name) else None
                    names = names | dict.fromkeys(bound_names(clause), shape)
                    children += clause.ifs
        for child in children:
            self._expression(step, child, names)

    def _is_key_function(self, keyword: ast.keyword) -> bool:
        return keyword.arg == "key" and isinstance(keyword.value, ast.Name) and keyword.value.id in self._functions

    def _unknown_variable(self, step: Step, name: str, names: _Names) -> None:
        if name in self._shared:
            self._report(step, name, f"the variable `{name}` is used before it is given a value")
            return
        fields = (
            f"{owner}.{name}" for owner, shape in names.items() if shape and not shape.is_list and name in shape.fields
        )
        self._report(step, name, f"unknown variable `{name}`", next(fields, None) or closest(name, names))

    def _field(self, step: Step, record: ast.expr, field: str, names: _Names) -> None:
        shape, owner = _shape_of(record, names), ast.unparse(record)
        if shape and shape.is_list:
            self._report(
                step, field, f"`{owner}` is a list, so it has no field `{field}`; loop over it with `for each`"
            )
        elif shape and not find_field(field, shape.fields):
            message = f"`{owner}` has no field `{field}` (its columns are {', '.join(shape.fields)})"
            self._report(step, field, message, closest(field, shape.fields))

    def _function(self, step: Step, name: str, count: int, keywords: list[str]) -> None:
        if name in self._functions:
            if reason := misuse(name, self._functions[name], count, keywords):
                self._report(step, name, reason)
        elif name in self._defined:
            self._report(step, name, f"`{name}` runs steps, so it needs a line of its own", f"call {name}(...) -> name")
        else:
            self._report(step, name, f"unknown function `{name}`", closest(name, self._functions))

    def _report(self, step: Step, word: str, message: str, suggestion: str | None = None) -> None:
        """Point at `word`, inside braces if it stands there."""
        line = self._lines[step.line - 1]
        pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
        found = word and (pattern.search(line, line.find("{") + 1) or pattern.search(line))
        column = found.start() if found else line.find(step.source)
        self.problems.append(Problem(step.line, column + 1, message, suggestion))


def _is_computable(words: str, names: _Names) -> bool:
    """`count > 3` where count is a variable, but not `dialog is open`."""
    tree = read_expression(words) if re.search("[<>]|[=!]=", words) and len(words) < 200 else None
    return tree is not None and any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(tree))


def _one_of(shape: _Shape | None) -> _Shape | None:
    return _Shape(shape.fields, is_list=False) if shape and shape.is_list else None


def _shape_of_value(value: Value) -> _Shape | None:
    records: list[Any] = value if isinstance(value, list) else [value]
    if not records or not all(isinstance(record, dict) and record for record in records):
        return None
    return _Shape(tuple({field: None for record in records for field in record}), isinstance(value, list))


def _shape_of_type(value_type: ValueType | None) -> _Shape | None:
    record = value_type and (value_type.item or value_type)
    if not record or not record.fields:
        return None
    return _Shape(tuple(name for name, _ in record.fields), is_list=record is not value_type)


def _shape_of(node: ast.expr, names: _Names) -> _Shape | None:
    match node:
        case ast.Name(name):
            return names.get(name)
        case ast.Subscript(whole, ast.Slice()):
            return _shape_of(whole, names)
        case ast.Subscript(whole):
            return _one_of(_shape_of(whole, names))
        case ast.Call(ast.Name(name), [items, *_]) if name in _KEEP_SHAPE | _PICK_ONE:
            shape = _shape_of(items, names)
            return _one_of(shape) if name in _PICK_ONE else shape if shape and shape.is_list else None
        case ast.ListComp(ast.Name(kept), [ast.comprehension(ast.Name(bound), items)]) if kept == bound:
            shape = _shape_of(items, names)
            return shape if shape and shape.is_list else None
    return None
