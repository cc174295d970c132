"""Arithmetic and comparison for values that often arrive as text. Each does the evident thing or fails."""

import ast
import operator
from collections.abc import Callable
from decimal import Context, Decimal, localcontext
from typing import Any

from longtap.core.errors import StepError
from longtap.core.values import Value
from longtap.program import limits
from longtap.program.numeric import Number, as_number, from_decimal, read_number, to_decimal, whole_number
from longtap.program.ordering import ranks_alike
from longtap.program.values import describe, require_room, show, yes_or_no

DECIMALS = Context(prec=2 * limits.NUMBER_DIGITS)


def _arithmetic(operation: Callable[[Decimal, Decimal], Decimal]) -> Callable[[Value, Value], Number]:
    """Decimal, so that sums of money come out as they would on paper."""

    def apply(left: Value, right: Value) -> Number:
        with localcontext(DECIMALS):
            return from_decimal(operation(to_decimal(left), to_decimal(right)))

    return apply


def _floor_divide(left: Decimal, right: Decimal) -> Decimal:
    return (left / right).to_integral_value("ROUND_FLOOR")


def _power(base: Decimal, exponent: Decimal) -> Decimal:
    return base**exponent if exponent == int(exponent) else Decimal(repr(float(base) ** float(exponent)))


add_numbers = _arithmetic(operator.add)
divide = _arithmetic(operator.truediv)
_multiply_numbers = _arithmetic(operator.mul)


def add(left: Value, right: Value) -> Value:
    if isinstance(left, list) and isinstance(right, list):
        return left + right
    if isinstance(left, dict) and isinstance(right, dict):
        return left | right
    if isinstance(left, str) and isinstance(right, str):
        if read_number(left) is not None and read_number(right) is not None:
            raise StepError(f'"{left}" + "{right}" could add or join; write number(a) + number(b), or concat(a, b)')
        require_room(len(left) + len(right))
        return left + right
    return add_numbers(left, right)


def multiply(left: Value, right: Value) -> Value:
    return left * whole_number(right) if isinstance(left, list) else _multiply_numbers(left, right)


def equal(left: Value, right: Value) -> bool:
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right, strict=True))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(equal(item, right[key]) for key, item in left.items())
    if isinstance(left, str) == isinstance(right, str):
        return left == right
    text, other = (left, right) if isinstance(left, str) else (right, left)
    if isinstance(other, bool):
        return (yes_or_no(text) if show(text).strip() else False) is other
    if isinstance(other, int | float):
        return any(map(str.isdigit, show(text))) and as_number(text) == other
    return other is None and not text


def contains(whole: Value, part: Value) -> bool:
    if isinstance(whole, list):
        if isinstance(part, str) and set(map(type, whole)) <= {str}:
            return part in whole
        return any(equal(item, part) for item in whole)
    if isinstance(whole, dict):
        return show(part) in whole
    if isinstance(whole, str) and isinstance(part, str | int | float):
        return show(part) in whole
    raise StepError(f"cannot look for {describe(part)} in {describe(whole)}")


def _ordering(operation: Callable[[Any, Any], bool]) -> Callable[[Value, Value], bool]:
    return lambda left, right: operation(*ranks_alike([left, right]))


OPERATORS: dict[type[ast.AST], Callable[..., Value]] = {
    ast.Add: add,
    ast.Sub: _arithmetic(operator.sub),
    ast.Mult: multiply,
    ast.Div: divide,
    ast.FloorDiv: _arithmetic(_floor_divide),
    ast.Mod: _arithmetic(lambda left, right: left - right * _floor_divide(left, right)),
    ast.Pow: _arithmetic(_power),
    ast.USub: lambda value: -as_number(value),
    ast.UAdd: as_number,
    ast.Eq: equal,
    ast.Is: equal,
    ast.NotEq: lambda left, right: not equal(left, right),
    ast.IsNot: lambda left, right: not equal(left, right),
    ast.Lt: _ordering(operator.lt),
    ast.LtE: _ordering(operator.le),
    ast.Gt: _ordering(operator.gt),
    ast.GtE: _ordering(operator.ge),
    ast.In: lambda part, whole: contains(whole, part),
    ast.NotIn: lambda part, whole: not contains(whole, part),
}
