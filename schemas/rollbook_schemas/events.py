"""The envelope of every event, and the events that belong to no rulebook."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from rollbook_schemas.base import Value
from rollbook_schemas.fields import (
    AnyCommand,
    AnyOptions,
    AnySheet,
    Place,
    Role,
    SendersTime,
    Shows,
    Status,
    TableDice,
    Visibility,
    about,
)
from rollbook_schemas.notation import Dialect, RolledTerm
from rollbook_schemas.play import AnyEventData, EventData, Health, HealthStatus, Modifier

DiceSource = Literal["server", "table"]


class Die(Value):
    """One die as it fell."""

    sides: int
    face: int


class Roll(Value):
    """An action's dice in drawing order. `table` dice were rolled elsewhere, and are somebody's word."""

    source: DiceSource
    dice: tuple[Die, ...]


class Proof(Value):
    """An event's link in the hash chain, and the commitment to the next event's nonce."""

    digest: str
    next: str
    hash: str


class Insertion(Value):
    """Where a rewind put an action in the timeline."""

    target: int
    place: Place


class Happening(Value, kw_only=True, omit_defaults=True):
    """The part of an event that folding reads, which is far quicker to decode than all of it."""

    action: Annotated[int, Meta(description="The `seq` of the action's first event")]
    actor: Annotated[str, Meta(description="The member whose command this was, or `operator`")]
    visibility: Visibility
    private_to: Annotated[str, Meta(description="Who sees a private event, where that is not its actor")] | None = None
    character: str | None = None
    data: AnyEventData
    inserted: Annotated[Insertion, about("It changes no sheet by itself: the rewind that follows does")] | None = None

    @property
    def audience(self) -> str:
        return (self.private_to or self.actor) if self.visibility == "private" else self.visibility


class Entry(Happening, kw_only=True):
    """The part of an event that is stored and hashed."""

    seq: int
    at: Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
    happened_at: SendersTime | None = None
    sitting: int
    via: Annotated[str, Meta(description="The GM who asked for this on the actor's behalf")] | None = None
    text: str
    health: Health | None = None
    command: AnyCommand = None
    roll: Roll | None = None
    nonce: str

    @property
    def time(self) -> str:
        """When it happened: as its sender says, or else when the server logged it."""
        return self.happened_at or self.at


class Event(Entry, kw_only=True):
    """An immutable fact. `status` and `rewound_by` are worked out on reading, and are not hashed."""

    proof: Proof
    status: Status
    rewound_by: int | None = None


class SessionCreated(EventData, tag="session.created"):
    """A log's first event."""

    name: str
    system: str
    options: AnyOptions
    dialect: Dialect | None
    table_dice: TableDice


class SessionEdited(EventData, tag="session.edited"):
    """The settings as they are afterwards. The options are given only if they were edited."""

    name: str
    dialect: Dialect | None
    table_dice: TableDice
    options: AnyOptions | UnsetType = UNSET
    options_before: AnyOptions | UnsetType = UNSET
    dead_stay_dead: Annotated[bool, about("Absent where a release before 1.2.0 changed the options")] | UnsetType = (
        UNSET
    )


class SessionClosed(EventData, tag="session.closed"):
    """Play has ended until the next sitting."""


class SessionImported(EventData, tag="session.imported"):
    """The log came from an archive that `former_key` signed. No earlier event committed to this one's nonce."""

    former_key: str


class SittingBegan(EventData, tag="sitting.began"):
    """The next evening of play."""

    sitting: int


class MemberAdded(EventData, tag="member.added"):
    """Somebody joined."""

    member: str
    name: str
    role: Role
    external_id: str | UnsetType = UNSET
    invitation: str | UnsetType = UNSET


class MemberEdited(EventData, tag="member.edited"):
    """A member's name and role as they are afterwards."""

    member: str
    name: str
    role: Role


class MemberRemoved(EventData, tag="member.removed"):
    """Somebody left. Their tokens ended. If a GM removed them, so did the invitation that they came by."""

    member: str


class TokenRotated(EventData, tag="member.token_rotated"):
    """A member's earlier tokens ended, and so did the invitation that they came by."""

    member: str


class CharacterCreated(EventData, tag="character.created"):
    """A character entered the game with this sheet."""

    name: str
    owner: str | None
    secret: bool
    sheet: AnySheet
    external_id: str | UnsetType = UNSET
    shows: Shows | UnsetType = UNSET


class CharacterEdited(EventData, tag="character.edited"):
    """Holds the fields that changed."""

    name: str | UnsetType = UNSET
    owner: str | UnsetType | None = UNSET
    secret: bool | UnsetType = UNSET
    retired: bool | UnsetType = UNSET
    shows: Shows | UnsetType = UNSET


class HealthChanged(EventData, tag="character.health_changed"):
    """What may be told of how an action left a character, where its own events can't. The envelope has the health."""

    health_status: Annotated[HealthStatus, about("In place of the health, for one who `shows` rolls")] | UnsetType = (
        UNSET
    )
    spent: Annotated[str, about("What they paid for a hidden action, such as `5 pressure`")] | UnsetType = UNSET
    changed: Annotated[tuple[str, ...], about("The fields of the sheet that it changed")] | UnsetType = UNSET


class ActionRefused(EventData, tag="action.refused"):
    """A player's action that the rules refused for a reason that is hidden from them. It has no effect."""

    why: str


class DiceRolled(EventData, tag="dice.rolled"):
    """A free roll: the text as typed, the formula as understood, and what became of each die."""

    notation: str
    formula: str
    label: str | None
    total: int
    rounded: bool
    terms: tuple[RolledTerm, ...]
    exact: str | None = None
    modifiers: Annotated[tuple[Modifier, ...], about("The numbers that it read from a sheet")] | UnsetType = UNSET


class NoteWritten(EventData, tag="note.written"):
    """A member's words."""

    text: str


class Revealed(EventData, tag="action.revealed"):
    """Everybody may now read the events in `seqs`, and so what they tell of the secret `characters`."""

    target: int
    seqs: tuple[int, ...]
    characters: tuple[str, ...]
    met: Annotated[tuple[str, ...], about("Others who showed nothing, and whom those events name")] | UnsetType = UNSET


class DisputeOpened(EventData, tag="dispute.opened"):
    """A member flagged the action `target`."""

    target: int
    reason: str


class DisputeSettled(EventData, tag="dispute.settled"):
    """The GM let the action stand, or rewound it."""

    dispute: int
    target: int
    status: Literal["dismissed", "rewound"]
    reason: str | None
    withdrawn: Annotated[bool, about("It was dismissed by the member who opened it")] | UnsetType = UNSET
