"""What members ask for, in any system."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from rollbook_schemas.base import Input
from rollbook_schemas.fields import (
    USUAL,
    CharacterId,
    ExternalId,
    Key,
    MemberId,
    Name,
    Role,
    Seq,
    Shows,
    TableDice,
    Text,
    Visibility,
    Words,
    about,
    defined_as,
)
from rollbook_schemas.hints import GM_ONLY, only_if
from rollbook_schemas.notation import Dialect

Faces = Annotated[
    tuple[Annotated[int, Meta(ge=1, le=1_000_000)], ...],
    Meta(max_length=1000, description="Dice rolled elsewhere, in drawing order: exactly as many as the action needs"),
]
Entropy = Annotated[str, Meta(max_length=1000, description="Any text; it goes into the server's dice")]
HappenedAt = Annotated[
    str,
    Meta(min_length=1, max_length=40, examples=["2024-03-09T19:30:00Z"]),
    about("When it happened, if that was earlier: ISO 8601, in UTC unless it has an offset"),
]
Cause = Annotated[Seq, about("An earlier game action that this one follows from")]
Target = Annotated[Seq, about("Any `seq` of the action")]
CallersIds = Annotated[
    dict[Key, Annotated[str, Meta(max_length=500)]],
    Meta(max_length=16, title="CallersIds", description="The caller's own ids"),
]
Notation = Annotated[str, Meta(description="A dice formula of up to 1,000 characters", examples=["4d6kh3 + 2"])]

SeenBy = Annotated[Visibility, about("Who sees it: everybody, the actor and GMs (`private`), or only GMs")]
ShowsOfSecret = Annotated[
    Shows,
    about("What players get of a secret character: the `name`, `nothing`, or their `rolls`"),
    only_if({"secret": True}),
]
TableDiceFrom = Annotated[TableDice, about("Who may send `faces`")]
FormulaDialect = Annotated[Dialect, about("Whose reading a formula gets where dice rollers differ")]


class Command(Input, kw_only=True):
    """The fields that every action takes."""

    faces: Faces | None = None
    entropy: Entropy | None = None
    cause: Cause | None = None
    visibility: SeenBy = "public"
    note: Text | None = None
    meta: CallersIds | None = None
    external_id: ExternalId | None = None


class TakesTotal(Command, kw_only=True):
    """A game action that may take a number from an earlier roll. Its rule reads that with `scene.total()`."""

    total_of: Annotated[Seq, about("An earlier roll, whose total this follows through rewinds")] | None = None


class PublicCommand(Command, kw_only=True):
    """A change that every client must hear of to stay right."""

    visibility: Annotated[Literal["public"], about("Everybody is told of this")] = "public"


class CreateCharacter(Command, kw_only=True):
    """What every system's `characters` route takes beside the sheet's own fields."""

    name: Annotated[Name, Meta(examples=["Ken"])]
    id: Key | None = None
    owner: Annotated[MemberId, GM_ONLY] | None = None
    secret: Annotated[
        bool, about("Hides the sheet, and all that befalls them, from those who are not GMs"), GM_ONLY
    ] = False
    shows: ShowsOfSecret = "name"


class CopyCharacter(Command, tag="character.copy"):
    """Makes another character with the same sheet, owner and secrecy."""

    character: CharacterId
    name: Annotated[Name, about("By default the same name with a number")] | None = None
    id: Key | None = None


class CreateSession(PublicCommand, tag="session.create"):
    """Opens a session and makes its first GM."""

    name: Annotated[Name, Meta(examples=["The Sunken Keep"])]
    system: Annotated[str, Meta(max_length=64, description="An id from `GET /v1/systems`", examples=["wtfm"])]
    gm_name: Name = "GM"
    options: Annotated[dict[str, Any], defined_as("Options")] = {}  # noqa: RUF012 (msgspec copies empty defaults)
    dialect: FormulaDialect | None = None
    table_dice: TableDiceFrom = "gm"


class ImportSession(PublicCommand, tag="session.import"):
    """Takes a session over from an archive."""


class EditSession(PublicCommand, tag="session.edit"):
    """Changes the session's settings. Only the fields and `options` given change; a null `dialect` clears it."""

    name: Annotated[Name, Meta(examples=["The Drowned Keep"]), USUAL] | UnsetType = UNSET
    dialect: FormulaDialect | UnsetType | None = UNSET
    table_dice: TableDiceFrom | UnsetType = UNSET
    options: Annotated[dict[str, Any], defined_as("Options")] | UnsetType = UNSET


