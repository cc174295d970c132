"""Finds where each text in a model's line came from, so that the line can be written for any item."""

import ast
import re
from collections.abc import Iterable, Sequence
from itertools import chain, product
from typing import Literal
from urllib.parse import urlsplit

from longtap.agent.skills.givens import Givens, UnlearnableError, uses, value_of
from longtap.agent.skills.vocabulary import ROUTINE, has_digit, mentions, says, words_of
from longtap.core.listing import quoted
from longtap.core.words import bare
from longtap.program.expressions import called, parse_expression
from longtap.program.syntax import Expr, Text

type Use = Literal["input", "address", "control", "choice", "check"]
"""What a text is for. A "control" may bear any label; whether a "choice" was free is for the caller to settle."""
type _Parts = tuple[str | Expr, ...]

MOST_READINGS = 16
LONGEST_PIN = 300
_DATE_PATTERNS = ("DD/MM/YYYY", "MM/DD/YYYY", "DD.MM.YYYY", "D MMM YYYY", "D MMMM YYYY", "MMM D, YYYY", "MMMM D, YYYY")
_PLAIN_NUMBERS = (-1, 0, 1, 2)


class Explainer:
    """Gathers on the way what must stay the same for the lines to be right again."""

    def __init__(self, givens: Givens) -> None:
        self.givens = givens
        self.pins: dict[str, str] = {}
        self.needs_task = False
        self.scratch: dict[str, str] = {}

    def pin(self, expression: str) -> None:
        value = value_of(self.givens.session, expression)
        if value is None or len(value) > LONGEST_PIN:
            raise UnlearnableError(f"the actions depended on {{{expression}}}")
        self.pins[expression] = value

    def readings(self, text: Text, use: Use, label: str = "") -> list[Text]:
        """Every way to write `text` that fits. `label` is that of the control that takes it."""
        for part in text.parts:
            if isinstance(part, Expr):
                self.vet(part, use)
        ways: list[list[_Parts]] = [
            [(part,)] if isinstance(part, Expr) else self._literal(part, use, label) for part in text.parts
        ]
        return [Text(parts) for parts in _joined(ways)]

    def vet(self, expression: Expr, use: Use) -> None:
        """The model wrote this itself, but it may have put what it saw inside."""
        source = expression.source.strip()
        if use == "check" or source in self.givens.named:
            return
        for constant in _constants(parse_expression(source)):
            self._require_given(constant)
        for name in re.findall(r"(?<![\w.])(\w+)\[-?\d+\]", source):
            if name in self.givens.session.scope.visible() and name not in self.givens.session.scratch:
                self.pin(name)
        # A calendar's day says nothing of the month that had to be turned to.
        if use != "input" and re.search(r"\b(?:week)?day\(", source):
            for name in [name for name in self.givens.values if uses(source, name)] or ["today()"]:
                self.pin(name)

    def is_asked_for(self, label: str, others: Sequence[str], control: str = "") -> bool:
        """Whether the step, a value or the task settles on `label`, of all that could have been chosen."""

        def settles(text: str) -> bool:
            rivals = (other for other in others if other != label and not says(label, other) and words_of(other))
            return mentions(text, label, others) and not any(says(text, rival) for rival in rivals)

        if settles(self.givens.wording):
            return True
        deciding = [name for name, value in self.givens.named.items() if settles(value)] or self.values_for(control)
        for name in deciding:
            self.pin(name)
        if not deciding and settles(self.givens.session.task):
            self.needs_task = True
            return True
        return bool(deciding)

    def values_for(self, control: str) -> list[str]:
        """The values that are called what a control is called, as `person.vip` and the checkbox "VIP" are."""
        return [name for name in self.givens.values if words_of(name.rpartition(".")[2]) & words_of(control)]

    def usable(self, label: str = "") -> dict[str, str]:
        """A short value that the step does not name may equal a text by chance."""
        likely = set(self.values_for(label))
        loose = {
            name: value
            for name, value in self.givens.loose.items()
            if name in likely or (len(value) > 3 and not value.isdigit()) or len(value) > 5
        }
        return self.givens.named | self.scratch | loose

    def _literal(self, literal: str, use: Use, label: str) -> list[_Parts]:
        found = self._whole(literal, use, label) or self._in_pieces(literal, use, label)
        if not found:
            self._constant(literal, use)
            return [(literal,)]
        is_fixed = not literal or says(self.givens.wording, literal) or use == "control"
        is_fixed = is_fixed or (use == "choice" and bool(words_of(literal)) and words_of(literal) <= ROUTINE)
        return [*found, (literal,)] if is_fixed and use != "check" else found

    def _whole(self, literal: str, use: Use, label: str) -> list[_Parts]:
        def is_it(value: str | None) -> bool:
            return value is not None and (value == literal if use == "input" else bare(value) == bare(literal))

        values = self.usable(label)
        names = [name for name, value in values.items() if is_it(value)]
        if not names:
            dates = (name for name, value in values.items() if re.fullmatch(r"\d{4}-\d\d-\d\d", value))
            written = (f"format_date({name}, {pattern!r})" for name in dates for pattern in _DATE_PATTERNS)
            names = [source for source in written if is_it(value_of(self.givens.session, source))]
        return [(Expr(name),) for name in names]

    def _in_pieces(self, literal: str, use: Use, label: str) -> list[_Parts]:
        values = self.usable(label)
        if use == "address":
            encoded = {f"urlencode({name})": value_of(self.givens.session, f"urlencode({name})") for name in values}
            values = {name: value for name, value in encoded.items() if value}
        start = len(literal) - len(_path_of(literal)) if use == "address" else 0
        for value in sorted(set(filter(str.strip, values.values())), key=len, reverse=True):
            if found := re.compile(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])").search(literal, start):
                names: list[_Parts] = [(Expr(name),) for name in values if values[name] == value]
                left, right = literal[: found.start()], literal[found.end() :]
                before = [self._literal(left, use, "")] if left else []
                return _joined([*before, names, *([self._literal(right, use, "")] if right else [])])
        return []

    def _constant(self, literal: str, use: Use) -> None:
        given = words_of(self.givens.wording)
        own = words_of(_path_of(literal) if use == "address" else literal) - given
        if use == "input":
            self._require_given(literal)
        elif use == "check":
            if any(map(has_digit, own)):
                raise UnlearnableError(f"{quoted(literal)} holds a number that nothing explains")
        elif use == "address":
            slugs = [name for name, value in self.usable().items() if own and set() < words_of(value) <= own]
            for name in slugs:
                self.pin(name)
            for number in filter(has_digit, own):
                self._require_given(number)
        elif own - ROUTINE and use == "choice":
            for name in [name for name, value in self.givens.named.items() if own <= words_of(value)]:
                self.pin(name)

    def _require_given(self, literal: str) -> None:
        text = re.sub(r"^\W+|\W+$", "", literal)
        if not text or says(self.givens.wording, text):
            return
        sources = [name for name, value in self.givens.named.items() if says(value, text)]
        for name in sources:
            self.pin(name)
        if not sources and not says(self.givens.session.task, text):
            raise UnlearnableError(f"no variable explains {quoted(literal)}")
        self.needs_task = self.needs_task or not sources


