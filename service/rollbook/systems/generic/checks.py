"""Formulas that read a character's sheet."""

from collections.abc import Iterator, Sequence

from rollbook.systems import Dice, Fact
from rollbook.systems.formulas import formula_for
from rollbook.systems.generic.sheets import GenericScene
from rollbook_schemas import generic
from rollbook_schemas.generic import Band


def check(scene: GenericScene, command: generic.Check, dice: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    formula, modifiers = formula_for(scene, character, command.notation, command.dialect)
    rolled, label, against = formula.roll(dice), command.label or formula.label, command.against

    if against is None:
        outcome = _band(rolled.total, scene.options.bands if command.bands is None else command.bands)
        judged = f", {outcome}" if outcome else ""
    else:
        outcome = "success" if (rolled.total <= against if command.under else rolled.total >= against) else "failure"
        judged = f" against {against}{' or under' if command.under else ''}, {outcome}"
    total = f"{rolled.total}{' (rounded)' if rolled.rounded else ''}"
    result = (rolled.terms, rolled.total, rolled.exact)
    yield character.fact(
        generic.CheckRolled(command.notation, formula.text, modifiers, *result, label, against, command.under, outcome),
        f"rolls{f' for {label}' if label else ''}: {rolled.text} = {total}{judged}",
    )


def _band(total: int, bands: Sequence[Band]) -> str | None:
    reached = {band.at_least: band.outcome for band in bands if band.at_least is not None and total >= band.at_least}
    return reached[max(reached)] if reached else next((band.outcome for band in bands if band.at_least is None), None)
