"""Knowing before acting: what a game action would do, and which ones are on offer."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType

from rollbook_schemas.base import Input, Value
from rollbook_schemas.fields import about
from rollbook_schemas.rewinds import Line
from rollbook_schemas.views import CharacterChange


class PreviewAction(Input):
    """Says what a game action would do. It stores nothing and draws no dice."""

    command: Annotated[
        dict[str, Any],
        Meta(description="A game action's `type` and fields", examples=[{"type": "dice.roll", "notation": "2d6"}]),
    ]


class OutcomeChance(Value):
    """How likely an outcome is, from 0 to 1."""

    outcome: str
    chance: float


class TotalChance(Value):
    """How likely a total is, from 0 to 1."""

    total: int
    chance: float


class ActionPreview(Value):
    """`events` and `characters` if no dice are to be drawn, else `outcomes` and `totals`; or one of the two flags."""

    events: list[Line] | UnsetType = UNSET
    characters: list[CharacterChange] | UnsetType = UNSET
    outcomes: list[OutcomeChance] | UnsetType = UNSET
    totals: list[TotalChance] | UnsetType = UNSET
    refused: Annotated[float, about("The chance of faces on which the rules would refuse it")] | UnsetType = UNSET
    hidden: Annotated[bool, about("It depends on something that the caller may not see")] | UnsetType = UNSET
    beyond_bound: Annotated[bool, about("Its dice can fall in too many ways to count")] | UnsetType = UNSET


class OfferView(Value):
    """Something that the caller can do with a character now."""

    label: str
    command: Annotated[dict[str, Any], Meta(description="The action's `type` and fields")]
    route: Annotated[str, Meta(description="Where to post it, below the session's path")]
    needs: Annotated[list[str], Meta(description="The fields to fill in first; with none it is ready to send")]
    about: (
        Annotated[str, Meta(description="The part of the sheet that it goes with, such as `stats.dex`")] | UnsetType
    ) = UNSET
    brief: (
        Annotated[str, Meta(description="A label for beside that part. With none, it is the part's own roll")]
        | UnsetType
    ) = UNSET
    draft: (
        Annotated[bool, Meta(description="Its fields are how things stand, to be changed before it is sent")]
        | UnsetType
    ) = UNSET
    most_targets: Annotated[int, Meta(description="How many `targets` it takes, where it needs some")] | UnsetType = (
        UNSET
    )


class OfferList(Value):
    """A character's offers."""

    items: list[OfferView]
