"""Formulas whose dice are rolled more than once, as for advantage or a critical hit."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from typing import Any

from rollbook.dice.expression import Brackets, Chain, DiceTerm, Expression, Pool
from rollbook.dice.formula import Formula
from rollbook.dice.modifiers import Rank, Select


@lru_cache(maxsize=512)
def best_of_two(formula: Formula, *, highest: bool) -> Formula:
    """The higher or the lower of two rolls of the formula."""
    once = formula.expression
    if isinstance(once, DiceTerm) and once.count == 1 and not once.modifiers:
        twice: Expression = replace(once, count=2, modifiers=(Select("keep", (Rank(highest=highest, count=1),)),))
    else:
        twice = Pool.extreme("max" if highest else "min", (once, once))
    return replace(formula, expression=twice, text=str(twice))


@lru_cache(maxsize=512)
def with_dice_repeated(formula: Formula, times: int) -> Formula:
    """The formula with each of its dice rolled so many times, and its other numbers counted once."""

    def repeated(term: DiceTerm) -> Expression:
        if not term.modifiers:
            return replace(term, count=term.count * times)
        return Brackets(Chain(term, (("+", term),) * (times - 1)))  # what it keeps or drops goes for each roll alone

    expression = _with_terms(formula.expression, repeated)
    return replace(formula, expression=expression, text=str(expression))


@lru_cache(maxsize=512)
def dice_in(formula: Formula) -> int:
    """How many dice the formula draws before any explodes or is rerolled."""
    counts = []

    def note(term: DiceTerm) -> Expression:
        counts.append(term.drawn_at_first)
        return term

    _with_terms(formula.expression, note)
    return sum(counts)


def _with_terms(part: Any, change: Callable[[DiceTerm], Expression]) -> Any:
    if isinstance(part, DiceTerm):
        return change(part)
    if type(part) is tuple:
        return tuple(_with_terms(each, change) for each in part)
    if is_dataclass(part) and not isinstance(part, type):
        return replace(part, **{each.name: _with_terms(getattr(part, each.name), change) for each in fields(part)})
    return part
