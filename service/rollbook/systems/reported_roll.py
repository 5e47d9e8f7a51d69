"""A roll that a tabletop made itself. It is logged as reported, and held against our own reading of its formula."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from rollbook.dice.reported import compare
from rollbook.systems import Action, Code, Dice, Fact, Refusal, Scene
from rollbook.systems.free_roll import roller_of
from rollbook_schemas.reported import LARGEST_TOTAL, ReportRoll, RollReported

AnyScene = Scene[Any, Any, Any]


def report(scene: AnyScene, command: ReportRoll, dice: Dice) -> Iterator[Fact]:
    roller = roller_of(scene, command)
    if any(dice.roll(die.sides) != die.face for die in command.dice):
        raise Refusal("The action would need other dice than those that fell.")
    checked, formula, ours = compare(command, command.dialect or scene.dialect)
    scene.hide(formula.visibility if formula else "public")

    label, total = command.label or (formula.label if formula else None), command.exact or command.total
    if ours and checked == "agrees":
        arithmetic = f"{ours.text} = {total}"
    else:
        faces = f" ({', '.join(f'd{die.sides}: {die.face}' for die in command.dice)})" if command.dice else ""
        arithmetic = f"{command.formula}{faces} = {total}"
    if checked == "differs":
        reading = f"gives {ours.exact or ours.total}" if ours else "does not fit those dice"
        arithmetic += f", which differs from Rollbook's reading: the formula {reading}"

    reading_of_ours = (ours.total, ours.terms) if ours else (None, ())
    data = RollReported(command.formula, command.total, checked, command.exact, label, *reading_of_ours)
    words = f"rolls{f' for {label}' if label else ''}: {arithmetic}"
    yield roller.fact(data, words) if roller else Fact(data, f"{scene.caller} {words}")


def rolled_again(scene: AnyScene, command: ReportRoll, dice: Dice) -> dict[str, Any]:
    if not (formula := compare(command, command.dialect or scene.dialect).formula):
        raise Refusal("Rollbook can't read this roll's formula, so it can't roll it again.", Code.invalid_target)
    noting = _Noting(dice)
    rolled = formula.roll(noting)
    total = math.floor(Decimal(rolled.exact or rolled.total))
    if abs(total) > LARGEST_TOTAL:
        raise Refusal(f"A reported total can't lie more than {LARGEST_TOTAL:,} from 0.")
    return {"dice": noting.fallen, "total": total, "exact": rolled.exact}


class _Noting:
    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.fallen: list[dict[str, int]] = []

    def roll(self, sides: int) -> int:
        self.fallen.append({"sides": sides, "face": self._dice.roll(sides)})
        return self.fallen[-1]["face"]


def _without_old_fraction(_command: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A new total takes the old one's fraction away."""
    return {"exact": None} | changes if "total" in changes else changes


REPORTED_ROLL = Action(
    "reported-rolls",
    ReportRoll,
    report,
    recheck=roller_of,
    faces_of=lambda command: [die.face for die in command.dice],
    rolled_again=rolled_again,
    complete_changes=_without_old_fraction,
)
