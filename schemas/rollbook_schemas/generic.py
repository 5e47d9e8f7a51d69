"""Any game: named numbers, and formulas that the table writes itself."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from rollbook_schemas.base import Input, Value
from rollbook_schemas.commands import Command, CreateCharacter, FormulaDialect, Notation, TakesTotal
from rollbook_schemas.fields import USUAL, CharacterId, Key, Name, OpenRollNumber, about
from rollbook_schemas.games import LARGEST, MOST_INPUTS, MOST_TARGETS, Game, GameSource, InputValue, Number
from rollbook_schemas.hints import TALLY, edits, in_game, moved_by, only_if, refers_to, shown_as
from rollbook_schemas.notation import RolledTerm
from rollbook_schemas.play import BaseSheet, EventData, KeptRoll, Modifier, NamedValue, RoleDie

MOST_OF_A_KIND = 200  # stats, tracks, conditions, skills or saved moves on one sheet

Points = Annotated[int, Meta(ge=0, le=LARGEST)]
TrackName = Annotated[Name, Meta(examples=["hp"], extra_json_schema={"x-refers-to": "sheet.tracks"})]
_SOME = Meta(max_length=MOST_OF_A_KIND)


class Stat(Input):
    """A number that formulas use, such as a Dexterity bonus."""

    name: Annotated[Name, Meta(examples=["dex"])]
    value: Number


class Skill(Input):
    """Something that a character has learnt, and what it cost."""

    name: Annotated[Name, Meta(examples=["Stealth"])]
    price: Points = 0


Inputs = Annotated[dict[Key, InputValue], Meta(max_length=MOST_INPUTS, description="Whole numbers, texts and formulas")]


class SavedMove(Input):
    """One of the game's moves with its inputs, under a name of its own, such as `Longsword` for `attack`."""

    name: Annotated[Name, Meta(examples=["Longsword"])]
    move: Annotated[Name, Meta(examples=["attack"]), refers_to("options.game.moves"), in_game("saved move")]
    inputs: Annotated[Inputs, in_game("saved inputs")] = {}  # noqa: RUF012 (msgspec copies empty defaults)


class TrackSetting(Input):
    """A track to add or change. In a new one `min` is 0 unless given, and `current` starts at `max`, else at `min`."""

    name: Annotated[Name, Meta(examples=["hp"])]
    current: Number | UnsetType = UNSET
    min: Number | UnsetType = UNSET
    max: Annotated[Number, about("Null takes the maximum away"), Meta(examples=[10]), USUAL] | UnsetType | None = UNSET


class Band(Input):
    """An outcome for the totals from `at_least` up to the next band's. The lowest band has no `at_least`."""

    outcome: Name
    at_least: Number | None = None


Stats = Annotated[tuple[Stat, ...], _SOME]
Tracks = Annotated[tuple[TrackSetting, ...], _SOME]
Names = Annotated[tuple[Name, ...], _SOME]
SavedMoves = Annotated[tuple[SavedMove, ...], _SOME]
Bands = Annotated[tuple[Band, ...], Meta(max_length=20)]


def _require_ladder(bands: tuple[Band, ...] | None) -> None:
    starts = [band.at_least for band in bands or ()]
    if starts and (starts.count(None) != 1 or len(set(starts)) < len(starts)):
        raise ValueError("The lowest of the `bands` has no `at_least`, and each of the others has one of its own")


class Options(Input):
    """What a generic table may set."""

    health: Annotated[Name, about("The track that is the token bar"), in_game("health")] = "hp"
    tracks: Annotated[Tracks, about("The tracks that every new character has")] = ()
    bands: Annotated[Bands, about("For checks that give neither `against` nor `bands`")] = ()
    game: Annotated[GameSource | UnsetType | None, in_game("definition")] = UNSET

    def __post_init__(self) -> None:
        _require_ladder(self.bands)
        games_health = self.game.health if isinstance(self.game, Game) else None
        if games_health and games_health.casefold() != self.health.casefold():
            raise ValueError(f"The game's rules wound the track '{games_health}', so that must be the `health`")
        for track in self.tracks:  # or every later character would be refused for it
            given = [each for each in (track.min or 0, track.current, track.max) if isinstance(each, int)]
            if given != sorted(given):
                raise ValueError(f"The track '{track.name}' needs its `min`, `current` and `max` in that order of size")


class Track(Value, omit_defaults=True):
    """A number that goes up and down in play, such as hit points or spell slots. It may have no `max`."""

    name: str
    current: int
    min: int
    max: int | None = None


class OpenRoll(KeptRoll):
    """A character's latest move, while another may follow it up. `values` are its inputs, totals and outcome."""

    move: str
    targets: tuple[str, ...]
    values: tuple[NamedValue, ...]


