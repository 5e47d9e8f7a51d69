"""What a rule system is: pure functions that decide, and pure functions that record what was decided."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from rollbook.dice.source import Dice
from rollbook.errors import Code, Refusal
from rollbook_schemas.commands import Command, CreateCharacter
from rollbook_schemas.fields import Shows, Visibility
from rollbook_schemas.notation import Dialect
from rollbook_schemas.play import EventData, Health, KeptRoll, Modifier, NamedValue

SheetT = TypeVar("SheetT")
TableT = TypeVar("TableT")
OptionsT = TypeVar("OptionsT")
TableT_co = TypeVar("TableT_co", covariant=True)
OptionsT_co = TypeVar("OptionsT_co", covariant=True)


def tag_of(shape: Struct | type[Struct]) -> str:
    return str(shape.__struct_config__.tag)


class Fact(Struct, frozen=True):
    """Something that the rules decided. `involves` names others whose dice or modifiers it holds."""

    data: EventData
    text: str
    character: str | None = None
    involves: tuple[str, ...] = ()
    spends: str | None = None  # what its character paid, such as "5 pressure"; they are told even if it is hidden
    tells_of_sheet: bool = False  # it has a total or an outcome, and yet is no mere roll for a secret character to show


class Origin(Struct, frozen=True, gc=False):
    """Where an event came from: what a `KeptRoll` needs to know of it."""

    action: int
    audience: str
    character: str | None
    actor: str = ""


class Total(KeptRoll):
    """What an earlier roll comes to."""

    value: int


class HiddenRefusal(Refusal):
    """A refusal whose reason only `audience` may read."""

    def __init__(self, refusal: Refusal, audience: str) -> None:
        super().__init__(refusal.detail, refusal.code, **refusal.extra)
        self.audience = audience


class Character(Struct, Generic[SheetT], frozen=True, gc=False):
    """A character in the game, with their sheet."""

    id: str
    name: str
    owner: str | None
    secret: bool
    retired: bool
    created: int
    sheet: SheetT
    external_id: str | None = None
    shows: Shows = "name"  # of a secret character; for an open one it is always this

    @property
    def hides_rolls(self) -> bool:
        return self.secret and self.shows != "rolls"

    def fact(
        self,
        data: EventData,
        words: str,
        *,
        involves: Iterable[str] = (),
        spends: str | None = None,
        tells_of_sheet: bool = False,
    ) -> Fact:
        """An event about this character, whose text is their name and then `words`."""
        return Fact(data, f"{self.name} {words}", self.id, tuple(involves), spends, tells_of_sheet)

    def refusal(self, words: str, code: Code = Code.rules_refuse) -> Refusal:
        """A refusal that tells something of this character's sheet, and so stays secret if they are."""
        refusal = Refusal(f"{self.name} {words}", code)
        return HiddenRefusal(refusal, "gm") if self.secret else refusal


class Scene(Protocol[SheetT, TableT_co, OptionsT_co]):
    """The game as a rule sees it. Each fact that the rule yields shows here at once."""

    @property
    def options(self) -> OptionsT_co: ...

    @property
    def table(self) -> TableT_co: ...

    @property
    def dialect(self) -> Dialect | None: ...

    @property
    def caller(self) -> str:
        """The name of the member who asked. It is for `text`: who may act is no matter for the rules."""

    def character(self, character_id: str, *, even_dead: bool = False) -> Character[SheetT]:
        """Refuses one who is unknown, retired or dead."""

    def everybody(self, *, at_rest: bool = True) -> list[Character[SheetT]]:
        """Every character, oldest first, the dead too. `at_rest=False` leaves out the retired who are at rest."""

    def even_retired(self, character_id: str) -> Character[SheetT] | None:
        """The character with this id, if there is one, whatever has become of them."""

    def numbers(self, character: Character[SheetT]) -> Sequence[Modifier]:
        """The numbers that a formula may read from this character's sheet."""

    def caller_sees(self, roll: KeptRoll) -> bool:
        """Whether the member who asked may see this roll."""

    def caller_sees_sheet(self, character: Character[SheetT]) -> bool:
        """Whether the member who asked may read this character's sheet."""

    def caller_knows_health(self, character: Character[SheetT]) -> bool:
        """Whether the rule may refuse for how this character fares. A secret opponent's state must not show so."""

    def create(self, command: CreateCharacter, sheet: SheetT, words: str) -> Fact:
        """The fact that brings a new character into the game."""

    def act_on(self, roll: KeptRoll, meant: int | None = None) -> None:
        """From here on, this action's facts and refusals are as hidden as that roll. Refuses if another was `meant`."""

    def total(self) -> Total:
        """The total of the roll in the command's `total_of`. It acts on that roll."""

    def hide(self, visibility: Visibility) -> None:
        """From here on, this action is at least this hidden."""


