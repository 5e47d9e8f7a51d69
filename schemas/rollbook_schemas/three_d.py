"""3-D, by Jordan R Trocchiano."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import force_setattr

from rollbook_schemas.base import Input, Value
from rollbook_schemas.commands import Command, CreateCharacter
from rollbook_schemas.corrections import Correction
from rollbook_schemas.fields import USUAL, Amount, CharacterId, Key, Name, OpenRollNumber
from rollbook_schemas.hints import TALLY, edits, keys_from, moved_by, only_if
from rollbook_schemas.play import BaseSheet, EventData, KeptRoll, Modifier

MAIN_STATS = ("object", "speech", "action")

Stat = Annotated[Key, Meta(examples=["action"], extra_json_schema={"x-refers-to": "sheet.stats"})]
_BY_STAT = keys_from("lists.stats", "options.extra_stats", "table.added_stats")
_IF_PLAYED = only_if({"options.signatures": True})
Signatures = Annotated[dict[Key, Name], Meta(max_length=50), _BY_STAT, _IF_PLAYED]
Outcome = Literal["success", "failure"]
Spend = Literal["pressure", "signature"]


class Options(Input):
    """What a 3-D table may set."""

    extra_stats: Annotated[tuple[Key, ...], Meta(max_length=20, description="Stats beside the main three")] = ()
    signatures: Annotated[bool, Meta(description="Whether the signature variant is played")] = False
    tie_succeeds: Annotated[bool, Meta(description="Whether a roll equal to the stat succeeds")] = True

    def __post_init__(self) -> None:
        stats = [stat.lower() for stat in MAIN_STATS + self.extra_stats]
        if len(set(stats)) < len(stats):
            raise ValueError("`extra_stats` repeats a stat; object, speech and action are always there")


class OpenRoll(KeptRoll):
    """A character's latest check, and what it did. `closed` says why it can no longer be forced."""

    stat: str
    against: int
    outcome: Outcome
    stat_lost: int
    pressure_gained: int
    closed: Literal["bought", "forced", "pressure_spent"] | None


class Sheet(BaseSheet, tag="3d"):
    """A 3-D character. `signatures` maps a stat to its action."""

    stats: dict[str, int]
    pressure: Annotated[int, TALLY]
    signatures: dict[str, str]
    signatures_used: tuple[str, ...]
    open_roll: OpenRoll | None

    def __post_init__(self) -> None:
        # Stored JSON has its keys sorted, so the order can't come from how the sheet was made.
        force_setattr(self, "stats", _in_stat_order(self.stats))
        force_setattr(self, "signatures", _in_stat_order(self.signatures))


def _in_stat_order(by_stat: dict[str, Any]) -> dict[str, Any]:
    """The main stats first, as the rulebook lists them, and then the others by name."""
    main = [stat for stat in MAIN_STATS if stat in by_stat]
    others = sorted(by_stat.keys() - main)
    return {stat: by_stat[stat] for stat in main + others}


class GmOpenRoll(KeptRoll):
    """The GM's latest roll in this situation."""

    face: int
    against: int | str | None
    forced: bool


class Table(Value):
    """What a 3-D table shares."""

    situation: Annotated[int, TALLY, moved_by("3d.begin_situation", "3d.gm_roll")] = 1
    added_stats: tuple[str, ...] = ()
    gm_roll: GmOpenRoll | None = None


class Create(CreateCharacter, tag="3d.create_character"):
    """Creates a character with every stat at 11. `signatures` maps a stat to its action."""

    signatures: Signatures | None = None


class Check(Command, tag="3d.check"):
    """Rolls d12, which fails over the stat. To `spend` 3 pressure or a signature succeeds with no roll."""

    character: CharacterId
    stat: Stat
    spend: Spend | None = None


class GmRoll(Command, tag="3d.gm_roll"):
    """Rolls the GM's own d12. A number in `against` judges it like a stat; a character's id only names its aim."""

    against: Annotated[int, Meta(ge=0, le=12)] | CharacterId | None = None