class Sheet(BaseSheet, tag="generic"):
    """A character of any game."""

    stats: tuple[Stat, ...]
    tracks: Annotated[tuple[Track, ...], shown_as("bars")]
    conditions: Annotated[tuple[str, ...], shown_as("tags")]
    skills: tuple[Skill, ...]
    moves: Annotated[tuple[SavedMove, ...], shown_as("buttons")] | UnsetType = UNSET
    open_roll: OpenRoll | UnsetType = UNSET


class WholeSheet(Input):
    """A sheet's fields within their bounds, as an imported character must have them."""

    stats: Stats
    tracks: Tracks
    conditions: Names
    skills: Annotated[tuple[Skill, ...], _SOME]
    moves: SavedMoves = ()


class Combatant(KeptRoll):
    """A character's place in the order of turns."""

    character: str
    initiative: int
    is_up: bool


class Table(Value, omit_defaults=True):
    """The order of turns, while there is one."""

    round: Annotated[int, TALLY] = 0
    order: Annotated[tuple[Combatant, ...], shown_as("order"), moved_by("generic.next_turn", "generic.end_battle")] = ()


class Create(CreateCharacter, tag="generic.create_character"):
    """Creates a character, who also gets the session's tracks. Only a name is needed."""

    stats: Annotated[Stats, USUAL, in_game("stats")] = ()
    tracks: Annotated[Tracks, USUAL, in_game("tracks")] = ()
    moves: Annotated[SavedMoves, USUAL, only_if({"options.game": True})] = ()


class Move(Command, tag="generic.move"):
    """Plays one of the game's moves, or one that the character has saved: its roll, outcome and effects."""

    character: CharacterId
    move: Annotated[Name, Meta(examples=["attack"]), refers_to("options.game.moves"), in_game("move")]
    targets: Annotated[tuple[CharacterId, ...], Meta(max_length=MOST_TARGETS), USUAL, in_game("targets")] = ()
    inputs: Annotated[Inputs, USUAL, in_game("inputs")] = {}  # noqa: RUF012
    of: OpenRollNumber | None = None


class NextTurn(Command, tag="generic.next_turn"):
    """Gives the turn to the next in the order who is neither dead nor retired."""


class EndBattle(Command, tag="generic.end_battle"):
    """Ends the order of turns."""


class Check(Command, tag="generic.check"):
    """Rolls a formula, in which `@dex` or `@{Sleight of hand}` is a stat, or a track's current value."""

    character: CharacterId
    notation: Notation
    dialect: FormulaDialect | None = None
    label: Name | None = None
    against: Annotated[Number, about("The number to reach; a tie succeeds"), Meta(examples=[12]), USUAL] | None = None
    under: Annotated[bool, about("Whether the total must stay at or under `against`"), only_if({"against": True})] = (
        False
    )
    bands: (
        Annotated[
            Bands, about("In place of the session's; an empty list gives only a total"), only_if({"against": False})
        ]
        | None
    ) = None

    def __post_init__(self) -> None:
        _require_ladder(self.bands)
        if self.against is not None and self.bands:
            raise ValueError("Give `against` or `bands`, not both")
        if self.under and self.against is None:
            raise ValueError("`under` needs a number in `against`")


class Harm(TakesTotal):
    """Points for a track: an `amount`, a `notation` to roll, or the `total_of` an earlier roll."""

    character: CharacterId
    amount: Annotated[Points, Meta(examples=[3]), USUAL, only_if({"notation": False, "total_of": False})] | None = None
    notation: Annotated[Notation, only_if({"amount": False, "total_of": False})] | None = None
    dialect: Annotated[FormulaDialect, only_if({"notation": True})] | None = None
    halved: Annotated[bool, about("Halves the points, rounding down")] = False
    track: Annotated[TrackName, about("By default the session's `health` track")] | None = None

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.amount, self.notation, self.total_of)) != 1:
            raise ValueError("Give exactly one of `amount`, `notation` and `total_of`")


class Wound(Harm, tag="generic.wound"):
    """Lowers a track, as far as its `min`, by an `amount`, a `notation` or the `total_of` an earlier roll."""

    kind: (
        Annotated[Name, about("The kind of damage, for the game's conditions"), only_if({"options.game": True})] | None
    ) = None


class Heal(Harm, tag="generic.heal"):
    """Raises a track, as far as its `max`, by an `amount`, a `notation` or the `total_of` an earlier roll."""


class ChangeTrack(Command, tag="generic.change_track"):
    """Awards luck, spends a slot or marks stress. It stops at the track's `max`, and is refused below its `min`."""

    character: CharacterId
    track: TrackName
    by: Number


class ChangeConditions(Command, tag="generic.change_conditions"):
    """Adds and removes conditions."""

    character: CharacterId
    add: Annotated[Names, Meta(examples=[["prone"]]), USUAL, in_game("conditions")] = ()
    remove: Annotated[Names, refers_to("sheet.conditions")] = ()