class CloseSession(PublicCommand, tag="session.close"):
    """Ends play until the next sitting. Notes, disputes and rewinds still work."""


class BeginSitting(PublicCommand, tag="sitting.begin"):
    """Begins the next evening of play, and brings back what may be used once per sitting."""

    sitting: Annotated[Seq, about("The one to begin. It is refused unless that is the next")] | None = None
    happened_at: HappenedAt | None = None


class AddMember(PublicCommand, tag="member.add"):
    """Adds a member, whose token is shown only in this reply."""

    name: Annotated[Name, Meta(examples=["Ada"])]
    role: Annotated[Role, Meta(examples=["player"])]


class EditMember(PublicCommand, tag="member.edit"):
    """Renames a member, or gives them another role. Anybody may change their own name; the last GM stays."""

    name: Annotated[Name, Meta(examples=["Ada L."]), USUAL] | UnsetType = UNSET
    role: Role | UnsetType = UNSET


class RemoveMember(PublicCommand, tag="member.remove"):
    """Removes a member and ends their tokens and streams. Anybody may leave so, but the last GM stays."""


class RotateToken(PublicCommand, tag="member.rotate_token"):
    """Ends a member's tokens and streams, and issues a new token."""


class EditCharacter(PublicCommand, tag="character.edit"):
    """Renames, hands over, hides or retires a character. An owner may change only the name."""

    name: Annotated[Name, Meta(examples=["Ken the Bold"]), USUAL] | UnsetType = UNSET
    owner: MemberId | UnsetType | None = UNSET
    secret: bool | UnsetType = UNSET
    retired: Annotated[bool, about("Keeps the history, and takes no more actions")] | UnsetType = UNSET
    shows: ShowsOfSecret | UnsetType = UNSET


class RollDice(Command, tag="dice.roll"):
    """Rolls a formula that no rule judges."""

    notation: Notation
    dialect: FormulaDialect | None = None
    character: CharacterId | None = None
    label: Name | None = None


class WriteNote(Command, tag="note.write"):
    """Puts words into the log."""

    text: Annotated[Words, Meta(examples=["The party makes camp."])]
    happened_at: HappenedAt | None = None


class Reveal(PublicCommand, tag="action.reveal"):
    """Shows a hidden action to everybody, or all the hidden rolls of a `sitting`."""

    target: Annotated[Target, USUAL] | None = None
    sitting: Annotated[int, Meta(ge=1, le=2**31 - 1, description="In place of `target`")] | None = None

    def __post_init__(self) -> None:
        if (self.target is None) == (self.sitting is None):
            raise ValueError("Give either `target` or `sitting`")


class PreviewReveal(Reveal, tag="action.preview_reveal"):
    """Lists the actions that a reveal would open."""


class Dispute(Command, tag="dispute.open"):
    """Flags a game action for the GM to rule on."""

    target: Target
    reason: Annotated[Words, Meta(examples=["I had taken cover."])]


class DismissDispute(Command, tag="dispute.dismiss"):
    """Lets the disputed action stand. A GM dismisses any dispute, and whoever opened one may withdraw it."""

    reason: Words | None = None


class CheckDice(Input):
    """Says how a formula reads, without rolling it."""

    notation: Notation
    dialect: FormulaDialect | None = None
