"""A game's rules as data: the definition that a `generic` session holds in its option `game`.

Everything with a name is an item of a list, since names may be in any script and an event's keys are ASCII.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from rollbook_schemas.base import Input
from rollbook_schemas.fields import Key, Name, about

LARGEST = 1_000_000_000
MOST_TARGETS = 50
MOST_STEPS = 50  # in a move or a trigger, with those of its procedures
MOST_INPUTS = 20
MOST_GAME_BYTES = 64 * 1024  # as JSON
MOST_GAME_CHARACTERS = 200_000  # as text, with its comments

Number = Annotated[int, Meta(ge=-LARGEST, le=LARGEST)]
_Short = Annotated[str, Meta(max_length=500)]
Expression = Annotated[Number | _Short, about("Arithmetic and comparisons with no dice, such as `@total >= @dc`")]
DiceFormula = Annotated[_Short, about("Dice notation such as `1d20`, or `@` and the name of a formula input")]
InputValue = Number | Annotated[str, Meta(max_length=1000)]
_Names = Annotated[tuple[Name, ...], Meta(max_length=50)]


class _Rule(Input, omit_defaults=True):
    pass


class BaseStep(_Rule, tag_field="do", kw_only=True):
    """One thing that a move does."""

    if_: Annotated[Expression, about("The step is passed over unless this holds")] | None = field(
        default=None, name="if"
    )
    who: Annotated[Literal["self", "target"], about("Whose step it is. A target's is done for each target")] = "self"


class RollStep(BaseStep, tag="roll"):
    """Rolls dice. Later steps read the total as `@` and the roll's name."""

    name: Name
    dice: DiceFormula
    plus: Annotated[tuple[DiceFormula, ...], Meta(max_length=10)] = ()
    role: Annotated[Literal["test", "damage"], about("Which of the move's dice these are, for rulings")] = "test"
    tag: Annotated[Name, about("Conditions that name this in their `to` bear on the roll")] | None = None
    advantage: Annotated[Expression, about("Above 0 keeps the higher of two, and below 0 the lower")] | None = None
    dice_times: Annotated[Expression, about("Rolls the dice up to 4 times, and adds their modifiers once")] | None = (
        None
    )


class LetStep(BaseStep, tag="let"):
    """Gives a number a name for later steps. The name `total` sets the move's total."""

    name: Name
    be: Expression


class OutcomeRule(_Rule):
    """An outcome, and when it applies."""

    name: Name
    if_: Expression | None = field(default=None, name="if")


class OutcomeStep(BaseStep, tag="outcome"):
    """Picks the first of the outcomes that applies. Later steps read it as `@outcome`."""

    outcomes: Annotated[tuple[OutcomeRule, ...], Meta(min_length=1, max_length=20)]
    against: Annotated[Expression, about("A number for the log, which the outcomes read as `@against`")] | None = None


class WoundStep(BaseStep, tag="wound"):
    """Deals damage: through conditions, then the track's buffer, then the track, by default the health."""

    amount: Expression
    track: Name | None = None
    kind: Name | None = None
    halved: Expression | None = None


class HealStep(BaseStep, tag="heal"):
    """Raises a track, by default the health, unless its character is dead."""

    amount: Expression
    track: Name | None = None


class ChangeStep(BaseStep, tag="change"):
    """Moves a track up or down, as far as its end."""

    track: Name
    by: Expression


class SetStep(BaseStep, tag="set"):
    """Sets a track, or with a final `*` each track whose name begins so. `to` may read `@current` and `@max`."""

    track: Name
    to: Expression


class AddStep(BaseStep, tag="add"):
    """Adds a condition."""

    condition: Name


class RemoveStep(BaseStep, tag="remove"):
    """Removes a condition."""

    condition: Name


class InitiativeStep(BaseStep, tag="initiative"):
    """Gives the character a place in the order of turns, where the highest goes first."""

    at: Expression


class RunStep(BaseStep, tag="run"):
    """Does the steps of one of the game's procedures."""

    procedure: Name


Step = (
    RollStep
    | LetStep
    | OutcomeStep
    | WoundStep
    | HealStep
    | ChangeStep
    | SetStep
    | AddStep
    | RemoveStep
    | InitiativeStep
    | RunStep
)
Steps = Annotated[tuple[Step, ...], Meta(max_length=MOST_STEPS)]