class BuySkill(Command, tag="generic.buy_skill"):
    """Buys a skill with points from a track."""

    character: CharacterId
    name: Annotated[Name, Meta(examples=["Stealth"])]
    price: Points
    track: TrackName


class ChangeSheet(Command, tag="generic.change_sheet"):
    """Adds, changes or removes stats, tracks, skills and saved moves from now on, as on gaining a level."""

    character: CharacterId
    stats: Annotated[Stats, USUAL, edits("sheet.stats", removing="remove")] = ()
    tracks: Annotated[Tracks, edits("sheet.tracks", removing="remove")] = ()
    skills: Annotated[tuple[Skill, ...], _SOME, edits("sheet.skills", removing="remove")] = ()
    remove: Annotated[Names, about("Takes away whatever stat, track, skill or saved move has each of these names")] = ()
    moves: Annotated[SavedMoves, edits("sheet.moves", removing="remove"), only_if({"options.game": True})] = ()


class CheckRolled(EventData, tag="generic.check_rolled", omit_defaults=True):
    """A check. It has an `outcome` if it was against a number or had bands."""

    notation: str
    formula: str
    modifiers: tuple[Modifier, ...]
    terms: tuple[RolledTerm, ...]
    total: int
    exact: str | None = None
    label: str | None = None
    against: int | None = None
    under: bool = False
    outcome: str | None = None


class Harmed(EventData, omit_defaults=True, kw_only=True):
    """Points for a track, which may be the `total` of a `formula` or come from the roll `of`."""

    track: str
    amount: int
    lost: int
    halved: bool = False
    of: int | None = None
    formula: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    terms: tuple[RolledTerm, ...] = ()
    total: int | None = None


class Wounded(Harmed, tag="generic.wounded"):
    """Of `amount`, its `buffer` took `buffered`, the track went down by `taken`, and the rest was `lost`."""

    taken: int
    kind: str | None = None
    buffer: str | None = None
    buffered: int = 0


class Healed(Harmed, tag="generic.healed"):
    """Of `amount`, the track went up by `healed`, and the rest was `lost` above its `max`."""

    healed: int


class TrackChanged(EventData, tag="generic.track_changed"):
    """Of `by`, the track `changed` so far, and the rest was `lost` above its `max`."""

    track: str
    by: int
    changed: int
    lost: int


class ConditionsChanged(EventData, tag="generic.conditions_changed"):
    """The conditions that really came or went."""

    added: tuple[str, ...]
    removed: tuple[str, ...]


class SkillPurchased(EventData, tag="generic.skill_purchased"):
    """The track paid the skill's price."""

    name: str
    price: int
    track: str


class SheetChanged(EventData, tag="generic.sheet_changed"):
    """What was `removed`, and then what was set."""

    removed: tuple[str, ...]
    stats: tuple[Stat, ...]
    tracks: tuple[TrackSetting, ...]
    skills: tuple[Skill, ...]
    moves: tuple[SavedMove, ...] | UnsetType = UNSET


class MoveRoll(Value, omit_defaults=True):
    """One roll of a move. `natural` is what its main formula came to, before the `modifiers`."""

    name: str
    natural: int
    total: int
    terms: tuple[RolledTerm, ...] = ()
    modifiers: tuple[Modifier, ...] = ()


class Judged(EventData, omit_defaults=True, kw_only=True):
    """One character's rolls in a move, and what they came to. `modifiers` are those of the first."""

    rolls: tuple[MoveRoll, ...]
    modifiers: tuple[Modifier, ...] = ()
    total: int | None = None
    against: int | None = None
    outcome: str | None = None


class MoveTold(Judged, tag="generic.move_told", kw_only=True):
    """What may be told of a move whose first event is hidden, since it holds a secret character's dice."""

    move: str
    label: Annotated[str, about("The name of the saved move")] | None = None
    targets: tuple[str, ...] = ()
    of: int | None = None


class MoveMade(MoveTold, tag="generic.move_made", kw_only=True):
    """A move, with all its dice. It has `values` if another move may follow it up."""

    dice_by_role: tuple[RoleDie, ...]
    values: tuple[NamedValue, ...] | None = None


class TargetRolled(Judged, tag="generic.target_rolled"):
    """A target's own roll in a move, such as a save."""


class OrderJoined(EventData, tag="generic.order_joined"):
    """A character took a place in the order of turns, with this initiative."""

    total: int


class RoundBegan(EventData, tag="generic.round_began"):
    """The order of turns begins again from its top."""


class TurnBegan(EventData, tag="generic.turn_began"):
    """It is the turn of this character, who has this initiative."""

    total: int


class BattleEnded(EventData, tag="generic.battle_ended"):
    """There is no order of turns any more."""
