"""What the API answers."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from rollbook_schemas.base import Value
from rollbook_schemas.events import DiceSource, Entry, Event, Roll
from rollbook_schemas.fields import (
    AnyCommand,
    AnyOptions,
    AnySheet,
    AnyTable,
    Audience,
    DisputeStatus,
    Role,
    SendersTime,
    Shows,
    Status,
    TableDice,
    Time,
    Visibility,
    about,
)
from rollbook_schemas.notation import Dialect
from rollbook_schemas.play import Health, HealthStatus, Modifier, NamedValue
from rollbook_schemas.rewinds import Mode, Version
from rollbook_schemas.statistics import Chance, D20Statistics, FairnessTest, Finding, PooledStatistics, RollsNeeded


class Head(Value):
    """A log's last event. The session's `ETag` is the `hash`, in quotes."""

    seq: int
    hash: str


class MemberView(Value):
    """Somebody at the table."""

    id: str
    name: str
    role: Role
    external_id: str | UnsetType = UNSET


class CharacterView(Value):
    """A character. Of a secret one, others than GMs get only `id`, `name` and perhaps `health_status`."""

    id: str
    name: str
    owner: str | UnsetType | None = UNSET
    secret: bool | UnsetType = UNSET
    retired: bool | UnsetType = UNSET
    health: Health | UnsetType = UNSET
    sheet: AnySheet | UnsetType = UNSET
    external_id: str | UnsetType = UNSET
    shows: Shows | UnsetType = UNSET
    health_status: Annotated[HealthStatus, about("Of a secret character who `shows` rolls")] | UnsetType = UNSET
    derived: Annotated[tuple[NamedValue, ...], about("Stats that the game works out from the sheet")] | UnsetType = (
        UNSET
    )


class CharacterList(Value):
    """A session's characters, oldest first."""

    items: list[CharacterView]


class SessionView(Value):
    """One table's game. `table` is the system's shared state, such as a battle."""

    id: str
    name: str
    system: str
    options: AnyOptions
    dialect: Dialect | None
    table_dice: TableDice
    sitting: int
    closed: bool
    head: Head
    members: list[MemberView]
    former_members: list[MemberView]
    characters: list[CharacterView]
    table: AnyTable
    erases_at: Annotated[Time, about("When it will be erased, if a GM has deleted it")] | UnsetType = UNSET


class OpenedSession(Value):
    """A session and its new member. The token is shown only here."""

    session: SessionView
    member: MemberView
    token: str


class ActionReply(Value):
    """A committed action: the events that the caller may see, and the characters that it changed."""

    action: Annotated[int, Meta(description="The `seq` of its first event, by which it is known", examples=[4])]
    events: list[Event]
    characters: list[CharacterView]
    head: Head


class MemberReply(ActionReply):
    """An action that issued a token. It is shown only here, and is empty if an `external_id` repeats the action."""

    member: MemberView
    token: str


class LaterOutcome(Value):
    """A later `action` that gave the roll `of` its present outcome, as spent luck does."""

    of: int
    action: int
    text: str


class EventPage(Value):
    """Pass `next` as `after` (or as `before`, newest first) to go on, from the last page too."""

    items: list[Event]
    next: int
    has_more: bool
    later_outcomes: Annotated[list[LaterOutcome], about("In a search: of the rolls among `items`")] | UnsetType = UNSET


class ActionChange(Value):
    """What a rewind does to one action. A void action has no text."""

    action: int
    status: Status
    before: str | None
    after: str | None
    why: str


class CharacterChange(Value):
    """A character before and after; null where it does not exist."""

    id: str
    before: CharacterView | None
    after: CharacterView | None


class Preview(Value):
    """What a rewind would do. `rejudged` also holds actions that would come back from being void."""

    voided: list[ActionChange]
    rejudged: list[ActionChange]
    characters: list[CharacterChange]
    plan: Annotated[str, Meta(description="Send it with the rewind, to confirm these changes")]
    needs_plan: Annotated[bool, Meta(description="Whether the rewind reaches beyond its target")]
    at_stake: Annotated[
        list[ActionChange], about("What the lowest or highest faces of dice to be drawn would change")
    ] = []  # noqa: RUF012
    inserting: Annotated[list[ActionChange], about("The new actions, under the numbers that they would get now")] = []  # noqa: RUF012
    reason_audience: Annotated[
        Audience, about("Who will read the reason beside the GMs: `public`, a member's id, or `gm`")
    ] = "public"
    disputes: Annotated[list[int], about("The open disputes that it would settle")] = []  # noqa: RUF012


class RewindReply(ActionReply):
    """A committed rewind."""

    voided: list[ActionChange]
    rejudged: list[ActionChange]
    inserted: Annotated[list[int], about("The new actions' numbers, in the order of the edits")] = []  # noqa: RUF012


class RevealedAction(Value):
    """An action that a reveal would open, wholly or in part."""

    action: int
    text: str
    status: Status


class RevealPreview(Value):
    """What a reveal would open, and the secret characters that it would tell of."""

    actions: list[RevealedAction]
    characters: list[str]
    events: Annotated[list[Entry], about("Each event that would open, whole: with its command, note and dice")] = []  # noqa: RUF012
    announcements: Annotated[list[str], about("What the log would say of the reveal")] = []  # noqa: RUF012


class DisputeView(Value):
    """A flag on the action `target`. `settled_by` is the dismissal or the rewind."""

    seq: int
    target: int
    actor: str
    at: str
    reason: str
    status: DisputeStatus
    settled_by: int | None
    via: str | UnsetType = UNSET
    withdrawn: bool = False


