"""A formula that no rule judges, which can be rolled in any system."""

from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from msgspec import UNSET

from rollbook.dice import read
from rollbook.systems import Action, Character, Dice, Fact, Scene
from rollbook.systems.formulas import formula_for
from rollbook_schemas.commands import RollDice
from rollbook_schemas.events import DiceRolled
from rollbook_schemas.reported import ReportRoll


def roller_of(scene: Scene[Any, Any, Any], command: RollDice | ReportRoll) -> Character[Any] | None:
    return scene.character(command.character) if command.character else None


def _may_read_sheet(command: RollDice) -> bool:
    return bool(command.character) and "@" in normalize("NFKC", command.notation)


def roll(scene: Scene[Any, Any, Any], command: RollDice, dice: Dice) -> Iterator[Fact]:
    roller = roller_of(scene, command)
    if roller and _may_read_sheet(command):
        formula, modifiers = formula_for(scene, roller, command.notation, command.dialect)
    else:
        formula, modifiers = read(command.notation, command.dialect or scene.dialect), ()
        scene.hide(formula.visibility)
    rolled, label = formula.roll(dice), command.label or formula.label

    result = (rolled.total, rolled.rounded, rolled.terms, rolled.exact, modifiers or UNSET)
    data = DiceRolled(command.notation, formula.text, label, *result)
    words = f"rolls for {label}" if label else "rolls"
    words += f": {rolled.text} = {rolled.total}{' (rounded)' if rolled.rounded else ''}"
    yield roller.fact(data, words) if roller else Fact(data, f"{scene.caller} {words}")


def recheck(scene: Scene[Any, Any, Any], command: RollDice) -> bool:
    roller_of(scene, command)
    return not _may_read_sheet(command)


FREE_ROLL = Action("rolls", RollDice, roll, recheck=recheck)
