"""One `roll` step: its dice, what is added to them, and the words that show it all."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rollbook.dice import Dice, Formula, Rolled
from rollbook.dice.branches import Branch
from rollbook.dice.roles import DiceByRole
from rollbook.systems.generic.moves.expressions import within_bounds
from rollbook_schemas.generic import MoveRoll
from rollbook_schemas.play import Modifier

_NEGATIVE_FIRST = re.compile(r"^\(-([^()]*)\)")


class Addend(NamedTuple):
    """A formula that is added to a roll. A condition's has its name."""

    formula: Formula
    name: str
    is_condition: bool = False


class Result(NamedTuple):
    roll: MoveRoll
    faces: tuple[int, ...]
    words: str


def roll(
    name: str, main: Formula, addends: Sequence[Addend], dice: DiceByRole, role: str, *, for_faces: bool
) -> Result:
    """Rolls the main formula in this role, and then each addend. Those of a test have the role `bonus`."""
    first_die = len(dice.used)
    natural = main.roll(_dice_for(main, dice, role, for_faces=for_faces))
    words, terms, modifiers = natural.text, list(natural.terms), []
    for addend in addends:
        rolled = addend.formula.roll(_dice_for(addend.formula, dice, "bonus" if role == "test" else role))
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


def _dice_for(formula: Formula, dice: DiceByRole, role: str, *, for_faces: bool = False) -> Dice:
    """While odds are counted, a formula falls as a whole, or as a pool if its single dice matter."""
    if not isinstance(dice.fresh, Branch):
        return dice.of(role)
    if not for_faces:
        return dice.fresh
    return dice.fresh.pool_for(formula.expression) or dice.of(role)


def _added(rolled: Rolled) -> str:
    text = _NEGATIVE_FIRST.sub(r"-\1", rolled.text)
    return f" - {text[1:]}" if text.startswith("-") else f" + {text}"
