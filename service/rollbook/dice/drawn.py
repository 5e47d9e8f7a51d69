"""Dice that remember how they fell, so that an action can record them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

from rollbook.errors import Code, Refusal
from rollbook_schemas.events import Die, Roll

MOST_EXTREME_DICE = 100  # then other faces, or a die that explodes or is rerolled would never stop


class DrawnDice(ABC):
    """A source of faces that remembers each die that it gave."""

    def __init__(self, source: Literal["server", "table"]) -> None:
        self.source = source
        self.fallen: list[Die] = []

    def roll(self, sides: int) -> int:
        face = self.draw(sides)
        self.fallen.append(Die(sides, face))
        return face

    @abstractmethod
    def draw(self, sides: int) -> int: ...

    def finish(self) -> Roll | None:
        """The dice that fell, once the action needs no more."""
        return Roll(self.source, tuple(self.fallen)) if self.fallen else None


class GivenFaces(DrawnDice):
    """Dice that were rolled elsewhere."""

    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__("table")
        self._faces = faces

    @property
    def left_over(self) -> Sequence[int]:
        return self._faces[len(self.fallen) :]

    def draw(self, sides: int) -> int:
        place = len(self.fallen)
        if place == len(self._faces):
            raise self._refusal(f"has {place}, but the action needs more dice: the next is a d{sides}")
        if not 1 <= self._faces[place] <= sides:
            raise self._refusal(f"gives {self._faces[place]} for die {place + 1}, which is a d{sides}")
        return self._faces[place]

    def finish(self) -> Roll | None:
        if len(self.fallen) < len(self._faces):
            raise self._refusal(f"has {len(self._faces)}, but the action rolls {len(self.fallen) or 'no'} dice")
        return super().finish()

    @staticmethod
    def _refusal(fault: str) -> Refusal:
        return Refusal(f"`faces` {fault}.", Code.invalid_faces, field="faces")


class AsTheyFell(DrawnDice):
    """An earlier action's dice, for judging it again. They serve only for the same dice in the same order."""

    def __init__(self, roll: Roll | None) -> None:
        super().__init__(roll.source if roll else "server")
        self._dice = roll.dice if roll else ()

    def draw(self, sides: int) -> int:
        place = len(self.fallen)
        if place == len(self._dice) or self._dice[place].sides != sides:
            raise self._refusal()
        return self._dice[place].face

    def finish(self) -> Roll | None:
        if len(self.fallen) < len(self._dice):
            raise self._refusal()
        return super().finish()

    @staticmethod
    def _refusal() -> Refusal:
        return Refusal("The action would need other dice than those that fell.")


class ExtremeFaces(DrawnDice):
    """Every die at its lowest face, or at its highest."""

    def __init__(self, *, highest: bool) -> None:
        super().__init__("server")
        self._highest = highest

    def draw(self, sides: int) -> int:
        if len(self.fallen) >= MOST_EXTREME_DICE:
            return 1 + len(self.fallen) % sides
        return sides if self._highest else 1
