"""The grammar of `{...}`: a small part of Python's, read with `ast` and never compiled."""

import ast
import keyword
import re
import warnings
from functools import lru_cache
from typing import cast

from longtap.program import limits
from longtap.program.problems import LineError

CONSTANTS = {"true": True, "false": False, "yes": True, "no": False, "null": None, "none": None}

_ALLOWED = (
    ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.keyword, ast.Lambda, ast.arguments,
    ast.arg, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp,
    ast.comprehension, ast.IfExp, ast.BoolOp, ast.Compare, ast.BinOp, ast.UnaryOp, ast.JoinedStr, ast.FormattedValue,
    ast.boolop, ast.cmpop, ast.expr_context, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow,
    ast.Not, ast.USub, ast.UAdd,
)  # fmt: skip
_STRING = r"""(?:"(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?)"""
_KEYWORD_FIELD = re.compile(rf"{_STRING}|(?<=[\w\])])\.({'|'.join(keyword.kwlist)})\b")
_FORMATTED = re.compile(r"(.+):([<>^]?[+]?\d*,?(?:\.\d+)?[dfs%]?)")
_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_SLIPS = {r"(?<![=!<>])=(?!=)|===": "==", "&&": " and ", r"\|\|": " or ", "<>|!==|≠": "!=", "!(?!=)": "not "}


def is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)


@lru_cache(maxsize=4096)
def parse_expression(source: str) -> ast.expr:
    """Raises `LineError` for anything that is not an expression of the language."""
    if not source.strip():
        raise LineError("there is nothing between the braces (an empty list is {[]}, and {{ is a plain brace)")
    tree = read_expression(source)
    if tree is None:
        mended = source
        for slip, meant in _SLIPS.items():
            mended = re.sub(slip, meant, mended)
        suggestion = f"{{{' '.join(mended.split())}}}" if read_expression(mended) else None
        raise LineError(f"{{{source[:60]}}} is not an expression (a plain brace is written {{{{)", 0, suggestion)
    _vet(tree, 1)
    return tree


def read_expression(source: str) -> ast.expr | None:
    """The tree of the first reading that is well formed, whether or not the language allows all that is in it."""
    source = source.strip()
    readings = [source, source.translate(_STRAIGHT_QUOTES), source.replace('\\"', '"')]
    if re.match(rf"{_STRING}\s*:", source):
        readings.append(f"{{{source}}}")
    elif (formatted := _FORMATTED.fullmatch(source)) and formatted[2]:
        readings.append(f"format(({formatted[1]}), {formatted[2]!r})")
    for reading in dict.fromkeys(readings):
        # Tables have columns such as From and Class, which Python would not take after a dot.
        python = _KEYWORD_FIELD.sub(lambda found: f"[{found[1]!r}]" if found[1] else found[0], reading)
        if "#" in re.sub(_STRING, "", python):
            continue  # Python would drop the rest as a comment.
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(python, mode="eval").body
        except SyntaxError, ValueError, RecursionError, MemoryError:
            continue
    return None


def called(node: ast.Call) -> tuple[str, list[ast.expr]]:
    """The function's name and its arguments, the first of which may stand before a dot."""
    if isinstance(node.func, ast.Attribute):
        return node.func.attr, [node.func.value, *node.args]
    return cast(ast.Name, node.func).id, node.args


def bound_names(clause: ast.comprehension) -> list[str]:
    if isinstance(clause.target, ast.Name):
        return [clause.target.id]
    return [name.id for name in ast.walk(clause.target) if isinstance(name, ast.Name)]


def _vet(node: ast.AST, depth: int, parent: ast.AST | None = None) -> None:
    if depth > limits.EXPRESSION_DEPTH:
        raise LineError(f"an expression may nest at most {limits.EXPRESSION_DEPTH} deep")
    if fault := _fault(node, parent):
        raise LineError(fault)
    for child in ast.iter_child_nodes(node):
        _vet(child, depth + 1, node)


def _fault(node: ast.AST, parent: ast.AST | None) -> str | None:
    match node:
        case ast.Constant(value) if not isinstance(value, str | int | float | None):
            return "a value is text, a number, true, false, a list or a record"
        case ast.Attribute(attr=name) if name.startswith("__"):
            return f"an expression cannot reach {name}"
        case ast.Call(function) if not isinstance(function, ast.Name | ast.Attribute):
            return "only a function can be called, by its name"
        case ast.Call(ast.Attribute(ast.Constant(str()), "format")):
            return 'text has no format method; put values straight into quotes, as in "Hello, {name}"'
        case ast.keyword(arg=None):
            return "an expression cannot unpack with **"
        case ast.Dict(keys) if None in keys:
            return "an expression cannot unpack with **; join two records with +"
        case ast.Lambda(arguments):
            as_key = isinstance(parent, ast.keyword) and parent.arg == "key"
            if not as_key or len(arguments.args) != 1 or len(list(ast.iter_child_nodes(arguments))) != 1:
                return "lambda may only be a sort key, as in sorted(rows, key=lambda row: row.name)"
        case ast.comprehension(target):
            names = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
            if not all(isinstance(name, ast.Name) for name in names):
                return "`for` takes a name, or names with commas between them"
        case _ if not isinstance(node, _ALLOWED):
            return f"an expression cannot use Python's {type(node).__name__}"
    return None
