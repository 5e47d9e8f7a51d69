"""The answers to an auditor's questions."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from rollbook_schemas.base import Value
from rollbook_schemas.events import DiceSource
from rollbook_schemas.fields import SendersTime, Time, about
from rollbook_schemas.play import Health
from rollbook_schemas.rewinds import Mode
from rollbook_schemas.views import CharacterChange


class LedgerEntry(Value):
    """One change of one number. `before` is null where it comes to be, and `after` where it goes."""

    action: int
    at: Time
    field: str
    before: int | None
    after: int | None
    text: str
    hidden: Annotated[bool, Meta(description="Whether its cause is hidden from the caller")]
    happened_at: SendersTime | UnsetType = UNSET


class LedgerPage(Value):
    """A character's ledger, oldest first. A page ends with an action. Pass `next` as `after` to go on."""

    items: list[LedgerEntry]
    next: int
    has_more: bool


class RulingView(Value):
    """A rewind, and what it did to each character. `mode` and `reason` are null where they are hidden."""

    action: int
    at: Time
    actor: str
    mode: Mode | None
    reason: str | None
    targets: Annotated[list[int], Meta(description="The actions that it named or inserted")]
    undone_by: Annotated[int, about("The restore that has undone it, unless that was undone in turn")] | None
    characters: list[CharacterChange]
    dice: Annotated[DiceSource, about("Where its new dice came from")] | None


class RulingPage(Value):
    """A session's rewinds, oldest first. Pass `next` as `after` to go on."""

    items: list[RulingView]
    next: int
    has_more: bool


class HealthOverSitting(Value):
    """A character's health at the start and the end of a sitting; null where they did not exist."""

    id: str
    name: str
    start: Health | None
    end: Health | None


class SittingView(Value):
    """One evening of play, as far as the caller sees it."""

    sitting: int
    first_at: Time
    last_at: Time
    members: Annotated[list[str], Meta(description="Those who acted in it")]
    rolls: int
    rulings: int
    disputes: int
    hidden: Annotated[int, Meta(description="How many of its events the caller can't see")]
    characters: Annotated[list[HealthOverSitting], Meta(description="Those who took part in it")]
    dice: Annotated[int, Meta(description="How many dice fell in it, as its dice statistics count them")]
    dated_by_sender: Annotated[bool, Meta(description="Whether its times go by a `happened_at`")]


class SittingPage(Value):
    """A session's sittings, oldest first. Pass `next` as `after` to go on."""

    items: list[SittingView]
    next: int
    has_more: bool