def has_value(texts: Iterable[Text]) -> bool:
    return any(isinstance(part, Expr) for text in texts for part in text.parts)


def _path_of(address: str) -> str:
    host = urlsplit(address).netloc if re.match(r"https?://[\w.:-]+", address) else ""
    return address.partition(host)[2] if host else address


def _joined(ways: list[list[_Parts]]) -> list[_Parts]:
    joined: list[_Parts] = []
    for choice in product(*ways):
        joined.append(tuple(chain.from_iterable(choice)))
        if len(joined) > MOST_READINGS:
            raise UnlearnableError("too many of the values are the same")
    return joined


def _constants(tree: ast.expr) -> list[str]:
    """The texts and numbers of an expression that are data: not the names of fields, patterns or separators."""
    structural: set[ast.AST] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Dict):
            structural.update(filter(None, node.keys))
        elif isinstance(node, ast.Subscript) and isinstance(getattr(node.slice, "value", None), str):
            structural.add(node.slice)
        elif isinstance(node, ast.Call) and called(node)[0] not in ("concat", "contains", "startswith", "endswith"):
            options = [*called(node)[1][1:], *(keyword.value for keyword in node.keywords)]
            structural.update(option for option in options if isinstance(getattr(option, "value", None), str))
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in structural)
    is_computed = any(isinstance(node, ast.Name | ast.Call) for node in ast.walk(tree))
    found = [str(value) for value in constants if not (is_computed and value in _PLAIN_NUMBERS)]
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    if (not is_computed and not found) or (names and names <= {"true", "false", "null"}):
        raise UnlearnableError("the result was the model's own verdict")
    return found