@dataclass(frozen=True)
class Action:
    """A game action and its route. A player may ask for it in the name of their own `character`.

    `check_player` refuses what only a GM may ask for. Like `gm_only`, it is not asked again in a rewind.

    `picks_from_sheets` gives the other characters from whose sheets a command picks something, such as a skill. A
    player may name only open ones there, since the answer would tell what a secret sheet holds.

    `recheck` is for an action whose result may owe nothing to the state of the game. A rewind that doesn't edit the
    action calls this first, to ask whether it could still have been made, and keeps its events unless it gives False.

    `faces_of` and `rolled_again` are for a command that holds its own dice. The first gives their faces. The second
    takes the scene, the command and new dice, and gives the command's fields that change when it is rerolled.

    `complete_changes` takes a stored command's fields and an amendment's changes, and gives the fields to replace.
    """

    route: str
    command: type[Command]
    decide: Callable[[Any, Any, Dice], Iterable[Fact]]
    gm_only: bool = False
    check_player: Callable[[Any], None] | None = None
    recheck: Callable[[Any, Any], object] | None = None
    between_sittings: bool = False  # whether it works while play is closed, as making a character always does
    faces_of: Callable[[Any], Sequence[int]] | None = None
    rolled_again: Callable[[Any, Any, Dice], Mapping[str, Any]] | None = None
    picks_from_sheets: Callable[[Any], Iterable[str]] | None = None
    complete_changes: Callable[[dict[str, Any], dict[str, Any]], dict[str, Any]] | None = None
    has_spare_dice: bool = False  # its rule takes `DiceByRole`, and its first event has `dice_by_role`

    @property
    def type(self) -> str:
        return tag_of(self.command)

    @property
    def works_between_sittings(self) -> bool:
        return self.between_sittings or issubclass(self.command, CreateCharacter)


class Offer(Struct, frozen=True):
    """A command to show as a button. It is left out if the caller may not give it, or the rules would refuse it."""

    label: str
    command: Command
    needs: tuple[str, ...] = ()  # fields for the caller to fill in, whose values here serve only for that trial
    about: str | None = None  # the part of the sheet that it goes with: a field, or `field.name` for one of its items
    brief: str | None = None  # a label for beside that part; with none, a click on the part itself takes the offer
    draft: bool = False  # the command holds how things stand, for the caller to change
    most_targets: int | None = None  # where it needs `targets`


@dataclass(frozen=True)
class Calculator:
    """A question that needs no session, answered at `/v1/systems/{id}/{route}`."""

    route: str
    question: type[Struct]
    answer: type[Struct]
    work_out: Callable[[Any], Struct]


def _unchanged(table: TableT, _data: EventData, _origin: Origin) -> TableT:
    return table


def _any_options(_character: object, _old: object, _new: object) -> None:
    return None


def _as_it_is(sheet: SheetT, _old: object, _new: object) -> SheetT:
    return sheet


def _their_sheet(_scene: object, character: Character[SheetT]) -> SheetT:
    return character.sheet


def _no_stats(_sheet: object, _options: object) -> tuple[NamedValue, ...]:
    return ()


def _never(_sheet: object) -> bool:
    return False


def whole_numbers(sheet: Any, _options: object) -> list[Modifier]:
    """Each field of a sheet that is a whole number."""
    return [Modifier(name, value) for name, value in asdict(sheet).items() if type(value) is int]


@dataclass(frozen=True, kw_only=True, eq=False)
class Rulebook(Generic[SheetT, TableT, OptionsT]):
    """A rule system.

    `evolve` gets each of the system's events for its character's sheet. An event with no character, and
    `SittingBegan`, goes to every sheet. `evolve_table` gets them all.
    """

    id: str
    name: str
    credit: str
    options: type[OptionsT]
    sheet: type[SheetT]
    table: type[TableT]
    actions: Sequence[Action]
    events: Sequence[type[EventData]]
    health: Callable[[SheetT, OptionsT], Health]
    evolve: Callable[[SheetT, EventData, Origin], SheetT]
    evolve_table: Callable[[TableT, EventData, Origin], TableT] = _unchanged
    lists: Mapping[str, object] = field(default_factory=dict)
    calculators: Sequence[Calculator] = ()
    offers: Callable[[Scene[SheetT, TableT, OptionsT], Character[SheetT]], Iterable[Offer]] | None = None
    changeable_options: Sequence[str] = ()
    # Takes a character, the old options and the new ones, and refuses those that the sheet would break.
    check_options: Callable[[Character[SheetT], OptionsT, OptionsT], None] = _any_options
    # Takes a sheet, the old options and the new ones, and gives the sheet as it is under those.
    fit: Callable[[SheetT, OptionsT, OptionsT], SheetT] = _as_it_is
    # Takes a character from another session, and gives their sheet as it is to be here, or refuses it. The checks of
    # `corrections` follow by themselves.
    admit: Callable[[Scene[SheetT, TableT, OptionsT], Character[SheetT]], SheetT] = _their_sheet
    # Whether no event for the whole table would change this sheet. Such events then pass a retired character by.
    is_at_rest: Callable[[SheetT], bool] = _never
    numbers: Callable[[SheetT, OptionsT], Sequence[Modifier]] = whole_numbers  # what a formula may read with `@name`
    derived: Callable[[SheetT, OptionsT], tuple[NamedValue, ...]] = _no_stats  # for cards to show beside the sheet
    # Takes the options that a GM has given, as JSON values, and gives them as they are to be validated and stored.
    read_options: Callable[[dict[str, Any]], dict[str, Any]] = dict

    @property
    def identifier(self) -> str:
        """The id as generated clients need it, with no digit in front."""
        digits = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
        spelled = f"{digits[int(self.id[0])]}_{self.id[1:]}" if self.id[0].isdigit() else self.id
        return spelled.replace("-", "_")
