"""Evaluates expressions with simpleeval, on a budget and with no way to reach an object of the host."""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from simpleeval import SimpleEval  # type: ignore[import-untyped]

from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program import limits
from longtap.program.expressions import bound_names, called, parse_expression
from longtap.program.functions import Function, misuse, unique
from longtap.program.numeric import read_number, whole_number
from longtap.program.operators import OPERATORS
from longtap.program.problems import LineError, closest, did_you_mean
from longtap.program.values import as_list, describe, field_of, find_field, plain, require_room, show, truth, yes_or_no

_CHARACTERS_PER_UNIT = 16
_GLANCES = frozenset({"len", "first", "last", "get", "bool"})
"""Functions whose work does not grow with their argument."""
_READ_EACH_ITEM = frozenset({"sorted", "min", "max", "sum", "average", "unique", "set", "count", "find", "index"})
_CALL_COST = 3 * limits.OPERATION_COST


class Evaluator(SimpleEval):  # type: ignore[misc]
    """Attributes and calls are looked up in records and the function table, never with `getattr`."""

    def __init__(self, look_up: Callable[[str], Value], functions: Mapping[str, Function]) -> None:
        super().__init__({kind: self._metered(kind) for kind in OPERATORS}, dict(functions), {})
        self._look_up = look_up
        self._bound: ChainMap[str, Value] = ChainMap()
        self._budget = 0
        self.nodes.update(
            dict.fromkeys((ast.List, ast.Tuple, ast.Set), self._eval_list)
            | dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp), self._eval_comprehension)
            | {ast.Dict: self._eval_record, ast.DictComp: self._eval_record_comprehension, ast.Lambda: self._eval_key}
        )

    def value_of(self, source: str) -> Value:
        return self._run(source, lambda tree: plain(self._eval(tree)))

    def holds(self, source: str) -> bool:
        return bool(self._run(source, self._test))

    def _run(self, source: str, evaluate: Callable[[ast.expr], Value]) -> Value:
        self._budget = limits.EXPRESSION_COST
        self._bound = ChainMap()
        try:
            return evaluate(parse_expression(source))
        except ZeroDivisionError:
            reason = "cannot divide by zero"
        except ArithmeticError:
            reason = "the result is undefined or too large"
        except RecursionError:
            reason = f"a value may nest at most {limits.VALUE_DEPTH} deep"
        except (StepError, LineError, TypeError, ValueError) as error:
            reason = str(error)
        raise StepError(f"{{{source}}}: {reason}")

    def _spend(self, cost: int) -> None:
        self._budget -= cost
        if self._budget < 0:
            raise StepError("this takes more work than one expression may; split it up, or use a loop")

    def _weighed(self, value: Any, times: int = 1) -> Any:
        """Pay for all that is in `value`. A list can hold one list many times, so its length is no measure."""
        pending = [value]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                self._spend(times * (len(item) // _CHARACTERS_PER_UNIT))
            elif isinstance(item, list | dict):
                self._spend(times * len(item))
                pending += item.values() if isinstance(item, dict) else item
        return value

    def _metered(self, kind: type[ast.AST]) -> Function:
        def apply(*operands: Value) -> Value:
            left, right = operands[0], operands[-1]
            if kind is ast.Mult and isinstance(left, list):
                self._weighed(left, max(0, whole_number(right)))
            elif kind in (ast.In, ast.NotIn) and isinstance(right, dict):
                self._weighed(left)
            elif kind in (ast.In, ast.NotIn) and isinstance(left, str) and isinstance(right, list):
                self._spend(len(right) // (4 if set(map(type, right)) <= {str} else 1))
            else:
                self._weighed(list(operands))
            self._spend(_CALL_COST)
            return OPERATORS[kind](*operands)

        return apply

    def _eval(self, node: ast.AST) -> Any:
        # simpleeval would search every result for modules and functions, at a cost that grows with the table.
        # Values here are plain data, so there are none to find.
        self._spend(limits.OPERATION_COST)
        return self.nodes[type(node)](node)

    def _test(self, node: ast.expr) -> bool:
        if isinstance(node, ast.BoolOp):
            return (all if isinstance(node.op, ast.And) else any)(map(self._test, node.values))
        return truth(self._eval(node))

    def _eval_constant(self, node: ast.Constant) -> Value:
        if isinstance(node.value, str):
            node.value.encode()  # Refuses half of a surrogate pair, which could not be stored.
        return plain(node.value)

    def _eval_name(self, node: ast.Name) -> Value:
        return self._bound[node.id] if node.id in self._bound else self._look_up(node.id)

    def _eval_attribute(self, node: ast.Attribute) -> Value:
        return field_of(self._eval(node.value), node.attr)

    def _eval_subscript(self, node: ast.Subscript) -> Any:
        whole = self._eval(node.value)
        if isinstance(node.slice, ast.Slice) and isinstance(whole, list | str):
            bounds = (node.slice.lower, node.slice.upper, node.slice.step)
            start, stop, step = (whole_number(self._eval(bound)) if bound else None for bound in bounds)
            return self._weighed(whole[start:stop:step])
        if isinstance(node.slice, ast.Slice):
            raise StepError(f"{describe(whole)} cannot be sliced")
        key = self._eval(node.slice)
        if isinstance(whole, dict) and not isinstance(node.slice, ast.Constant):
            # A computed key is data: the price of "A-1" is not the price of "a1".
            if show(key) not in whole:
                raise StepError(f"the record has no entry for {describe(key)}")
            return whole[show(key)]
        if not isinstance(whole, list | str) or read_number(key) is None:
            return field_of(whole, show(key))
        if not -len(whole) <= whole_number(key) < len(whole):
            raise StepError(f"{describe(whole)} has no item [{show(key)}] (the first is [0])")
        return whole[whole_number(key)]

    def _eval_unaryop(self, node: ast.UnaryOp) -> Any:
        return not self._test(node.operand) if isinstance(node.op, ast.Not) else super()._eval_unaryop(node)

    def _eval_ifexp(self, node: ast.IfExp) -> Any:
        return self._eval(node.body if self._test(node.test) else node.orelse)

    def _eval_boolop(self, node: ast.BoolOp) -> Any:
        result = self._eval(node.values[0])
        for operand in node.values[1:]:
            if truth(result) == isinstance(node.op, ast.Or):
                break
            other = self._eval(operand)
            # `row.stock or "unknown"` fills in a blank; it must not replace a cell that says "0" or "No".
            is_filled = isinstance(node.op, ast.Or) and isinstance(result, str) and result.strip()
            is_default = yes_or_no(other) is None or isinstance(operand, ast.Constant)
            result = result if is_filled and is_default else other
        return result

    def _eval_call(self, node: ast.Call) -> Value:
        name, operands = called(node)
        if name not in self.functions:
            raise StepError(f"there is no function `{name}`{did_you_mean(closest(name, self.functions))}")
        arguments = [self._eval(operand) for operand in operands]
        keywords = {str(keyword.arg): self._eval_keyword_value(keyword) for keyword in node.keywords}
        match name, arguments, operands:
            case "get", [dict(record), str(field), *_], [_, ast.Constant(), *_]:
                arguments[1] = find_field(field, record) or field
        if name not in _GLANCES:
            self._weighed([arguments, keywords])
            self._spend(_CALL_COST)
        if name in _READ_EACH_ITEM and arguments and isinstance(arguments[0], list):
            self._spend(_CALL_COST * len(arguments[0]))
        try:
            result: Value = self._weighed(self.functions[name](*arguments, **keywords))
        except TypeError as error:
            reason = misuse(name, self.functions[name], len(arguments), list(keywords))
            raise StepError(reason or f"{name}() cannot take these values") from error
        if isinstance(result, str):
            require_room(len(result))
        return result

    def _eval_keyword_value(self, keyword: ast.keyword) -> Any:
        if keyword.arg == "key" and isinstance(keyword.value, ast.Name) and keyword.value.id in self.functions:
            return self.functions[keyword.value.id]
        return self._eval(keyword.value)

    def _eval_key(self, node: ast.Lambda) -> Function:
        def key(item: Value) -> Any:
            self._bound = self._bound.new_child({node.args.args[0].arg: item})
            result = self._weighed(self._eval(node.body))
            self._bound = self._bound.parents
            return result

        return key

    def _eval_joinedstr(self, node: ast.JoinedStr) -> Any:
        return self._weighed(self.functions["concat"](*map(self._eval, node.values)))

    def _eval_formattedvalue(self, node: ast.FormattedValue) -> Any:
        value = self._weighed(self._eval(node.value))
        return self.functions["format"](value, self._eval(node.format_spec) if node.format_spec else "")

    def _eval_list(self, node: ast.List | ast.Tuple | ast.Set) -> list[Any]:
        return [self._weighed(self._eval(item)) for item in node.elts]

    def _eval_record(self, node: ast.Dict) -> dict[str, Any]:
        return dict(self._entry(key, value) for key, value in zip(node.keys, node.values, strict=True) if key)

    def _eval_record_comprehension(self, node: ast.DictComp) -> dict[str, Any]:
        return dict(self._entry(node.key, node.value) for _ in self._passes(node.generators))

    def _entry(self, key: ast.expr, value: ast.expr) -> tuple[str, Any]:
        return show(self._weighed(self._eval(key))), self._weighed(self._eval(value))

    def _eval_comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> list[Any]:
        items = [self._weighed(self._eval(node.elt)) for _ in self._passes(node.generators)]
        return unique(items) if isinstance(node, ast.SetComp) else items

    def _passes(self, clauses: list[ast.comprehension]) -> Iterator[None]:
        """Yield once for each combination that passes the filters, with its names bound."""
        if not clauses:
            yield
            return
        source = self._eval(clauses[0].iter)
        names = bound_names(clauses[0])
        self._bound = self._bound.new_child()
        for item in source if isinstance(source, str) else as_list(source):
            self._spend(limits.OPERATION_COST)
            values = [item] if isinstance(clauses[0].target, ast.Name) else as_list(item)
            if len(values) != len(names):
                raise StepError(f"cannot share {describe(item)} among {', '.join(names)}")
            self._bound.update(zip(names, values, strict=True))
            if all(map(self._test, clauses[0].ifs)):
                yield from self._passes(clauses[1:])
        self._bound = self._bound.parents
