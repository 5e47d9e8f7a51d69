"""One `roll` step: its dice, what is added to them, and the words that show it all."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from rollbook.dice import Dice, Formula, Rolled
from rollbook.dice.branches import Branch
from rollbook.dice.drawn import GivenFaces
from rollbook.dice.roles import DiceByRole
from rollbook.systems.generic.moves.expressions import within_bounds
from rollbook_schemas.generic import MoveRoll
from rollbook_schemas.play import Modifier

_NEGATIVE_FIRST = re.compile(r"^\((-[^()]*)\)")


class Addend(Struct, frozen=True):
    """One of a roll's formulas. The first is its `dice`, and the others are added to that."""

    formula: Formula
    name: str
    is_condition: bool = False
    most_typed: int | None = None  # of its dice, if a secret may bear on how many it has


class Result(Struct, frozen=True):
    """One roll of a move, with its faces and its words for the log."""

    roll: MoveRoll
    faces: tuple[int, ...]
    words: str


def counting_as_zero(name: str, why: str) -> Result:
    """A roll that can't be made. To refuse the move for it would let a player throw back the dice drawn so far."""
    return Result(MoveRoll(name, 0, 0), (), f"0, since it can't be rolled ({why.rstrip('.')})")


def roll(name: str, formulas: Sequence[Addend], dice: DiceByRole, role: str, *, for_faces: bool) -> Result:
    """Rolls the first formula in this role, and then the others. Those of a test have the role `bonus`."""
    first_die, (main, *addends) = len(dice.used), formulas
    natural = _rolled(main, dice, role, for_faces=for_faces)
    words, terms, modifiers = natural.text, list(natural.terms), []
    for addend in addends:
        rolled = _rolled(addend, dice, "bonus" if role == "test" else role)
        if rolled.total or rolled.text != "0":
            words += _added(rolled) + (f" {addend.name}" if addend.is_condition else "")
            terms += rolled.terms
            modifiers.append(Modifier(addend.name, within_bounds(rolled.total)))
    total = within_bounds(natural.total + sum(each.value for each in modifiers))
    if words != str(total):
        words += f" = {total}"
    if spare := [f"the {die.face} on a d{die.sides}" for die in dice.used[first_die:] if die.spare]:
        words += f" (spare {'die' if len(spare) == 1 else 'dice'}: {', '.join(spare)})"
    faces = tuple(die.face for term in natural.terms for die in term.dice if die.fate != "rerolled")
    return Result(MoveRoll(name, within_bounds(natural.total), total, tuple(terms), tuple(modifiers)), faces, words)


def _rolled(addend: Addend, dice: DiceByRole, role: str, *, for_faces: bool = False) -> Rolled:
    if not addend.formula.terms:
        return _without_dice(addend.formula)
    return addend.formula.roll(_dice_for(addend, dice, role, for_faces=for_faces))


@lru_cache(maxsize=1024)
def _without_dice(formula: Formula) -> Rolled:
    return formula.roll(GivenFaces(()))


def _dice_for(addend: Addend, dice: DiceByRole, role: str, *, for_faces: bool) -> Dice:
    """While odds are counted, a formula falls as a whole, or as a pool if its single dice matter."""
    if not isinstance(dice.fresh, Branch):
        return dice.of(role, addend.most_typed)
    if not for_faces:
        return dice.fresh
    return dice.fresh.pool_for(addend.formula.expression) or dice.of(role)


def _added(rolled: Rolled) -> str:
    text = _NEGATIVE_FIRST.sub(lambda found: found[1], rolled.text)
    return f" - {text[1:]}" if text.startswith("-") else f" + {text}"