class ForceReroll(Command, tag="3d.force_reroll"):
    """Pays 5 pressure to have the latest roll of `target`, or with none the GM's, rolled again."""

    character: CharacterId
    target: CharacterId | None = None
    of: OpenRollNumber | None = None


class Wound(Command, tag="3d.wound"):
    """Lowers a stat, to 0 at the least."""

    character: CharacterId
    stat: Stat
    points: Amount = 1


class Heal(Command, tag="3d.heal"):
    """Restores a stat, to 11 at the most."""

    character: CharacterId
    stat: Stat
    points: Amount = 1


class BeginSituation(Command, tag="3d.begin_situation"):
    """Begins a new situation, in which every stat is 11 again."""

    clear_pressure: bool = False


class AddStat(Command, tag="3d.add_stat"):
    """Adds a stat, at 11, for everybody."""

    stat: Annotated[Key, Meta(examples=["magic"])]


class Settable(Input):
    """The fields of a 3-D sheet that a GM may set. Stats that are left out stay as they are."""

    stats: Annotated[dict[Key, Annotated[int, Meta(ge=0, le=11)]], Meta(max_length=50), _BY_STAT] | UnsetType = UNSET
    pressure: Annotated[int, Meta(ge=0, le=10), USUAL] | UnsetType = UNSET
    signatures: Signatures | UnsetType = UNSET
    signatures_used: Annotated[tuple[Stat, ...], Meta(max_length=50), _IF_PLAYED] | UnsetType = UNSET


class Correct(Correction, tag="3d.correct"):
    """Sets some of a sheet's fields, from now on."""

    set: Annotated[Settable, edits("sheet")]


class CheckRolled(EventData, tag="3d.check_rolled"):
    """A d12 `against` the stat's value, and what a failure cost."""

    stat: str
    against: int
    modifiers: tuple[Modifier, ...]
    total: int
    outcome: Outcome
    stat_lost: int
    pressure_gained: int


class CheckRerolled(CheckRolled, tag="3d.check_rerolled"):
    """The check `of` was undone, by `stat_restored` and `pressure_removed`, and this roll stands."""

    of: int
    stat_restored: int
    pressure_removed: int


class SuccessBought(EventData, tag="3d.success_bought"):
    """A success with no roll, for `cost` pressure or for the stat's signature."""

    stat: str
    spend: Spend
    cost: int
    outcome: Outcome


class GmRolled(EventData, tag="3d.gm_rolled"):
    """The GM's d12, which has an outcome if it was against a number."""

    against: int | str | None
    modifiers: tuple[Modifier, ...]
    total: int
    outcome: Outcome | None


class GmRerolled(GmRolled, tag="3d.gm_rerolled"):
    """The GM's roll `of` was rolled again, and this roll stands."""

    of: int


class RerollForced(EventData, tag="3d.reroll_forced"):
    """`cost` pressure was paid to have the roll `of` rolled again, with this result."""

    of: int
    target: str | None
    cost: int
    total: int
    outcome: Outcome | None


class Wounded(EventData, tag="3d.wounded"):
    """Of `points`, the stat had `lost` to lose."""

    stat: str
    points: int
    lost: int


class Healed(EventData, tag="3d.healed"):
    """Of `points`, `healed` fitted below 11."""

    stat: str
    points: int
    healed: int


class SituationBegan(EventData, tag="3d.situation_began"):
    """No earlier roll can be forced any more."""

    clear_pressure: bool


class Recovered(EventData, tag="3d.recovered"):
    """In the new situation each of the character's stats is `value`."""

    value: int
    pressure_cleared: bool


class StatAdded(EventData, tag="3d.stat_added"):
    """The table has a new stat."""

    stat: str


class StatGained(EventData, tag="3d.stat_gained"):
    """The character has the new stat, at `value`."""

    stat: str
    value: int
