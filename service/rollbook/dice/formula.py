"""A formula that has been read, and what comes of rolling it."""

import math
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from rollbook.dice.expression import DiceTerm, Expression
from rollbook.dice.limits import MAX_DECIMAL_PLACES, MAX_TOTAL
from rollbook.dice.mistakes import Mistake
from rollbook.dice.source import Dice
from rollbook.dice.tray import Exact, Tray
from rollbook.errors import Code, Refusal
from rollbook_schemas.fields import Visibility
from rollbook_schemas.notation import RolledTerm

Rounding = Literal["rounded down", "cut toward zero"]


class Rolled(Struct, frozen=True):
    """What a formula came to."""

    total: int
    rounded: bool
    terms: tuple[RolledTerm, ...]
    text: str
    """The arithmetic for a log line, without its total."""
    exact: str | None = None
    """The total before rounding, as decimal text, if it was fractional."""


class WholeTotals:
    """Dice that are asked for a formula's value, and may give one without rolling its dice."""

    def value_of(self, expression: Expression) -> Exact | None:
        raise NotImplementedError


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Formula:
    """A formula that has been read. It equals only itself, so that a cache need not go through its parts."""

    expression: Expression
    terms: tuple[DiceTerm, ...] = ()
    """Its dice, in the order of the text."""
    position: int
    """Where the arithmetic starts in the text as typed."""
    text: str
    """The formula as understood, without its wrapper or trailing label."""
    plain: bool
    """Whether `text` is in plain notation. The few formulas that have no plain spelling stay as typed."""
    label: str | None
    visibility: Visibility
    rounding: Rounding | None
    """What becomes of a fractional total, if there may be one."""

    @property
    def reading(self) -> str:
        """How it reads, in English."""
        return self.expression.describe() + (f", with any fraction {self.rounding}" if self.rounding else "")

    def roll(self, dice: Dice) -> Rolled:
        tray = Tray(dice)
        try:
            value = dice.value_of(self.expression) if isinstance(dice, WholeTotals) else None
            exact, text = self.expression.roll(tray) if value is None else (value, self.text)
            total = self.total_of(exact)
        except Mistake as mistake:
            raise Refusal(str(mistake), Code.invalid_notation, position=mistake.position) from None
        terms = tuple(handful.record() for handful in tray.handfuls)
        return Rolled(total, total != exact, terms, text, None if total == exact else _decimal(exact))

    def total_of(self, exact: Exact) -> int:
        total = math.trunc(exact) if self.rounding == "cut toward zero" else math.floor(exact)
        if abs(total) > MAX_TOTAL:
            raise Mistake(self.position, f"the total is beyond ±{MAX_TOTAL:,}")
        return total


def _decimal(value: Exact) -> str:
    """A fraction as decimal text. A long one is cut, since rounding could carry it up to the next whole number."""
    scaled, lost = divmod(abs(value) * 10**MAX_DECIMAL_PLACES, 1)
    whole, part = divmod(scaled, 10**MAX_DECIMAL_PLACES)
    places = f"{part:0{MAX_DECIMAL_PLACES}}"
    return f"{'-' if value < 0 else ''}{whole}.{places if lost else places.rstrip('0')}"