class DisputePage(Value):
    """A session's disputes, oldest first. Pass `next` as `after` to go on."""

    items: list[DisputeView]
    next: int
    has_more: bool


class RewindView(Value, omit_defaults=True):
    """What one rewind did to an action. `mode` and `reason` are left out where they are hidden."""

    action: int
    actor: str
    at: str
    change: ActionChange
    mode: Mode | None = None
    reason: str | None = None
    via: str | None = None
    dice: DiceSource | None = None


class Consequence(Value):
    """A later action that names this one as its `cause`, or acts on its roll (`of`)."""

    action: int
    link: Literal["cause", "of"]
    text: str
    status: Status


class Explanation(Value, kw_only=True, omit_defaults=True):
    """Why an action happened, as it was first judged. `current` is its form after the latest rewind."""

    action: int
    actor: MemberView
    via: Annotated[MemberView, Meta(description="The GM who asked for it on the actor's behalf")] | None = None
    at: str
    happened_at: SendersTime | None = None
    sitting: int
    status: Status
    rewound_by: int | None = None
    text: str
    command: AnyCommand = None
    roll: Roll | None = None
    chance: Annotated[float, Meta(description="Of the outcome that it had, as the game stood, from 0 to 1")] | None = (
        None
    )
    modifiers: list[Modifier]
    events: list[Event]
    current: Version | None = None
    characters: list[CharacterChange]
    caused: list[Consequence]
    disputes: list[DisputeView]
    rewinds: list[RewindView]


class DieStatistics(Value):
    """One member's rolls of one die, and whether a fair die could fall so."""

    member: str
    source: Literal["server", "table"]
    sides: int
    rolls: int
    counts: Annotated[dict[str, int], Meta(description="By face. Beyond 100 sides, only the faces that fell")]
    mean: float
    expected_mean: float
    p_value: Annotated[float | None, Meta(description="That of the test of `faces` alone, from five rolls a face on")]
    verdict: str
    die: Annotated[str, Meta(description="Such as `d20`. The faces 1, 2 and 3 of a `dF` stand for -1, 0 and +1")] = ""
    tests: tuple[FairnessTest, ...] = ()
    chance: Chance = 1.0
    rolls_needed: RollsNeeded = 0
    finding: Finding | None = None


class DiceStatistics(Value):
    """Every die that the caller may see, voided rolls included."""

    items: list[DieStatistics]
    members: Annotated[tuple[PooledStatistics, ...], Meta(description="All of each member's dice")] = ()
    sources: Annotated[tuple[PooledStatistics, ...], Meta(description="Everybody's dice from each source")] = ()
    overall: Annotated[PooledStatistics | None, Meta(description="All dice, if any fell")] = None
    items_left_out: Annotated[int, Meta(description="The least rolled, which the other fields still count")] = 0
    d20: Annotated[D20Statistics | None, Meta(description="Who rolled how well, if any d20 fell")] = None


class DiceCheck(Value):
    """How a formula reads."""

    notation: str
    formula: str
    reading: str
    label: str | None
    visibility: Visibility


class ActionSummary(Value):
    """One of a system's game actions."""

    route: str
    command: str
    gm_only: bool
    between_sittings: Annotated[bool, about("Whether it works while play is closed")] = False


class SystemView(Value):
    """A rulebook. `options` holds the defaults, and `options_schema` what may be set."""

    id: str
    name: str
    credit: str
    options: AnyOptions
    options_schema: dict[str, Any]
    lists: dict[str, Any]
    actions: list[ActionSummary]
    changeable_options: Annotated[tuple[str, ...], about("The options that a GM may change in play")] = ()


class SystemList(Value):
    """The installed rulebooks."""

    items: list[SystemView]


class PublicKey(Value):
    """An Ed25519 public key, in hex."""

    key: str
    algorithm: Literal["Ed25519"]


class KeyList(Value):
    """The keys that sign this server's checkpoints."""

    items: list[PublicKey]


class StreamTicket(Value):
    """Pass it as `?ticket=` to the stream. It opens nothing else, and ends with its token."""

    ticket: str
    expires_at: Annotated[str, Meta(extra_json_schema={"format": "date-time"})]


class Liveness(Value):
    """The answer of a health check."""

    status: Literal["ok"]


class FormulaReading(Value):
    """One thing that an ambiguous formula could mean, and a spelling that means only that."""

    meaning: str
    spelling: str


class Problem(Value, omit_defaults=True):
    """An error, as in RFC 9457. Programs read `code`; people read `detail`."""

    type: str
    title: str
    status: int
    code: Annotated[str, Meta(description="Stable. Each status lists its codes, and later releases may add more")]
    detail: str
    field: Annotated[str, Meta(description="The request's field that is at fault")] | None = None
    position: Annotated[int, Meta(description="Where in a formula the fault is, counted from 0")] | None = None
    suggestion: Annotated[str, Meta(description="A spelling of the formula that works")] | None = None
    readings: Annotated[list[FormulaReading], Meta(description="What an ambiguous formula could mean")] | None = None
    line: Annotated[int, Meta(description="The archive's line that is at fault")] | None = None
    retry_after: Annotated[int, Meta(description="The `Retry-After` header again, in seconds")] | None = None
    preview: Preview | None = None
    plan: Annotated[str, Meta(description="The same as `preview.plan`")] | None = None