class StatRule(_Rule):
    """A stat that every sheet has: with a `default`, or `derived` from those before it unless a sheet sets it."""

    name: Name
    default: Number = 0
    derived: Expression | None = None
    beside: Annotated[Name, about("The stat beside which a card shows this derived one")] | None = None


class TrackRule(_Rule):
    """A track that every sheet has. It starts at `current`, else at `max`, else at `min`."""

    name: Name
    current: Number | UnsetType = UNSET
    min: Number | UnsetType = UNSET
    max: Number | UnsetType = UNSET
    buffer: Annotated[Name, about("Another track, which a wound takes from first")] | None = None
    quiet: Annotated[bool, about("The rules keep it, and a card shows it only while it is not 0")] = False
    on_loss: Steps = ()
    on_gain: Steps = ()


class ConditionRule(_Rule):
    """What a condition does to its character's rolls or wounds. A `*` in its name stands for the kind of damage."""

    name: Name
    to: Annotated[_Names, about("The tags of the rolls that `adds` and `advantage` bear on")] = ()
    adds: DiceFormula | None = None
    advantage: Literal[-1, 0, 1] = 0
    damage: Annotated[Expression, about("What becomes of `@damage`")] | None = None


class InputRule(_Rule):
    """Something that a move can be told. One that is left out has its `default`, else 0 or no text."""

    name: Key
    type: Literal["number", "formula", "text", "stat", "track"] = "number"
    default: InputValue | None = None
    min: Number | None = None
    max: Number | None = None
    choices: _Names = ()
    ask: Annotated[bool, about("Forms and offers ask for it")] = False


class Requirement(_Rule):
    """Something that must hold for a move to be made."""

    that: Expression
    otherwise: Annotated[Name, about("The refusal, in words that follow the character's name")]


class Cost(_Rule):
    """Points that a move takes from a track. It is refused if they can't be paid."""

    track: Name
    amount: Expression = 1


class BesideStats(_Rule):
    """Offers a move beside each stat, with this input set to this value, in which `*` stands for the stat's name."""

    input: Key
    value: Name = "*"


class MoveRule(_Rule):
    """A roll, its outcomes and their effects, which are played as one action."""

    name: Name
    steps: Steps
    says: Annotated[Name, about("For the log, after the character's name and before the targets'")] | None = None
    targets: Annotated[
        Literal["none", "one", "any", "any or self"], about("With `any or self`, no target means the character")
    ] = "none"
    inputs: Annotated[tuple[InputRule, ...], Meta(max_length=MOST_INPUTS)] = ()
    requires: Annotated[tuple[Requirement, ...], Meta(max_length=10)] = ()
    costs: Annotated[tuple[Cost, ...], Meta(max_length=10)] = ()
    follows: Annotated[_Names, about("It acts on the character's latest move, which must be one of these")] = ()
    while_down: Annotated[bool, about("It can be made with no health left")] = False
    beside_stats: BesideStats | None = None


class Procedure(_Rule):
    """Steps that several moves share."""

    name: Name
    steps: Steps


class Game(_Rule, cache_hash=True):
    """A game's rules."""

    name: Name
    moves: Annotated[tuple[MoveRule, ...], Meta(min_length=1, max_length=100)]
    credit: Annotated[str, Meta(max_length=1000)] = ""
    health: Annotated[Name, about("The track that is the token bar. At its `min` a character is down")] | None = None
    dead: Annotated[Name, about("The condition that means death")] | None = None
    stats: Annotated[tuple[StatRule, ...], Meta(max_length=100)] = ()
    tracks: Annotated[tuple[TrackRule, ...], Meta(max_length=50)] = ()
    conditions: Annotated[tuple[ConditionRule, ...], Meta(max_length=100)] = ()
    procedures: Annotated[tuple[Procedure, ...], Meta(max_length=20)] = ()


GameSource = Annotated[
    Game | Annotated[str, Meta(max_length=MOST_GAME_CHARACTERS)],
    about("A shipped game's name, a definition, or a definition's text in TOML. The log holds the definition"),
]


_SMALLEST_GAME = 'name = "Coin"\nmoves = [{ name = "toss", steps = [{ do = "roll", name = "coin", dice = "1d2" }] }]'


class CheckGame(Input):
    """Checks a game's definition, and gives it both as data and as text to edit."""

    game: Annotated[GameSource, Meta(examples=[_SMALLEST_GAME])]


class CheckedGame(Input):
    """A definition that has no fault."""

    game: Game
    text: Annotated[str, Meta(description="The same in TOML")]
