"""The dice of an edited action: those that it keeps, and its new ones."""

from collections.abc import Sequence
from itertools import islice

from rollbook.dice.drawn import DrawnDice
from rollbook.dice.roles import DiceByRole, is_in_part
from rollbook.game.rewinds.edits import Edit
from rollbook.game.rewinds.timeline import Played, dice_by_role
from rollbook_schemas.events import Die, Roll
from rollbook_schemas.rewinds import Ruled


def dice_by_action(ruled: Ruled, roll: Roll) -> dict[int, Roll]:
    """Which of a rewind's own dice went to which action."""
    if not ruled.edits:
        return {ruled.target: roll}
    dice = iter(roll.dice)
    return {each.target: Roll(roll.source, tuple(islice(dice, each.new_dice))) for each in ruled.edits if each.new_dice}


def dice_for_move(played: Played, edit: Edit, fresh: DrawnDice | None) -> DiceByRole:
    """The dice of an action that has spare ones. It keeps all that it had, but for those that a reroll replaces."""
    kept, part = dice_by_role(edit.version), edit.new_dice.part if edit.new_dice else None
    if edit.new_dice and not edit.new_command:
        kept = tuple(die for die in kept if part and not is_in_part(die.role, part))
    source = edit.version.roll.source if edit.version.roll else "server"
    return DiceByRole(fresh, played.nonce, kept, source, part, is_for_ruling=True)


class DiceFromStream(DrawnDice):
    """One edit's part of the dice that its rewind draws."""

    def __init__(self, whole: DrawnDice) -> None:
        super().__init__(whole.source)
        self._whole = whole

    def draw(self, sides: int) -> int:
        return self._whole.roll(sides)


class KeptThenFresh(DrawnDice):
    """Each die is the next `kept` one that has its sides, or else a `fresh` one."""

    def __init__(self, kept: Roll | None, fresh: DrawnDice) -> None:
        super().__init__("server")
        self._kept_source, self._fresh = kept.source if kept else "server", fresh
        self._unused = list(kept.dice if kept else ())

    @property
    def dropped(self) -> Sequence[Die]:
        return self._unused

    def draw(self, sides: int) -> int:
        if die := next((each for each in self._unused if each.sides == sides), None):
            self._unused.remove(die)
        if (self._kept_source if die else self._fresh.source) == "table":
            self.source = "table"
        return die.face if die else self._fresh.roll(sides)

    def finish(self) -> Roll | None:
        self._fresh.finish()
        return super().finish()
