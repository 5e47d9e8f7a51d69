"""Holds a tabletop's total against its formula, on the dice that the tabletop rolled.

A tabletop does not always report a formula as it was typed, nor its dice in the order of the text. So a formula has a
few readings, and the roll agrees if one of them gives its total.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from rollbook.dice.expression import Brackets, Chain, DiceTerm, Expression, Labelled, Number, Pool
from rollbook.dice.formula import Formula, Rolled
from rollbook.dice.mistakes import Mistake
from rollbook.dice.reader import read
from rollbook.dice.tray import Tray
from rollbook.errors import Refusal
from rollbook_schemas.notation import Dialect
from rollbook_schemas.reported import Checked, ReportedDie, ReportRoll

_CLOSE_ENOUGH = Decimal("0.000001")  # tabletops work in floats
_ADVANTAGE = re.compile(r"\b(?P<count>\d+)(?P<die>d\d+)(?P<before>[a-z\d<>=]*?)(?P<word>adv|dis)(?P<extra>\d*)", re.I)
_PERSISTENT = re.compile(r"\b(persistent|bleed)\b")


class Reading(NamedTuple):
    """Rollbook's reading of a reported roll, and how the two compare."""

    checked: Checked
    formula: Formula | None = None
    ours: Rolled | None = None
    """What the formula gives on the reported dice, if it fits them."""


def compare(roll: ReportRoll, dialect: Dialect | None) -> Reading:
    try:
        as_written = read(roll.formula, dialect)
    except Refusal:
        return Reading("unread")
    nearest = Reading("differs", as_written)
    for formula in _formulas(as_written, roll.formula, dialect):
        for dice in _orders(formula, roll, dialect):
            if not (ours := _rolled_with(formula, dice)):
                continue
            if _agree(ours, roll):
                return Reading("agrees", formula, ours)
            if not nearest.ours:
                nearest = Reading("differs", formula, ours)
    return Reading("unread") if _is_for_display(as_written, roll.formula, dialect) else nearest


def _formulas(as_written: Formula, text: str, dialect: Dialect | None) -> Iterator[Formula]:
    yield as_written
    for respell in (_without_extra_dice, _as_a_keep):
        if (respelt := _ADVANTAGE.sub(respell, text)) != text:
            with suppress(Refusal):
                yield read(respelt, dialect)
    match as_written.expression:
        case Pool(members=members, modifiers=()) if dialect == "foundry":
            has_fractions = as_written.rounding is not None
            for is_newer_release in (False, True):
                yield replace(as_written, expression=_as_pf2e_damage(members, has_fractions, is_newer_release))


def _without_extra_dice(term: re.Match[str]) -> str:
    """A term as it was typed. Once dnd5e has rolled `1d20adv`, it reports `2d20adv`."""
    count, left_over = divmod(int(term["count"]), 1 + int(term["extra"] or 1))
    return term[0] if left_over else f"{count}{term[0].removeprefix(term['count'])}"


def _as_a_keep(term: re.Match[str]) -> str:
    """Some releases of dnd5e choose the die first, and reroll only that one."""
    if int(term["count"]) != 1 + int(term["extra"] or 1):
        return term[0]
    return f"{term['count']}{term['die']}{'kh1' if term['word'].lower() == 'adv' else 'kl1'}{term['before']}"


def _as_pf2e_damage(parts: Sequence[Expression], has_fractions: bool, is_newer_release: bool) -> Expression:
    """pf2e's damage is a pool with a part for each kind. Persistent damage counts as 0, and a hit does at least 1.

    In newer releases, no part counts as less than 0.
    """
    zero, one = Number(0, "0"), Number(1, "1")
    counted: list[Expression] = []
    for part in parts:
        if _is_persistent(part):
            counted.append(Chain(zero, (("*", part),)))
        else:
            whole = Brackets(part, "floor") if has_fractions else part
            counted.append(Pool.extreme("max", [zero, whole]) if is_newer_release else whole)
    total = Chain(counted[0], tuple(("+", part) for part in counted[1:]))
    return total if all(map(_is_persistent, parts)) else Pool.extreme("max", [one, total])


def _is_persistent(part: Expression) -> bool:
    return isinstance(part, Labelled) and bool(_PERSISTENT.search(part.label))


def _is_for_display(formula: Formula, text: str, dialect: Dialect | None) -> bool:
    """Whether it is text such as pf2e's `1d6 persistent fire`. No formula that Foundry rolls ends in bare words."""
    ends_in_words = formula.label is not None and "#" not in text and text.rstrip()[-1].isalpha()
    return dialect == "foundry" and ends_in_words and formula.visibility == "public"


class _BySides:
    """Reported dice. Tabletops list them in orders of their own, so each draw takes the next with those sides."""

    def __init__(self, dice: Iterable[ReportedDie]) -> None:
        self.left: defaultdict[int, deque[ReportedDie]] = defaultdict(deque)
        self.taken: list[ReportedDie] = []
        for die in dice:
            self.left[die.sides].append(die)

    def roll(self, sides: int) -> int:
        if not self.left[sides]:
            raise Refusal("No such die was reported.")
        self.taken.append(self.left[sides].popleft())
        return self.taken[-1].face

    @property
    def are_used_up(self) -> bool:
        return not any(self.left.values())


def _orders(formula: Formula, roll: ReportRoll, dialect: Dialect | None) -> Iterator[Sequence[ReportedDie]]:
    """The dice as they are listed; then, since Foundry may list those in brackets first, in the order of the text."""
    yield roll.dice
    if dialect != "foundry" or "(" not in roll.formula:
        return

    def depth(term: DiceTerm) -> int:
        return roll.formula.count("(", 0, term.position) - roll.formula.count(")", 0, term.position)

    dice = _BySides(roll.dice)
    of_term: dict[int, list[ReportedDie]] = {}  # by its position
    try:
        for term in sorted(formula.terms, key=depth, reverse=True):
            dice.taken = of_term[term.position] = []
            term.throw(Tray(dice))
    except (Refusal, Mistake):
        return
    if dice.are_used_up:
        yield [die for term in formula.terms for die in of_term[term.position]]


def _rolled_with(formula: Formula, reported: Iterable[ReportedDie]) -> Rolled | None:
    dice = _BySides(reported)
    try:
        rolled = formula.roll(dice)
    except Refusal:
        return None
    return rolled if dice.are_used_up else None


def _agree(ours: Rolled, theirs: ReportRoll) -> bool:
    if not theirs.exact:
        return ours.total == theirs.total
    last_place = Decimal(10) ** -len(theirs.exact.partition(".")[2]) if ours.exact else 0
    return abs(Decimal(ours.exact or ours.total) - Decimal(theirs.exact)) < max(last_place, _CLOSE_ENOUGH)
