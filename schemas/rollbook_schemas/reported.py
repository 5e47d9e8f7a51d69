"""Rolls that a tabletop made itself."""

import math
from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Meta

from rollbook_schemas.base import Input
from rollbook_schemas.commands import Command, FormulaDialect, HappenedAt
from rollbook_schemas.fields import CharacterId, Name, Text, about
from rollbook_schemas.notation import RolledTerm
from rollbook_schemas.play import EventData

LARGEST_TOTAL = 10**15

Checked = Literal["agrees", "differs", "unread"]
Exact = Annotated[
    str, Meta(pattern=r"\A-?[0-9]{1,16}\.[0-9]{1,400}\Z", description="A fractional total, as decimal text")
]
_UP_TO_A_MILLION = Annotated[int, Meta(ge=1, le=1_000_000)]


class ReportedDie(Input):
    """A die as the tabletop rolled it. A Fudge die is a d3, with the faces 1, 2 and 3 for -1, 0 and +1."""

    sides: Annotated[_UP_TO_A_MILLION, Meta(examples=[20])]
    face: Annotated[_UP_TO_A_MILLION, Meta(examples=[14])]


class ReportRoll(Command, tag="dice.report"):
    """Logs a roll that was made elsewhere, whether or not Rollbook can read its formula."""

    formula: Annotated[Text, Meta(examples=["1d20 + 2"])]
    dice: Annotated[tuple[ReportedDie, ...], Meta(max_length=1000)]
    total: Annotated[
        int,
        Meta(ge=-LARGEST_TOTAL, le=LARGEST_TOTAL, examples=[16], extra_json_schema={"type": "number"}),
        about("A fractional one is stored rounded down, with `exact` beside it"),
    ]
    exact: Exact | None = None
    dialect: FormulaDialect | None = None
    character: CharacterId | None = None
    label: Name | None = None
    happened_at: HappenedAt | None = None

    def __post_init__(self) -> None:
        if self.faces is not None:
            raise ValueError("A reported roll has its faces in `dice`, and takes no `faces`")
        if self.exact and math.floor(Decimal(self.exact)) != self.total:
            raise ValueError("`exact` does not round down to `total`: change it too, or make it null")
        for place, die in enumerate(self.dice, 1):
            if die.face > die.sides:
                raise ValueError(f"Die {place} of `dice` is a d{die.sides}, which has no face {die.face}")


class RollReported(EventData, tag="dice.reported", omit_defaults=True):
    """A roll from a tabletop. `checked` tells how its total compares with Rollbook's own reading on the same dice."""

    formula: str
    total: int
    checked: Checked
    exact: str | None = None
    label: str | None = None
    our_total: Annotated[int, Meta(description="Where the formula could be read, and fits the dice")] | None = None
    terms: tuple[RolledTerm, ...] = ()
