"""Asking for a rewind, and the events that record one."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType, field

from rollbook_schemas import events
from rollbook_schemas.base import Input, Value
from rollbook_schemas.commands import Command, Faces, Target
from rollbook_schemas.events import Die, Roll
from rollbook_schemas.fields import (
    REQUIRED,
    USUAL,
    AnyCommand,
    AnySheet,
    AnyTable,
    Audience,
    Place,
    Seq,
    Shows,
    Status,
    Words,
    about,
)
from rollbook_schemas.play import AnyEventData, EventData

Mode = Literal["void", "amend", "reroll", "back", "restore", "insert", "several"]
EditMode = Literal["void", "amend", "reroll", "insert"]

_Also = Annotated[tuple[Seq, ...], Meta(max_length=100, description="`void` only: more actions to void")]
_Changes = Annotated[dict[str, Any], Meta(description="`amend` only: the fields to replace; null takes one away")]
_NewDice = Annotated[bool, Meta(description="`amend` only: keeps the dice that still fit, and rolls the rest")]
_Inserted = Annotated[dict[str, Any], Meta(description="`insert` only: a game action's `type` and fields")]
_Part = Annotated[
    str,
    Meta(max_length=80, description="`reroll` of a move only: `test`, `bonus`, `damage`, `save`, or `save:` and an id"),
]
_Place = Annotated[Place, about("`insert` only: on which side of its `target` it goes; by default before")]


class RewindEdit(Input):
    """One of the edits that the mode `several` makes together."""

    mode: EditMode
    target: Target
    also: _Also = ()
    changes: _Changes | None = None
    new_dice: _NewDice = False
    command: _Inserted | None = None
    place: _Place | None = None
    faces: Faces | None = None
    part: _Part | None = None


class Rewind(Command, tag="rewind.rule"):
    """Edits the timeline. The rules then judge what follows again, with the dice as they fell."""

    mode: Mode
    target: Annotated[Seq, about("Any `seq` of the action. Every mode but `several` needs it"), USUAL] | None = None
    reason: Annotated[Words, Meta(examples=["Rolled out of turn."]), REQUIRED] = ""
    also: _Also = ()
    changes: _Changes | None = None
    plan: Annotated[str, Meta(max_length=200, description="From the preview, if others are affected")] | None = None
    new_dice: _NewDice = False
    command: _Inserted | None = None
    place: _Place | None = None
    edits: Annotated[tuple[RewindEdit, ...], Meta(max_length=20, description="`several` only")] = ()
    disputes: Annotated[
        tuple[Seq, ...],
        Meta(max_length=100, description="Open disputes that it answers without changing their actions"),
    ] = ()
    part: _Part | None = None


class PreviewRewind(Rewind, tag="rewind.preview"):
    """Shows what a rewind would change. It records nothing and draws no dice."""

    reason: Words = "preview"


class Line(Value, omit_defaults=True):
    """An event without its place in the log. `involves` names others whose dice or modifiers it holds."""

    data: AnyEventData
    text: str
    audience: Audience
    character: str | None = None
    involves: tuple[str, ...] = ()
    tells_of_sheet: Annotated[bool, about("It is more than a roll, so a character who shows rolls hides it")] = False


class Version(Value, omit_defaults=True):
    """A game action as it stands at one time. A void one has no events."""

    status: Status
    events: tuple[Line, ...]
    command: AnyCommand = None
    roll: Roll | None = None


class RulingEvent(EventData, kw_only=True):
    """One of a rewind's events. `dice` is on the first, and on any that is seen by somebody who can't see the first."""

    dice: Annotated[events.DiceSource, about("Where the rewind's new dice came from, if it had any")] | UnsetType = (
        UNSET
    )


class RuledEdit(Value):
    """One edit of the mode `several`. The next `new_dice` dice of the rewind's `roll` are its own."""

    mode: EditMode
    target: int
    new_dice: int


class Ruled(RulingEvent, tag="rewind.ruled"):
    """A rewind's first event. `from` is the earliest action that it edited, or inserted one beside."""

    mode: Mode
    target: int
    also: tuple[int, ...]
    reason: str
    from_: int = field(name="from")
    edits: tuple[RuledEdit, ...] | UnsetType = UNSET
    inserted: tuple[int, ...] | UnsetType = UNSET
    reason_is_hidden: Annotated[bool, about("`reason` is a placeholder; the next event has it")] | UnsetType = UNSET


class ActionRevised(RulingEvent, tag="rewind.action_revised"):
    """One action that a rewind touched. An `excerpt` leaves out hidden parts, and the whole follows it."""

    target: int
    why: str
    why_is_secret: Annotated[bool, Meta(description="It tells of other secrets, so a reveal leaves this event hidden")]
    before: Version
    after: Version
    excerpt: bool
    dropped: Annotated[tuple[Die, ...], about("The dice that an amendment had no use for")] | UnsetType = UNSET
    ruling: (
        Annotated[dict[str, Any], about("The rewind's whole command, where its first event hides the reason")]
        | UnsetType
    ) = UNSET


class CharacterRevised(RulingEvent, tag="rewind.character_revised"):
    """A character after a rewind; one that is `gone` has no sheet. An `excerpt` leaves out a hidden roll."""

    change: Literal["changed", "gone", "back"]
    name: str
    owner: str | None
    secret: bool
    retired: bool
    excerpt: bool
    sheet: AnySheet | None
    created: Annotated[int, about("The action that creates them, if this rewind inserted it")] | UnsetType = UNSET
    shows: Annotated[Shows, about("Given with `created`, and where it changes")] | UnsetType = UNSET


class TableRevised(RulingEvent, tag="rewind.table_revised"):
    """The system's shared state after a rewind. An `excerpt` leaves out hidden rolls."""

    table: AnyTable
    excerpt: bool


class InsertionRefused(EventData, tag="rewind.insertion_refused"):
    """An inserted action that the rules refused once its rewind's dice had fallen. It is void from the start."""

    why: str
