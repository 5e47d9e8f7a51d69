"""Formulas that read a character's sheet, such as `1d20 + @dex`."""

from typing import Any

from rollbook.dice import Formula, read
from rollbook.errors import did_you_mean
from rollbook.systems.names import normalized
from rollbook.systems.rulebook import Character, Scene
from rollbook_schemas.notation import Dialect
from rollbook_schemas.play import Modifier


def formula_for(
    scene: Scene[Any, Any, Any], character: Character[Any], notation: str, dialect: Dialect | None
) -> tuple[Formula, tuple[Modifier, ...]]:
    """A formula with the character's numbers in it, and those numbers."""
    numbers = scene.numbers(character)
    by_name, used = {normalized(each.source): each for each in numbers}, {}

    def value_of(name: str) -> int:
        if not (number := by_name.get(normalized(name))):
            nearest = did_you_mean(name, (each.source for each in numbers))
            raise character.refusal(f"has no stat or track '{name}'.{nearest}")
        used[number.source] = number
        return number.value

    formula = read(notation, dialect or scene.dialect, values=value_of)
    scene.hide(formula.visibility)
    return formula, tuple(used.values())
