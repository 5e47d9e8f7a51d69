"""The expressions of a game's definition, such as `@total >= @target.ac`: whole numbers, with no dice and no loops.

Python's parser reads one. Only the forms below are taken from its tree, each as a small function of a `Scope`.
"""

import ast
import operator
import re
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from rollbook.errors import did_you_mean
from rollbook.systems.generic.moves.scope import Fault, Names, Scope
from rollbook.systems.names import normalized
from rollbook_schemas.games import LARGEST

MOST_PARTS = 100

Compiled = Callable[[Scope], int]

_TEXT_OR_NAME = re.compile(r"""('[^']*'|"[^"]*")|@\{([^{}]*)\}|@([^\s()+\-*/%<>=!,'"@{}]+)|([A-Z]+)""")
_AS_TYPED = str.maketrans(
    {"\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u2212": "-", "\u00d7": "*", "\n": " ", "\r": " "}
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
)
_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    # A move that has drawn its dice must not fail, so dividing by 0 gives 0.
    ast.Div: lambda left, right: left // right if right else 0,
    ast.Mod: lambda left, right: left % right if right else 0,
}
_COMPARISONS: dict[type, Callable[[int, int], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS = ("min", "max", "abs", "has", "target_has", "natural", "highest", "lowest", "count")


def within_bounds(number: int) -> int:
    return max(-LARGEST, min(number, LARGEST))


def compiled(source: int | str, names: Names) -> Compiled:
    """The expression as a function. True is 1 and false is 0. It raises a `Fault` for one that can't be read."""
    if isinstance(source, int):
        return lambda _scope: source
    references: dict[str, str] = {}

    def as_identifier(found: re.Match[str]) -> str:
        if found[1] or found[4]:
            return found[1] or found[4].lower()
        references[identifier := f"_{len(references)}"] = found[2] or found[3] or ""
        return f" {identifier} "

    text = _TEXT_OR_NAME.sub(as_identifier, unicodedata.normalize("NFKC", source).translate(_AS_TYPED))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Fault(f"`{source}` can't be read.{_hint(text)}") from None
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MOST_PARTS:
        raise Fault(f"it has more than {MOST_PARTS} parts. Give some of it a name with a `let` step.")
    return _Compiler(names, references).number(tree)


def _hint(text: str) -> str:
    if re.search(r"\b\d*d\d+", text, re.IGNORECASE):
        return " Dice go into a `roll` step, whose total this can then read."
    if re.search(r"(?<![<>=!])=(?!=)", text):
        return " Write `==` to compare."
    if re.search(r"&&|\|\||!(?!=)", text):
        return " Write `and`, `or` and `not`."
    return " A name with a space in it goes in braces, as in `@{temp hp}`."


def _both(left: Compiled, right: Compiled) -> Compiled:
    return lambda scope: 1 if left(scope) and right(scope) else 0


def _either(left: Compiled, right: Compiled) -> Compiled:
    return lambda scope: 1 if left(scope) or right(scope) else 0


class _Compiler:
    def __init__(self, names: Names, references: dict[str, str]) -> None:
        self._names, self._references = names, references

    def number(self, node: ast.expr) -> Compiled:
        match node:
            case ast.Constant(value=int(value)) if abs(value) <= LARGEST:
                return lambda _scope: int(value)
            case ast.Name():
                return self._names.number(self._reference(node))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                inner = self.number(operand)
                return lambda scope: -inner(scope)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self.number(operand)
                return lambda scope: int(not inner(scope))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.number(operand)
            case ast.BinOp(op=sign) if type(sign) in _ARITHMETIC:
                work_out, left, right = _ARITHMETIC[type(sign)], self.number(node.left), self.number(node.right)
                return lambda scope: within_bounds(work_out(left(scope), right(scope)))
            case ast.BoolOp(op=sign, values=values):
                return reduce(_both if isinstance(sign, ast.And) else _either, self._numbers(values))
            case ast.IfExp(test=test, body=body, orelse=orelse):
                condition, then, otherwise = self._numbers([test, body, orelse])
                return lambda scope: then(scope) if condition(scope) else otherwise(scope)
            case ast.Compare():
                return self._comparison(node)
            case ast.Call(func=ast.Name(id=function), args=arguments, keywords=[]):
                return self._call(function, arguments)
            case ast.Constant(value=str(text)):
                raise Fault(f"the text '{text}' is no number. Compare with it, as in `@outcome == '{text}'`.")
        raise Fault(f"only whole numbers up to {LARGEST:,}, names, + - * / %, comparisons and `if` can be used here.")

    def _numbers(self, nodes: Sequence[ast.expr]) -> list[Compiled]:
        return [self.number(node) for node in nodes]

    def _reference(self, node: ast.expr) -> str:
        if isinstance(node, ast.Name) and node.id in self._references:
            return self._references[node.id]
        word = node.id if isinstance(node, ast.Name) else "a name"
        raise Fault(f"`{word}` needs an @ in front to be a name, or quotes around it to be text.")

    def _comparison(self, node: ast.Compare) -> Compiled:
        [sign, *_], [right, *_] = node.ops, node.comparators
        texts = [each.value for each in getattr(right, "elts", [right]) if isinstance(each, ast.Constant)]
        if texts and len(node.ops) == 1 and all(isinstance(text, str) for text in texts):
            if not isinstance(sign, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
                raise Fault("text can be compared only with ==, !=, `in` and `not in`.")
            read = self._names.text(self._reference(node.left), compared_with=list(map(str, texts)))
            wanted, is_among = {normalized(str(text)) for text in texts}, isinstance(sign, ast.Eq | ast.In)
            return lambda scope: int((normalized(read(scope)) in wanted) == is_among)
        if not all(type(each) in _COMPARISONS for each in node.ops):
            raise Fault("numbers can be compared only with ==, !=, <, <=, > and >=.")
        signs, parts = [_COMPARISONS[type(each)] for each in node.ops], self._numbers([node.left, *node.comparators])
        if len(signs) == 1:
            [compare], [first, second] = signs, parts
            return lambda scope: int(compare(first(scope), second(scope)))

        def holds(scope: Scope) -> int:
            values = [part(scope) for part in parts]
            return int(all(map(operator.call, signs, values, values[1:])))

        return holds

    def _call(self, function: str, arguments: list[Any]) -> Compiled:
        match function, arguments:
            case "min" | "max", [_, _, *_]:
                pick, parts = min if function == "min" else max, self._numbers(arguments)
                return lambda scope: pick(part(scope) for part in parts)
            case "abs", [argument]:
                inner = self.number(argument)
                return lambda scope: abs(inner(scope))
            case "has" | "target_has", [ast.Constant(value=str(condition))]:
                return self._names.condition(condition, of_target=function == "target_has")
            case "natural", [roll]:
                read = self._names.roll(self._reference(roll), for_faces=False)
                return lambda scope: read(scope).natural
            case "highest" | "lowest", [roll]:
                read, end = self._names.roll(self._reference(roll)), max if function == "highest" else min
                return lambda scope: end(read(scope).faces, default=0)
            case "count", [roll, face]:
                read, wanted = self._names.roll(self._reference(roll)), self.number(face)
                return lambda scope: read(scope).faces.count(wanted(scope))
        if function in _FUNCTIONS:
            raise Fault(
                f"`{function}` is given the wrong things. These work: min(1, 2), max(1, 2), abs(-1), has('prone'), "
                "target_has('prone'), natural(@roll), highest(@roll), lowest(@roll) and count(@roll, 6)."
            )
        hint = " Dividing rounds down by itself." if function == "floor" else did_you_mean(function, _FUNCTIONS)
        raise Fault(f"there is no function `{function}`.{hint}")
